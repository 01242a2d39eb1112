import { describe, expect, test } from "vitest";
import { checks, runCheck } from "./checks.ts";
import { useStandIns } from "./harness.ts";

describe.each(await useStandIns())("$name", ({ standIn, start }) => {
  describe.each([true, false])("streamed: %s", (stream) => {
    test.each(checks)("$title", async (check) => {
      standIn.script(...check.script);
      await runCheck(check, start, stream);
      expect(standIn.requests.map((request) => request.stream)).toEqual(check.script.map(() => stream));
    });
  });
});
