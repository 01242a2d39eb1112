// The conversation that every contender has. A turn is four messages of about 500 bytes, each with a mark to check for.

const filler = 'The parcel left the depot on Monday, and the "tracking" page has shown nothing new since.\n';

export function scriptOf(turn, { tool = "look_up_order", bytes = 500 } = {}) {
  const text = (mark) => `[${mark} ${turn}] `.padEnd(bytes, filler).trim();
  return {
    question: `Please ${tool} for me in ${bytes} bytes. ${text("question")}`,
    call: { id: `call_${turn}`, name: tool, input: { order: turn, note: text("call") } },
    result: text("result"),
    answer: text("answer"),
  };
}

export const historyOf = (turns) => Array.from({ length: turns }, (_, turn) => scriptOf(turn));

export const instructions = "You are the support assistant of a shop. Use the tools, and answer briefly.";

const verbs = "list create update archive search export assign merge review schedule".split(" ");
const nouns = "invoice customer ticket shipment coupon product supplier warehouse contract report".split(" ");
const fields = [
  'query: z.string().min(1).describe("Words to look for")',
  'limit: z.number().int().min(1).max(100).describe("How many at most")',
  'status: z.enum(["open", "closed", "held"]).describe("Only those in this state")',
  'tags: z.array(z.string()).max(10).describe("Labels that must all be present")',
  'period: z.object({ from: z.string(), to: z.string() }).describe("ISO dates")',
  'urgent: z.boolean().describe("Whether it goes ahead of the others")',
];

/** Each tool with its zod schema and its function as source text. The first two are the ones that the model calls. */
export function catalogOf(count) {
  const called = {
    schema: 'z.object({ order: z.number().int().describe("Its number"), note: z.string().describe("Why") })',
    execute: 'async ({ note }) => note.replace("[call", "[result")',
  };
  const others = Array.from({ length: count - 2 }, (_, i) => {
    const [verb, noun] = [verbs[i % 10], nouns[Math.floor(i / 10) % 10]];
    return {
      name: `${verb}_${noun}_${i}`,
      description: `Use this to ${verb} a ${noun} of branch ${i}, when the customer asks for it.`,
      schema: `z.object({ ${noun}${i}: z.string().describe("Its id"), ${[0, 1, 3].map((k) => fields[(i + k) % 6])} })`,
      execute: `async (input) => ({ done: "${verb}", branch: ${i}, input })`,
    };
  });
  return [
    { name: "look_up_order", description: "Look up an order by its number.", ...called },
    { name: "refund_order", description: "Refund an order in full.", needsApproval: true, ...called },
    ...others,
  ];
}
