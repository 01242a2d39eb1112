/** About as many tokens of plain text. */
export const prose = (tokens) => "word ".repeat(tokens * 0.8);

/** Each topic's later turns, and whether the model calls the topic's tool again. */
const followUps = [
  { text: "Yes, please do the same for the other one.", calls: true },
  { text: "Thanks. What does that mean for me?", calls: false },
  { text: "And what about last year?", calls: true },
];

/** 500 of a set's tools, and conversations over them of 20 turns with a new topic every four. */
export function scriptedConversations(set, count) {
  // Claude refuses other parameter names.
  const tools = set.tools.filter(({ parameters }) =>
    Object.keys(parameters.properties).every((key) => /^[\w.-]{1,64}$/.test(key)),
  );
  const names = new Set(tools.map(({ name }) => name));
  const single = set.requests.filter((request) => request.tools.length === 1 && names.has(request.tools[0]));
  const topics = evenly(single, count * 5).map(({ query, tools: [tool] }) => ({ query, tool }));
  const needed = new Set(topics.map(({ tool }) => tool));
  const others = tools.filter(({ name }) => !needed.has(name));
  const conversations = Array.from({ length: count }, (_, i) =>
    topics
      .filter((_, topic) => topic % count === i)
      .flatMap(({ query, tool }) => [
        { text: query, tool },
        ...followUps.map(({ text, calls }) => ({ text, tool: calls ? tool : undefined })),
      ]),
  );
  return {
    tools: [...tools.filter(({ name }) => needed.has(name)), ...evenly(others, 500 - needed.size)],
    conversations,
  };
}

const evenly = (items, count) => Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
