import { attachment, defineTool, parameter } from "toolround";
import { fill, inspect, locate } from "../lib/browser/elements.ts";
import { requirement } from "../lib/browser/endpoint.ts";
import { click, press } from "../lib/browser/input.ts";
import { withTab } from "../lib/browser/session.ts";
import { needed } from "../lib/needed.ts";
import { type Network, webAddress } from "../lib/web/guard.ts";

const looksOnly = ["visit", "inspect", "screenshot"];

export const browserTool = ({ network }: { network?: Network } = {}) =>
  defineTool({
    description:
      "Use a web browser: visit a site, inspect its text and elements, click, type into forms and take screenshots. " +
      "The page stays open between calls.",
    examples: ["Open example.com and click Sign in", "Fill in the contact form", "Take a screenshot of our home page"],
    parameters: {
      action: parameter("What to do.", { enum: ["visit", "inspect", "click", "type", "screenshot"] }),
      url: parameter("For visit, where to go. For click and type, the url of the open page.", { required: false }),
      selector: parameter("A CSS selector: what to click or type into, or a part to inspect.", { required: false }),
      text: parameter("For type: the field's new content, or the option to pick.", { required: false }),
      submit: parameter("For type: press Enter afterwards.", { type: "boolean", required: false }),
      confirm: parameter("For click and type: answer OK if the page asks to confirm.", {
        type: "boolean",
        required: false,
      }),
    },
    ...requirement,
    approval: { when: ({ action }) => !looksOnly.includes(action) },
    execute(args, context) {
      const { action } = args;
      const acts = !looksOnly.includes(action);
      return withTab(
        context,
        { network, start: action === "visit", acceptDialogs: acts && args.confirm },
        async (tab) => {
          if (action === "visit") await tab.visit(webAddress(needed(args, "url")));
          if (action === "screenshot")
            return [await tab.status(), attachment(await tab.screenshot(), { name: "page.jpg" })];
          if (acts) {
            await tab.expect(needed(args, "url"));
            if (action === "click") await click(tab, await locate(tab, needed(args, "selector")));
            else await fill(tab, needed(args, "selector"), needed(args, "text"));
            if (action === "type" && args.submit) await press(tab, "Enter");
            await tab.settle();
          }
          return { ...(await tab.status()), ...(await inspect(tab, action === "inspect" ? args.selector : undefined)) };
        },
      );
    },
  });

export default browserTool();
