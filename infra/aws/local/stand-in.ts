import type { IncomingHttpHeaders } from "node:http";

export interface ServiceRequest {
  method: string;
  /** As it was sent. A `URL` would resolve the dots in an object's key. */
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

export interface ServiceReply {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

/** As much of one AWS service as Toolround calls. */
export type StandIn = (request: ServiceRequest) => Promise<ServiceReply>;
