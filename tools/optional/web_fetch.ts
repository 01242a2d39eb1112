import { attachment, defineTool, parameter } from "toolround";
import { readUpTo } from "../lib/read-up-to.ts";
import { type Network, publicWeb, webAddress } from "../lib/web/guard.ts";
import { htmlToText } from "../lib/web/html-to-text.ts";

const MAX_MEGABYTES = 10;
const PART_CHARACTERS = 30_000;
const HEADERS = { "user-agent": "Toolround", accept: "text/html, text/*;q=0.9, */*;q=0.8" };

export const webFetch = ({ network }: { network?: Network } = {}) =>
  defineTool({
    description: "Fetch a public web page by its URL and read it as text. A PDF or an image comes back as a file.",
    examples: ["Summarize this article: https://example.com/post", "What does this link say?", "Read the online docs"],
    parameters: {
      url: parameter("An http or https URL."),
      start: parameter("To read on: the `next` that the last call gave.", {
        type: "integer",
        required: false,
        minimum: 0,
      }),
    },
    idempotent: true,
    async execute({ url: address, start = 0 }, context) {
      const { url, response } = await publicWeb(context, network).get(webAddress(address), HEADERS);
      if (!response.ok) {
        await response.body?.cancel();
        throw new Error(`${url.href} answered ${response.status}.`);
      }
      const bytes = await readUpTo(response.body, MAX_MEGABYTES, "The page");
      const type = response.headers.get("content-type")?.toLowerCase() ?? "text/html";
      if (!/^text\/|^application\/(.*\+)?(json|xml|javascript|yaml)\b/.test(type)) {
        return attachment(bytes, { type, name: url.pathname.split("/").at(-1) });
      }

      const html = type.includes("html");
      const declared = `${type} ${(html && /<meta[^>]*charset[^>]*/i.exec(bytes.toString("latin1", 0, 2048))) || ""}`;
      const source = new TextDecoder(/charset=["']?([\w-]+)/i.exec(declared)?.[1]).decode(bytes);
      const { title, text } = html ? htmlToText(source, url) : { title: undefined, text: source };
      const end = start + PART_CHARACTERS;
      return { url: url.href, title, text: text.slice(start, end), next: end < text.length ? end : undefined };
    },
  });

export default webFetch();
