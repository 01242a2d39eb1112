import type { Values } from "../store/store.ts";
import type { UserState } from "../tool/context.ts";
import { toBytes } from "../util/bytes.ts";
import { retryWhileContended } from "../util/contention.ts";
import type { Json } from "../util/json.ts";

const maxNameBytes = 200;
const maxValueBytes = 300_000;

/** One owner's values. The scope keeps tools' names apart from the runtime's own. */
export function userState(values: Values, owner: string, scope: "tool" | "runtime"): UserState {
  function nameOf(name: string): string {
    if (toBytes(name).length > maxNameBytes) throw new RangeError(`A state name is at most ${maxNameBytes} bytes.`);
    return `${scope}:${name}`;
  }

  async function update<Value extends Json>(name: string, change: (value: Value | undefined) => Value | undefined) {
    let changed: Value | undefined;
    await retryWhileContended(async () => {
      const { value, version } = await values.get(owner, nameOf(name));
      changed = change(parse<Value>(value));
      return values.set(owner, nameOf(name), serialize(changed), version);
    });
    return changed;
  }

  return {
    get: async (name) => parse((await values.get(owner, nameOf(name))).value),
    set: async (name, value) => void (await update(name, () => value)),
    update,
  };
}

const parse = <Value>(text: string | undefined): Value | undefined =>
  text === undefined ? undefined : JSON.parse(text);

function serialize(value: Json | undefined): string | undefined {
  if (value === undefined) return undefined;
  const text = JSON.stringify(value);
  if (toBytes(text).length > maxValueBytes)
    throw new RangeError(`A state value is at most ${maxValueBytes} bytes of JSON.`);
  return text;
}
