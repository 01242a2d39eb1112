import { h, render } from "preact";
import { theme } from "../../theme.ts";
import { App } from "./app.tsx";
import { takeKeyFromAddress } from "./key.ts";
import { chatStyles } from "./styles/chat.ts";
import { partStyles } from "./styles/parts.ts";
import { shellStyles } from "./styles/shell.ts";

takeKeyFromAddress();
// A link that differs only in its fragment does not load the page anew.
addEventListener("hashchange", () => takeKeyFromAddress() && location.reload());

const sheet = new CSSStyleSheet();
sheet.replaceSync(theme + partStyles + shellStyles + chatStyles);
document.adoptedStyleSheets = [sheet];
render(h(App, {}), document.body);
