import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { BuildError } from "../build/build-error.ts";
import { UsageError } from "./command.ts";

export const usualPort = 8787;

/** A free loopback port: the one asked for, any for 0, or else the usual one if it is free. */
export async function choosePort(given: string | undefined): Promise<number> {
  if (given === undefined) return tryPort(usualPort).catch(() => tryPort(0));
  if (!/^\d+$/.test(given) || Number(given) > 65535) throw new UsageError("A port must be a number up to 65535.");
  return tryPort(Number(given)).catch((error) => {
    throw new BuildError(`Port ${given} cannot be used (${error.code}). Choose another.`);
  });
}

export const isFree = (port: number): Promise<boolean> => tryPort(port).then(Boolean, () => false);

async function tryPort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
