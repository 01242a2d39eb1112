import { aiChat } from "./ai-chat.ts";
import { tools } from "./ai-tools.ts";

const stored = new Map();

export default aiChat(tools, {
  load: (id) => JSON.parse(stored.get(id) ?? "[]"),
  save: (id, all) => stored.set(id, JSON.stringify(all)),
});
