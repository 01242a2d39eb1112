import { randomId } from "../../util/crypto.ts";
import type { Values } from "../store.ts";
import type { Table } from "./table.ts";

/** An item names its last writers, so that one whose reply was lost can still tell that it won. */
const rememberedWriters = 16;

const keyOf = (owner: string, name: string) => ({ pk: `value#${owner}\n${name}`, sk: "value" });

export function dynamoValues(table: Table): Values {
  return {
    async get(owner, name) {
      const item = await table.get<{ value?: string; version: number }>(keyOf(owner, name));
      return { value: item?.value, version: item?.version ?? 0 };
    },

    async set(owner, name, value, version) {
      const key = keyOf(owner, name);
      const writer = randomId();
      const slot = `writer${version % rememberedWriters}`;
      const change = `SET #version = :next, #${slot} = :writer${value === undefined ? " REMOVE #value" : ", #value = :value"}`;
      const when = version === 0 ? "attribute_not_exists(#pk)" : "#version = :version";
      const values = { value, writer, version: version || undefined, next: version + 1 };
      if (await table.update(key, change, { when, values })) return true;
      return (await table.get<Record<string, string>>(key))?.[slot] === writer;
    },
  };
}
