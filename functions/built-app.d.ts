import type { App } from "../shared/runtime/app.ts";

/** `toolround/app`: the project's config and tools. The build makes it, for an `entry` file to import. */
declare const app: App;
export default app;
