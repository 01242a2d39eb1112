import { defineConfig } from "toolround";

export default defineConfig({
  instructions: "You are a helpful assistant. Use your tools instead of guessing, and keep answers short.",
  // Every file in ./tools is loaded, and these built-in tools beside them.
  tools: {
    require: ["toolround/tools/calculator", "toolround/tools/current_date_time_tool", "toolround/tools/disk_tool"],
  },
});
