import { attachment, defineTool, parameter } from "toolround";
import { requirement } from "../lib/browser/endpoint.ts";
import { click, drag, moveTo, press, scroll } from "../lib/browser/input.ts";
import { withTab } from "../lib/browser/session.ts";
import { SCREEN } from "../lib/browser/tab.ts";
import { needed } from "../lib/needed.ts";
import type { Network } from "../lib/web/guard.ts";

const looksOnly = ["screenshot", "move", "scroll"];
const across = { type: "integer", required: false, minimum: 0, maximum: SCREEN.width - 1 } as const;
const down = { ...across, maximum: SCREEN.height - 1 };

export const computerTool = ({ network }: { network?: Network } = {}) =>
  defineTool({
    description:
      `Use the mouse and keyboard, by coordinates, on the ${SCREEN.width}x${SCREEN.height} screen of the page that ` +
      "browser_tool opened. Every action gives a screenshot.",
    examples: ["Click at the top right of the screen", "Scroll down and show me", "Drag the slider", "Press Escape"],
    parameters: {
      action: parameter("What to do.", {
        enum: ["screenshot", "move", "scroll", "click", "double_click", "right_click", "drag", "type", "key"],
      }),
      url: parameter("The url of the open page. Needed to click, drag, type or press a key.", { required: false }),
      x: parameter("Pixels from the left.", across),
      y: parameter("Pixels from the top.", down),
      to_x: parameter("For drag: where it ends.", across),
      to_y: parameter("For drag: where it ends.", down),
      scroll_x: parameter("Pixels to scroll right, or left if negative.", { type: "integer", required: false }),
      scroll_y: parameter("Pixels to scroll down, or up if negative.", { type: "integer", required: false }),
      text: parameter("For type, the text. For key, one such as Enter, ArrowDown or Control+a.", { required: false }),
      confirm: parameter("Answer OK if the page asks to confirm.", { type: "boolean", required: false }),
    },
    ...requirement,
    approval: { when: ({ action }) => !looksOnly.includes(action) },
    execute(args, context) {
      const acts = !looksOnly.includes(args.action);
      const point = () => ({ x: needed(args, "x"), y: needed(args, "y") });
      const { x = SCREEN.width / 2, y = SCREEN.height / 2, scroll_x = 0, scroll_y = 0 } = args;
      return withTab(context, { network, acceptDialogs: acts && args.confirm }, async (tab) => {
        if (acts) await tab.expect(needed(args, "url"));
        await {
          screenshot: () => {},
          move: () => moveTo(tab, point()),
          scroll: () => scroll(tab, { x, y }, scroll_x, scroll_y),
          click: () => click(tab, point()),
          double_click: () => click(tab, point(), "left", 2),
          right_click: () => click(tab, point(), "right"),
          drag: () => drag(tab, point(), { x: needed(args, "to_x"), y: needed(args, "to_y") }),
          type: () => tab.send("Input.insertText", { text: needed(args, "text") }),
          key: () => press(tab, needed(args, "text")),
        }[args.action]();
        await tab.settle();
        return [await tab.status(), attachment(await tab.screenshot(), { name: "screen.jpg" })];
      });
    },
  });

export default computerTool();
