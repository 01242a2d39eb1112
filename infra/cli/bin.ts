#!/usr/bin/env node
// An older Node would fail on the CLI's first import, with an error that explains nothing.

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major > 22 || (major === 22 && minor >= 19)) {
  await import("./main.ts");
} else {
  console.error(`Toolround needs Node 22.19 or newer, and this is ${process.versions.node}.`);
  console.error("To give this project a Node of its own, run: npm install --save-dev node@24");
  process.exitCode = 1;
}
