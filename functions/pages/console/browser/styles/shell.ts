export const shellStyles = `
.brand { display: flex; align-items: center; gap: .5rem; font-size: 1.0625rem; font-weight: 700; letter-spacing: -.02em; }
.brand::before { content: ""; padding: .25rem; border: .3125rem solid var(--accent); border-radius: 50%; }
.sign-in { display: grid; place-items: center; min-height: 100dvh; padding: 1rem; background: var(--page); }
.sign-in .card { width: 100%; max-width: 24rem; padding: 2rem; }
.sign-in label { display: block; margin: 1.5rem 0 .375rem; font-weight: 600; }

.shell { display: grid; grid-template: "top main" auto "nav main" minmax(0, 1fr) / 17rem minmax(0, 1fr); height: 100dvh; }
.top, nav { border-right: 1px solid var(--line); background: var(--page); }
.top { grid-area: top; display: flex; justify-content: space-between; padding: 1.125rem 1.375rem .875rem; }
.top button.button { display: none; }
.shell > main { grid-area: main; display: flex; flex-direction: column; min-height: 0; overflow: hidden; }
nav { grid-area: nav; display: flex; flex-direction: column; gap: .125rem; min-height: 0; padding: 0 .75rem .5rem; }
nav a { display: flex; align-items: center; gap: .625rem; padding: .4375rem .625rem; border-radius: .625rem; color: inherit; font-size: .875rem; text-decoration: none; outline-offset: -2px !important; }
nav > a { font-weight: 500; }
nav a .icon { color: var(--soft); }
nav a:hover { background: var(--line); }
nav a[aria-current] { background: var(--card); box-shadow: inset 0 0 0 1px var(--line); }
nav > .button { align-self: start; font-size: .8125rem; }
.conversations { display: flex; flex: 1; flex-direction: column; gap: .5rem; min-height: 0; margin-top: 1.25rem; }
.conversations h2, .conversations p { padding-inline: .625rem; }
.conversations h2 { color: var(--soft); font-size: .75rem; }
.conversations input { min-height: 2rem; padding: .25rem .625rem; border-color: var(--line); font-size: .8125rem; }
.list { overflow-y: auto; scrollbar-width: thin; }
.list a { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0; }
.list .title { grid-column: 1 / -1; }
.list small { overflow: hidden; font-size: .75rem; line-height: 1.3125rem; text-overflow: ellipsis; }
.list small, .list bdi { white-space: nowrap; }

.page { overflow-y: auto; padding-block: 2.5rem; }
.empty { overflow-y: auto; margin-block: auto; padding-block: 1rem 10vh; text-align: center; }
.empty .lead { margin-bottom: 1.75rem; }
.nothing { margin-top: 1.5rem; padding: 3rem 1rem; border: 1px dashed var(--edge); border-radius: 1rem; color: var(--soft); text-align: center; }
.suggestions { display: flex; flex-wrap: wrap; align-content: start; justify-content: center; gap: .5rem; min-height: 5rem; margin-top: 1.25rem; }
.suggestions .button { border-radius: 2rem; color: var(--soft); font-size: .8125rem; }
select.agent { width: auto; max-width: 50%; text-overflow: ellipsis; }
.filters { display: flex; gap: .625rem; margin: 1.5rem 0 .75rem; }
.filters small { display: none; }
.tools { margin-top: .5rem; }
.tool { padding-block: .75rem; border-top: 1px solid var(--line); }
.tool > summary { --top: .6rem; }
.tool > summary > code { margin-right: .375rem; font-weight: 600; }
.tool > .content { padding-left: 1.25rem; font-size: .875rem; }
.description { display: block; color: var(--soft); font-size: .875rem; }
.tool:not([open]) .description { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }

@media (max-width: 48rem) {
  .shell { grid-template: "top" auto "nav" auto "main" minmax(0, 1fr) / minmax(0, 1fr); }
  .top { padding: .375rem .5rem .375rem .875rem; border-right: 0; border-bottom: 1px solid var(--line); }
  .top button.button { display: inline-flex; }
  nav { max-height: 72dvh; padding-top: .75rem; border: 0; border-bottom: 1px solid var(--line); }
  nav > a { padding-block: .625rem; font-size: 1rem; }
  .shell:not(.with-menu) > nav { display: none; }
  .page { padding-block: 1.5rem; }
  .shell .chat-header { padding-inline: .875rem .5rem; }
}
`;
