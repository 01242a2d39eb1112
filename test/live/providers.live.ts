import { describe, test } from "vitest";
import { checks, runCheck } from "../shared/providers/suite/checks.ts";
import { appWith } from "../shared/providers/suite/harness.ts";

const models = process.env.TOOLROUND_LIVE_MODELS?.split(/[\s,]+/).filter(Boolean) ?? [];
if (models.length === 0) {
  throw new Error("Name the models to pay for: TOOLROUND_LIVE_MODELS=anthropic/claude-haiku-5-5,openai/gpt-6-luna");
}

describe.each(models)("%s", (model) => {
  describe.each([true, false])("streamed: %s", (stream) => {
    test.each(checks)("$title", (check) => runCheck(check, (options) => appWith(model, process.env, options), stream));
  });
});
