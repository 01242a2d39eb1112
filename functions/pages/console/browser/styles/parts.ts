export const partStyles = `
body {
  background: var(--card); color: var(--ink); overflow-wrap: anywhere;
  font: .9375rem/1.55 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; text-size-adjust: 100%;
}
h1 { font-size: 1.625rem; line-height: 1.2; letter-spacing: -.02em; }
a { color: var(--accent); }
code { font-size: .875em; }
pre { padding: .75rem 1rem; border: 1px solid var(--line); border-radius: .75rem; background: var(--well); font: .8125rem/1.55 var(--mono); white-space: pre-wrap; }
fieldset { min-width: 0; padding: 0; border: 0; }
::placeholder { color: var(--soft); }
[tabindex="-1"] { outline: 0; }
.lead { font-size: 1rem; }
.icon { flex: none; width: 1.125rem; height: 1.125rem; fill: none; stroke: currentColor; stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round; }
.title, .glimpse { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.title bdi { white-space: nowrap; }
.column { width: 100%; max-width: 50rem; margin-inline: auto; padding-inline: 1.25rem; }
.card { margin-top: 1.25rem; padding: 1.25rem; border: 1px solid var(--line); border-radius: 1rem; background: var(--card); box-shadow: 0 1px 2px #0000000a, 0 12px 28px -20px #1519224d; }
.card-header { display: flex; align-items: center; gap: .625rem; margin-bottom: .375rem; font-size: .8125rem; }
.card-header h2 { font-size: 1.25rem; }
.card-header a { margin-left: auto; text-align: right; overflow-wrap: anywhere; }
.about { display: flex; flex-wrap: wrap; color: var(--soft); font-size: .8125rem; }
.about > :not(:last-child)::after { content: "·"; margin-inline: .5em; }

.button {
  display: inline-flex; align-items: center; justify-content: center; gap: .375rem; min-height: 2.25rem; padding: .25rem .875rem;
  border: 1px solid var(--line); border-radius: .625rem; background: var(--card); color: inherit; font: inherit; font-size: .875rem; cursor: pointer;
}
.button:hover { background: var(--page); }
.button.quiet { flex: none; padding-inline: .5rem; border-color: transparent; background: none; color: var(--soft); }
.button.quiet:hover { background: var(--line); color: var(--ink); }
.button.more { display: flex; margin: 1rem auto; border-color: var(--edge); font-weight: 600; }
[aria-disabled="true"] { opacity: .45; }

.busy { --tone: var(--accent); --wash: color-mix(in srgb, var(--accent) 11%, var(--card)); }
.status { flex: none; gap: .375rem; padding: .0625rem .5rem; font-size: .75rem; white-space: nowrap; }
.status::before { border-width: .1875rem; }
.badge { margin-left: auto; padding: 0 .4375rem; border-radius: 1rem; background: var(--accent); color: var(--on-accent); font-size: .75rem; font-weight: 700; }
@media (prefers-reduced-motion: no-preference) { .busy::before, .working { animation: pulse .7s alternate infinite; } }
@keyframes pulse { to { opacity: .25; } }
.notice { margin-top: .625rem; padding: .5rem .875rem; font-size: .875rem; }
.row { padding: .5rem .875rem; }
.nested > .row { display: block; padding: 0 0 .375rem; border: 0; }
.question { margin-bottom: 0; font-size: 1.0625rem; }

summary { position: relative; padding-left: 1.25rem; border-radius: .5rem; list-style: none; cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; position: absolute; top: var(--top, .45rem); left: var(--left, .125rem); padding: .15rem; border: solid var(--edge); border-width: 1.5px 1.5px 0 0; rotate: 45deg; }
[open] > summary::before { rotate: 135deg; }
.aside > summary { width: fit-content; color: var(--soft); font-size: .8125rem; }
.content > *, .choice > * + :not(.about), .approval > .rows { margin-top: .625rem; }

.decide { display: flex; flex-wrap: wrap; gap: .625rem; padding-top: .25rem; }
:disabled .decide { visibility: hidden; }
.decide > input { flex: 3 14rem; min-height: 2.5rem; }
.decide > .actions { flex: 1 14rem; gap: .625rem; margin: 0; }
.decide button { padding: .4375rem 1rem; white-space: nowrap; overflow-wrap: normal; }
@media (max-width: 34rem) {
  .column { padding-inline: .875rem; }
  .row { grid-template-columns: 1fr; }
  .row > dt small { display: inline; }
}
@media (pointer: coarse) { input, select, textarea { font-size: 1rem !important; } }
`;
