/** The colours and the parts that the approval page and the console have in common. */
export const theme = `
:root {
  color-scheme: light dark;
  --page: #f3f4f7; --card: #fff; --well: #f8f9fb; --line: #e2e5eb; --edge: #858d9d;
  --ink: #151922; --soft: #586174; --accent: #3d46d4; --on-accent: #fff;
  --good: #11653a; --good-wash: #e5f6ec; --bad: #ad1f26; --bad-wash: #fdecec; --warn: #7d4a00; --warn-wash: #fff3d9;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0d0f14; --card: #171a22; --well: #12151b; --line: #2a2f3b; --edge: #6c7588;
    --ink: #edeff4; --soft: #a2aabb; --accent: #9aa3ff; --on-accent: #11132b;
    --good: #7bdba4; --good-wash: #14291f; --bad: #ff9c9c; --bad-wash: #351b1e; --warn: #f4c56c; --warn-wash: #2f2513;
  }
}
* { box-sizing: border-box; margin: 0; }
code, mark, .json { font-family: var(--mono); }
small, i, .hint { color: var(--soft); }
small, .hint, .fault { font-size: .8125rem; font-weight: 400; }
bdi { white-space: pre-wrap; }
mark { padding: .1em .35em; border-radius: .3em; background: var(--warn-wash); color: var(--warn); font-size: .75em; outline: 1px solid; outline-offset: -1px; }
q::before, q::after { color: var(--soft); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }

.good { --tone: var(--good); --wash: var(--good-wash); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); }
.warn { --tone: var(--warn); --wash: var(--warn-wash); }
.plain { --tone: var(--soft); --wash: var(--page); }
.status {
  display: inline-flex; align-items: center; gap: .5rem; padding: .25rem .75rem; border-radius: 1rem;
  background: var(--wash); color: var(--tone); font-size: .8125rem; font-weight: 600;
}
.status::before { content: ""; border: .25rem solid; border-radius: 50%; }
.lead { margin-top: .5rem; color: var(--soft); font-size: 1.0625rem; }
.notice { margin-top: 1rem; padding: .75rem 1rem; border-radius: .625rem; background: var(--wash); font-size: .9375rem; }
.notice b { color: var(--tone); }
.question { margin-bottom: 1rem; font-size: 1.1875rem; font-weight: 600; }

dd small { display: block; }
dd { min-width: 0; overflow: clip; overflow-clip-margin: .375rem; }

.rows { background: var(--well); border: 1px solid var(--line); border-radius: .75rem; }
.row { display: grid; grid-template-columns: 9rem 1fr; gap: .25rem 1rem; align-items: baseline; padding: .75rem 1rem; }
.row + .row { border-top: 1px solid var(--line); }
.row dt { color: var(--soft); font-size: .875rem; font-weight: 500; }
.row > dt small { display: block; color: var(--accent); font-size: .75rem; }
.row ol { padding-left: 2em; }
.row li + li { margin-top: .375rem; }
.row li::marker { color: var(--soft); font-size: .8125rem; }
.nested .nested { padding-left: .75rem; border-left: 2px solid var(--line); }
.original { margin-bottom: .5rem; }
.hint, .fault { margin-top: .375rem; }
.fault { color: var(--bad); font-weight: 600; }

input, select, textarea {
  width: 100%; min-height: 2.75rem; padding: .5rem .75rem; border: 1px solid var(--edge); border-radius: .5rem;
  background: var(--card); color: inherit; font: inherit;
}
textarea { display: block; resize: vertical; }
[aria-invalid] { border-color: var(--bad); box-shadow: 0 0 0 1px var(--bad); }
.tick { display: flex; align-items: center; gap: .625rem; min-height: 2.25rem; }
.tick input { flex: none; width: 1.25rem; min-height: 1.25rem; accent-color: var(--accent); }
.destination { display: block; margin-bottom: 1rem; padding: .875rem 1rem; border: 1px solid var(--accent); border-radius: .75rem; color: var(--accent); text-decoration: none; }
.destination b::after { content: " \\2197"; }
.destination small { display: block; }

.actions { display: flex; gap: .75rem; margin-top: 1.75rem; }
.actions > * {
  flex: 1; padding: .75rem 1rem; border: 1px solid var(--edge); border-radius: .625rem; background: none; color: inherit;
  font: inherit; font-weight: 600; text-align: center; text-decoration: none; cursor: pointer;
}
.actions > :hover { background: var(--page); }
.actions > .primary { flex: 2; border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
.actions > .primary:hover { filter: brightness(1.1); }
.unseen { position: absolute; clip-path: inset(50%); }
`;
