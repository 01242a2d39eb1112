import { expect, it, onTestFinished } from "vitest";
import { startDevServer } from "../../support/dev-server.ts";
import { createProject, toolSource } from "../../support/project.ts";
import { anthropic } from "../../support/stand-ins/anthropic.ts";
import { startStandIn } from "../../support/stand-ins/stand-in.ts";

async function list(files, ...flags) {
  const project = createProject(files);
  onTestFinished(project.remove);
  return project.run(["--list-tools", "--json", ...flags]);
}

const namesIn = ({ stdout }) => JSON.parse(stdout).map(({ name }) => name);

it("lists the crew's tools in every project, and holds them to the lists like any other", async () => {
  const files = { "tools/tick.ts": toolSource(`description: "Tick.", execute: () => "tock"`) };
  expect(namesIn(await list(files))).toEqual(["assign_robot", "recruit_robot", "reskill_robot", "tick"]);
  expect(namesIn(await list(files, "--allowed-tools", "tick"))).toEqual(["tick"]);
  expect(namesIn(await list(files, "--allowed-tools", "tick,recruit"))).toEqual(["recruit_robot", "tick"]);
});

it("names a skill that is not UTF-8", async () => {
  const { stderr } = await list({ "skills/sums.md": Buffer.from("\uFEFFAdd.", "utf16le") });
  expect(stderr).toContain("sums.md is not UTF-8");
});

it("runs a crewmate with bundled skills on workerd, through an approval in the lead's conversation", async () => {
  const model = await startStandIn(anthropic);
  onTestFinished(model.close);
  await using server = await startDevServer({
    env: model.env,
    files: {
      "skills/sums.md": "\uFEFF---\r\nname: sums\r\n---\r\nAdd with care.\r\nCheck twice.\r\n",
      "skills/poems/SKILL.md": "Answer in rhyme.",
      "tools/pay.ts":
        'import { defineTool } from "toolround";\nexport default defineTool({ description: "Pay.", approval: true, execute: () => "Paid." });',
    },
  });
  model.script(
    { calls: [{ name: "recruit_robot", arguments: { name: "ann", skills: ["sums", "poems"] } }] },
    { text: "Ann is here." },
    { calls: [{ name: "pay" }] },
    { text: "It is paid." },
    { text: "Anything else?" },
  );
  await server.say("c", "Recruit a robot");
  const { approvals } = await server.say("c", "@ann pay the bill");
  expect(JSON.stringify(model.requests[2].body.system)).toContain(
    "Add with care.\\nCheck twice.\\n\\nAnswer in rhyme.",
  );
  await server.fetch(`/v1/approvals/${approvals[0].id}`, { json: { decision: "approve" } });
  expect(await (await server.fetch("/v1/conversations/c?wait=60")).json()).toMatchObject({
    status: "idle",
    text: "ann: It is paid.",
  });
  expect((await server.say("c", "Thanks")).text).toBe("Anything else?");
  expect(model.refusals).toEqual([]);
});
