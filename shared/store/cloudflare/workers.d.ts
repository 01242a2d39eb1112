// The Workers types clash with the DOM's and Node's as globals, so only what we use of this module is declared.
declare module "cloudflare:workers" {
  export class DurableObject {
    protected readonly ctx: import("@cloudflare/workers-types").DurableObjectState;
    protected readonly env: Record<string, unknown>;
    constructor(ctx: import("@cloudflare/workers-types").DurableObjectState, env: Record<string, unknown>);
  }
}
