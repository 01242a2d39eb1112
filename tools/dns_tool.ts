import ipaddr from "ipaddr.js";
import { defineTool, parameter } from "toolround";
import { lookUp, type RecordType } from "./lib/dns.ts";

export default defineTool({
  description: "Look up the DNS records of a domain, or the host name of an IP address (reverse look-up).",
  examples: ["Which IP address does example.com resolve to?", "Find a domain's mail servers", "Check our SPF record"],
  parameters: {
    name: parameter("A domain name, or an IP address for a reverse look-up.", { maxLength: 254 }),
    type: parameter("The record type. Defaults to A, or PTR for an address.", {
      enum: ["A", "AAAA", "MX", "TXT", "NS", "CNAME", "PTR"],
      required: false,
    }),
  },
  idempotent: true,
  async execute(args, context) {
    const given = args.name.trim();
    const reverse = reverseName(given);
    const name = reverse ?? asciiName(given);
    const type = reverse ? "PTR" : (args.type ?? "A");
    const { exists, answers } = await lookUp(name, type, context);
    return { name, type, exists, records: answers.map(({ data, TTL }) => ({ ...fieldsOf(type, data), ttl: TTL })) };
  },
});

function reverseName(text: string): string | undefined {
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) return `${text.split(".").reverse().join(".")}.in-addr.arpa`;
  if (!ipaddr.IPv6.isValid(text)) return undefined;
  const digits = ipaddr.IPv6.parse(text)
    .parts.map((part) => part.toString(16).padStart(4, "0"))
    .join("");
  return `${[...digits].reverse().join(".")}.ip6.arpa`;
}

function asciiName(text: string): string {
  const url = /[\s/:@?#\\]/.test(text) ? null : URL.parse(`http://${text}`);
  if (!url) throw new Error(`"${text}" is no domain name. Give one such as example.com.`);
  return url.hostname;
}

function fieldsOf(type: RecordType, data: string) {
  if (type === "MX") return { value: data.slice(data.indexOf(" ") + 1), priority: Number.parseInt(data, 10) };
  return { value: type === "TXT" && data.startsWith('"') ? unquoted(data) : data };
}

/** A long text arrives as several quoted pieces, with each byte outside ASCII written as \DDD. */
function unquoted(data: string): string {
  const pieces = Array.from(data.matchAll(/"((?:[^"\\]|\\.)*)"/g), ([, piece]) => piece);
  return pieces
    .join("")
    .replace(/((?:\\\d{3})+)|\\(.)/g, (_, bytes?: string, character = "") =>
      bytes ? new TextDecoder().decode(Uint8Array.from(bytes.split("\\").slice(1), Number)) : character,
    );
}
