import { theme } from "../theme.ts";

export const styles = `${theme}
body {
  padding: 3.5rem 1rem; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; text-size-adjust: 100%;
}
main, footer { max-width: 40rem; margin: auto; }
main {
  padding: 2.25rem; background: var(--card); border: 1px solid var(--line); border-radius: 1.125rem;
  box-shadow: 0 1px 2px #0000000a, 0 16px 40px -16px #1519222b;
}
footer { padding: 1.25rem; color: var(--soft); font-size: .8125rem; text-align: center; }
header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: .5rem 1rem; }
header code { color: var(--soft); font-size: .8125rem; }
h1 { margin-top: 1.25rem; font-size: 2rem; line-height: 1.15; letter-spacing: -.025em; }
h1::first-letter { text-transform: uppercase; }
h2 { margin-bottom: .5rem; font-size: .9375rem; }
section { margin-top: 1.5rem; }
.notice b { display: block; }
.nested > div > * { display: inline; }
.nested dt::after { content: ":"; }
.facts { display: grid; grid-template-columns: 3fr 2fr; gap: 1rem 1.5rem; margin: 1.5rem 0; padding-top: 1.25rem; border-top: 1px solid var(--line); }
.facts dt { color: var(--soft); font-size: .8125rem; }
.facts dd { font-weight: 600; }

@media (max-width: 34rem) {
  body { padding: 0; background: var(--card); }
  main { padding: 1.5rem 1.25rem; border: 0; box-shadow: none; }
  footer { padding-top: 0; }
  h1 { font-size: 1.75rem; }
  .facts { grid-template-columns: 1fr 1fr; gap: 1rem; }
  .row { grid-template-columns: 1fr; }
  .row > dt small { display: inline; margin-left: .25rem; }
}
`;
