/** How we introduce ourselves, as a client and as a server. */
export const implementation = { name: "toolround", version: "0.1.0" };
