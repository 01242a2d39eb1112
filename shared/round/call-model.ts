import { attachmentsOf } from "../conversation/attachments.ts";
import { ModelError } from "../providers/model-error.ts";
import type { ModelIo, ModelReply, ModelRequest } from "../providers/provider.ts";
import type { Model } from "../runtime/models.ts";
import { traced } from "../runtime/telemetry.ts";
import type { Lease } from "./lease.ts";
import { modelSpan } from "./spans.ts";

/** One request to the provider, abandoned when it stalls, runs out of time or is no longer wanted. */
export async function callModel(
  round: Lease,
  model: Model,
  request: ModelRequest,
  options: { live: boolean },
): Promise<ModelReply> {
  const { clock, env, settings, store, log } = round.runtime;
  const abort = new AbortController();
  const abandoned = Promise.withResolvers<never>();
  const fail = (error: unknown) => {
    abandoned.reject(error);
    abort.abort(error);
  };
  const abandon = (reason: string) => fail(new ModelError("model_unavailable", reason));

  const endsAt = clock.now() + Math.min(settings.limits.modelTime, round.timeLeft());
  const silence = request.options.stream === false ? Number.POSITIVE_INFINITY : settings.limits.modelSilence;
  let heardAt = clock.now();
  let clearTimer = () => {};
  const checkTime = () => {
    const wait = Math.min(endsAt, heardAt + silence) - clock.now();
    if (wait > 0) clearTimer = clock.after(wait, checkTime);
    else if (clock.now() >= endsAt) abandon("The model took too long (limits.modelTime).");
    else abandon("The model's stream stalled (limits.modelSilence).");
  };
  const checkWanted = () => round.isAsking() || abandon("The reply is no longer wanted.");

  // A reply that comes whole is stored at once, and clients get it from the log.
  const isLive = options.live && request.options.stream !== false;
  const attachments = attachmentsOf(store.attachments, round.conversation.agenda.incarnation?.id ?? "");
  const io: ModelIo = {
    env,
    signal: abort.signal,
    readFile: attachments.read,
    openFile(file) {
      const opening = attachments.open(file);
      // From inside a request's body, it would pass for a lost connection.
      opening.catch(fail);
      return opening;
    },
    onDelta(kind, text) {
      if (isLive && text) round.live.delta(kind, text);
    },
    onActivity() {
      heardAt = clock.now();
    },
  };
  if (settings.debug)
    io.onPayload = (payload) => log({ level: "debug", event: "model_request", model: model.name, payload });

  round.log.listeners.add(checkWanted);
  try {
    checkTime();
    checkWanted();
    const complete = () =>
      abort.signal.aborted
        ? abandoned.promise
        : Promise.race([model.provider.complete(request, io), abandoned.promise]);
    const reply = await traced(settings.telemetry, () => modelSpan(round, model), complete);
    round.summary.stop = reply.stop;
    round.usage = reply.usage;
    return reply;
  } finally {
    clearTimer();
    round.log.listeners.delete(checkWanted);
  }
}
