import { expect, it } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { implementation } from "../../../shared/mcp/implementation.ts";

it("introduces itself by the package's name and version", () => {
  expect(implementation).toEqual({ name: manifest.name, version: manifest.version });
});
