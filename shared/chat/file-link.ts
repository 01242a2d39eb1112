import { linkBase } from "../approval/link.ts";
import { type ConversationKey, keyFromText, keyToText } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { fromBase64, toBase64, toHex, toText } from "../util/bytes.ts";
import { hmacSha256, matchesSecret } from "../util/crypto.ts";
import type { FileUrl } from "./chunks.ts";

// An <img> cannot send a token, so a chat's files have signed addresses. A file's own id is random, and completes the secret.

const day = 24 * 60 * 60_000;

async function tokenFor({ env }: Runtime, key: ConversationKey, lastDay: number): Promise<string> {
  const payload = `${toBase64(keyToText(key), "base64url")}.${lastDay}`;
  return `${payload}.${toHex(await hmacSha256(String(env.TOOLROUND_SECRET), `files\n${payload}`)).slice(0, 32)}`;
}

const today = ({ clock }: Runtime): number => Math.floor(clock.now() / day);

/** The addresses last until the end of tomorrow. */
export async function fileUrls(runtime: Runtime, key: ConversationKey): Promise<FileUrl> {
  const token = await tokenFor(runtime, key, today(runtime) + 1);
  const base = linkBase(runtime.settings);
  return ({ id }) => `${base}/files/${token}/${id}`;
}

export async function readFileToken(runtime: Runtime, token: string): Promise<ConversationKey | undefined> {
  const [encoded = "", lastDay] = token.split(".");
  const key = keyFromText(toText(fromBase64(encoded)));
  const isValid =
    Number(lastDay) >= today(runtime) && matchesSecret(token, await tokenFor(runtime, key, Number(lastDay)));
  return isValid ? key : undefined;
}
