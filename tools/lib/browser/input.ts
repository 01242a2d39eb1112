import type { Tab } from "./tab.ts";

export interface Point {
  x: number;
  y: number;
}

const MODIFIERS = new Map([
  ["alt", 1],
  ["control", 2],
  ["ctrl", 2],
  ["meta", 4],
  ["shift", 8],
]);
const SHIFT = 8;

/** Chromium acts on a key by its Windows code, on every system. */
const KEY_CODES = Object.entries({
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Space: 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
});

export const moveTo = (tab: Tab, point: Point) =>
  tab.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point });

export const scroll = (tab: Tab, point: Point, deltaX: number, deltaY: number) =>
  tab.send("Input.dispatchMouseEvent", { type: "mouseWheel", ...point, deltaX, deltaY });

export async function click(tab: Tab, point: Point, button: "left" | "right" = "left", times = 1): Promise<void> {
  await moveTo(tab, point);
  for (let clickCount = 1; clickCount <= times; clickCount++) {
    await tab.send("Input.dispatchMouseEvent", { type: "mousePressed", ...point, button, clickCount });
    await tab.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...point, button, clickCount });
  }
}

export async function drag(tab: Tab, from: Point, to: Point): Promise<void> {
  await moveTo(tab, from);
  await tab.send("Input.dispatchMouseEvent", { type: "mousePressed", ...from, button: "left", clickCount: 1 });
  await tab.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...to, button: "left" });
  await tab.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...to, button: "left", clickCount: 1 });
}

/** Presses a key such as `Enter`, or a combination such as `Control+a`. */
export async function press(tab: Tab, combination: string): Promise<void> {
  const held = combination.split(/\+(?!$)/);
  const last = held.pop() ?? "";
  const named = KEY_CODES.find(([name]) => name.toLowerCase() === last.toLowerCase());
  if ((!named && last.length !== 1) || !held.every((name) => MODIFIERS.has(name.toLowerCase()))) {
    throw new Error(
      `Give one character or one of ${KEY_CODES.map(([name]) => name).join(", ")}, after any of Control+, Shift+, Alt+ and Meta+.`,
    );
  }
  const modifiers = held.reduce((bits, name) => bits | (MODIFIERS.get(name.toLowerCase()) ?? 0), 0);
  const character = modifiers & SHIFT ? last.toUpperCase() : last;
  const key = named?.[0].replace(/^Space$/, " ") ?? character;
  const windowsVirtualKeyCode = named?.[1] ?? (/[a-z\d]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
  const typed = key === "Enter" ? "\r" : key;
  const text = typed.length === 1 && !(modifiers & ~SHIFT) ? typed : undefined;
  await tab.send("Input.dispatchKeyEvent", { type: "keyDown", key, windowsVirtualKeyCode, modifiers, text });
  await tab.send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode, modifiers });
}
