import type { Point } from "./input.ts";
import type { Tab } from "./tab.ts";

// These functions run in the page. They are text, because a bundler may add its own helpers to real ones.

const INSPECT = `(selector) => {
  const root = selector ? document.querySelector(selector) : document.body ?? document.documentElement;
  if (!root) throw new Error("Nothing matches " + selector);
  const selectorOf = (element) => {
    const tag = CSS.escape(element.localName);
    const named = [element.id && "#" + CSS.escape(element.getAttribute("id")), element.name && tag + '[name="' + CSS.escape(element.name) + '"]'];
    const unique = named.find((candidate) => candidate && document.querySelectorAll(candidate).length === 1);
    if (unique || !element.parentElement) return unique || tag;
    return selectorOf(element.parentElement) + ">" + tag + ":nth-child(" + ([...element.parentElement.children].indexOf(element) + 1) + ")";
  };
  const usable = "a[href],button,input,select,textarea,summary,[contenteditable],[onclick],[role=button],[role=link],[role=tab],[role=menuitem],[role=checkbox]";
  const all = [...root.querySelectorAll(usable)].filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const text = root.innerText ?? root.textContent;
  return {
    text: text.slice(0, 20000),
    elements: all.slice(0, 100).map((element) => ({
      selector: selectorOf(element),
      kind: element.localName === "input" ? element.type : element.localName,
      label: (element.ariaLabel || element.labels?.[0]?.innerText || element.innerText || element.placeholder || element.title || "").trim().slice(0, 100),
      href: element.getAttribute("href") ? String(element.href).slice(0, 500) : undefined,
      value: element.type === "password" ? undefined : element.value?.slice?.(0, 200) || undefined,
      checked: element.checked || undefined,
    })),
    truncated: text.length > 20000 || all.length > 100,
  };
}`;

const ONLY = `(selector) => {
  const found = [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility({ visibilityProperty: true }));
  if (found.length !== 1) throw new Error(selector + " matches " + found.length + " visible elements, and must match one.");
  if (found[0].matches(":disabled")) throw new Error(selector + " is disabled.");
  found[0].scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return found[0];
}`;

const LOCATE = `(selector) => {
  const element = (${ONLY})(selector);
  const box = element.getClientRects()[0];
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const top = document.elementFromPoint(point.x, point.y);
  if (!element.contains(top) && top?.closest("label")?.control !== element) throw new Error("Another element covers " + selector);
  return point;
}`;

const PREPARE = `(selector, text) => {
  const element = (${ONLY})(selector);
  element.focus();
  if (element.localName === "select") {
    const option = [...element.options].find(({ label, value }) => label === text || value === text);
    if (!option) throw new Error("The options are: " + [...element.options].map(({ label }) => label).join(", "));
    element.selectedIndex = option.index;
  } else if (/^(date|time|datetime-local|month|week)$/.test(element.type) && !element.readOnly) {
    if (Object.assign(element.cloneNode(), { value: text }).value !== text) throw new Error("Give the " + element.type + " in ISO form.");
    element.value = text;
  } else {
    if (!element.matches(":read-write") || document.activeElement !== element) throw new Error(selector + " takes no text.");
    return document.execCommand("selectAll") || true;
  }
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
  return false;
}`;

/** The text of the page or of a part of it, and the things in it that can be used, each with a selector. */
export const inspect = (tab: Tab, selector?: string) => tab.run<object>(INSPECT, selector);

export const locate = (tab: Tab, selector: string) => tab.run<Point>(LOCATE, selector);

/** Replaces what a field holds, or picks an option of a list. */
export async function fill(tab: Tab, selector: string, text: string): Promise<void> {
  const needsTyping = await tab.run<boolean>(PREPARE, selector, text);
  if (needsTyping) await tab.send("Input.insertText", { text });
}
