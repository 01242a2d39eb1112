/** `POST /ACTION/ID` calls that action of a peer with the id and the body. */
export const serve = (actions) => ({
  async fetch(request) {
    const [, action, id] = new URL(request.url).pathname.split("/");
    const answer = await actions[action](id, await request.json());
    return answer instanceof Response ? answer : Response.json({ text: answer });
  },
});
