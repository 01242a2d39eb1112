import { defineConfig } from "toolround";

// Every key is optional: see docs/configuration.md. With no model here, the provider whose key is set is used.
export default defineConfig({
  instructions: "You are a helpful assistant. Use your tools instead of guessing, and keep answers short.",
});
