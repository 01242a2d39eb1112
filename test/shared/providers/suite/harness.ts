import { crc32, deflateSync } from "node:zlib";
import { afterAll, afterEach, expect } from "vitest";
import { defineTool } from "../../../../shared/index.ts";
import { knownProviders } from "../../../../shared/providers/names.ts";
import { createTestApp } from "../../../../shared/testing/index.ts";
import { apis } from "../../../support/stand-ins/index.ts";
import { startStandIn } from "../../../support/stand-ins/stand-in.ts";

const providers = {};
const fitSchema = {};
for (const name of Object.keys(knownProviders)) {
  providers[name] = (await import(`../../../../shared/providers/${name}/index.ts`)).provider;
  fitSchema[name] = (await import(`../../../../shared/providers/${name}/schema.ts`)).fitSchema;
}

/** An app with the real providers, which offers all its tools unless `config` says otherwise. */
export function appWith(model, env, { config = {}, ...options } = {}) {
  const full = { model, instructions: "You help the customers of a shop.", tools: { autoFilter: false }, ...config };
  const app = createTestApp({ providers, fitSchema, env, config: full, ...options });
  return Object.assign(app, { reconfigure: (changes) => app.redeploy({ config: { ...full, ...changes } }) });
}

/** Starts every stand-in for one test file. A test fails if any request of it broke an API's rules. */
export async function useStandIns() {
  const standIns = await Promise.all(apis.map(startStandIn));
  const env = Object.assign({}, ...standIns.map((standIn) => standIn.env));
  afterAll(() => Promise.all(standIns.map((standIn) => standIn.close())));
  afterEach(() => {
    const refusals = standIns.flatMap((standIn) => standIn.refusals);
    for (const standIn of standIns) standIn.reset();
    expect(refusals).toEqual([]);
  });
  return standIns.map((standIn) => ({
    ...standIn.api,
    standIn,
    start: (options = {}) => appWith(standIn.api.model, env, options),
    /** The items of one type in the latest request. */
    sent: (type) => standIn.requests.at(-1).items.filter((item) => item.type === type),
  }));
}

/** A tool without parameters that records its runs. */
export function tool(result, fields = {}) {
  const runs = [];
  const execute = (args) => {
    runs.push(args);
    return typeof result === "function" ? result(args) : result;
  };
  return Object.assign(defineTool({ description: "Does its job.", parameters: {}, execute, ...fields }), { runs });
}

function chunk(type, data) {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

/** A red square of 64 pixels. */
export const png = Buffer.concat([
  Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
  chunk("IHDR", Buffer.from([0, 0, 0, 64, 0, 0, 0, 64, 8, 3, 0, 0, 0])),
  chunk("PLTE", Buffer.from([255, 0, 0])),
  chunk("IDAT", deflateSync(Buffer.alloc(65 * 64))),
  chunk("IEND", Buffer.alloc(0)),
]);

export const pdf = Buffer.from("%PDF-1.4\nA stand-in reads no further.\n%%EOF");
