const home = `<title>Shop</title><h1>Tea</h1>
<form method="post" action="/order"><label>Name <input name="who" value="old"></label>
<select name="size"><option>Small<option>Large</select><input type="password" id="pin" value="1234">
<button id="order">Order</button></form>
<button id="drop" onclick="this.textContent = confirm('Sure?') ? 'dropped' : 'kept'">Drop</button>
<a id="help" href="/me" target="_blank">Help</a>`;

const board = `<title>Board</title><body style="margin: 0; height: 3000px"><textarea style="width: 200px; height: 100px"></textarea>
<script>
  const seen = [];
  const note = (text) => (document.title = [...seen, text].join(" ")) && seen.push(text);
  for (const type of ["dblclick", "contextmenu"]) addEventListener(type, (event) => note(type + event.x + "," + event.y));
  addEventListener("mousemove", (event) => event.buttons && note("drag" + event.x));
  addEventListener("input", (event) => note("=" + event.target.value));
  addEventListener("scrollend", () => note("scroll" + scrollY));
</script>`;

/** Asks for one public and one private address in each way that a page can. */
const reaching = (host) => `<img src="http://${host}/hit?image"><img src="/to?${host}">
<iframe src="http://${host}/hit?frame"></iframe><iframe src="http://other.test/inner?${host}"></iframe>
<script>
  fetch("http://${host}/hit?fetch", { mode: "no-cors" });
  new Worker(URL.createObjectURL(new Blob(['fetch("http://${host}/hit?worker", { mode: "no-cors" })'])));
</script>`;

export const shopSite = {
  "/": () => home,
  "/order": ({ body }) =>
    new Response(null, { status: 303, headers: { location: "/me", "set-cookie": `order=${body}` } }),
  "/me": ({ headers }) => `<p>${headers.cookie ?? "nobody"}`,
  "/board": () => board,
  "/reaching": ({ url }) => reaching(url.search.slice(1)),
  "/inner": ({ url }) => `<img src="http://${url.search.slice(1)}/hit?inner">`,
  "/to": ({ url }) => Response.redirect(`http://${url.search.slice(1)}/hit?redirect`),
  "/socket": () =>
    `<script>new WebSocket("ws://direct.test/hit?socket").onclose = () => (document.title = "closed")</script>`,
};
