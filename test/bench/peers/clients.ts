import { once } from "node:events";
import { post } from "../rig/http.ts";
import { historyOf } from "../rig/script.ts";

const textOf = async (answer) => JSON.parse(await answer).text;

/** For the workers that use `serve`. */
export const peerClient = (url) => ({
  turn: (id, text) => textOf(post(`${url}/turn/${id}`, { text })),
  approve: (id) => textOf(post(`${url}/approve/${id}`, {})),
  stream: (id, text) => post(`${url}/stream/${id}`, { text }),
  seed: (id, turns) => post(`${url}/seed/${id}`, historyOf(turns)),
});

export function chatAgentClient(url) {
  const agent = (id) => `${url}/agents/conversation/${id}`;
  const lastPart = async (id) => (await (await fetch(`${agent(id)}/get-messages`)).json()).at(-1).parts.at(-1);
  return {
    turn: (id, text) => textOf(post(`${agent(id)}/turn`, { text })),
    seed: (id, turns) => post(`${agent(id)}/seed`, historyOf(turns)),
    /** Over its WebSocket, which is the only way. */
    async approve(id) {
      const { toolCallId } = await lastPart(id);
      const socket = new WebSocket(agent(id).replace("http", "ws"));
      await once(socket, "open");
      socket.send(JSON.stringify({ type: "cf_agent_tool_approval", toolCallId, approved: true, autoContinue: true }));
      await new Promise((resolve) =>
        socket.addEventListener("message", ({ data }) => JSON.parse(data).done && resolve()),
      );
      socket.close();
      return (await lastPart(id)).text;
    },
  };
}
