export const chatStyles = `
.chat-header { display: grid; flex: none; grid-template-columns: minmax(0, 1fr) auto auto; align-items: center; gap: 0 .375rem; padding: .375rem .875rem .625rem 1.25rem; border-bottom: 1px solid var(--line); }
.chat-header > p { grid-column: 1 / -1; font-size: .75rem; }
.chat-header .about { min-height: 1lh; margin-top: -.25rem; }
.chat-header > span { display: flex; align-items: center; min-height: 2.25rem; }
.chat-header h1 { font-size: 1rem; line-height: 1.5; letter-spacing: -.01em; }

/* A reversed column keeps to its end as it grows, until the reader scrolls away. */
.scroller { display: flex; flex: 1; flex-direction: column-reverse; overflow-y: auto; outline-offset: -2px !important; scrollbar-width: thin; }
.scroller > .column { flex: none; margin-bottom: auto; padding-bottom: 1.25rem; }
.mine { display: flex; flex-direction: column; align-items: end; gap: .375rem; margin: 1.5rem 0 .75rem 12%; }
.bubble { padding: .5rem .9375rem; border-radius: 1.125rem 1.125rem .375rem; background: color-mix(in srgb, var(--accent) 13%, var(--card)); }
.bubble, .verbatim, .reasoning { white-space: pre-wrap; }
.round { display: flex; align-items: center; gap: .5rem; margin: .875rem 0 .375rem; color: var(--soft); font-size: .75rem; }
.round b { font-weight: 600; white-space: nowrap; }
.round::after { content: ""; flex: 1; border-top: 1px solid var(--line); }
.reasoning { margin-block: .5rem; padding-left: .75rem; border-left: 2px solid var(--line); color: var(--soft); font-size: .875rem; }
.working { width: .625rem; height: .625rem; margin-top: 1rem; border-radius: 50%; background: var(--accent); }
.chips { display: flex; flex-wrap: wrap; align-items: baseline; gap: .375rem; margin-top: .375rem; color: var(--soft); font-size: .75rem; }
.chips > * { padding: .125rem .5rem; border: 1px solid var(--line); border-radius: 1rem; font-size: inherit; }
.chips a { text-decoration: none; }

.prose { margin-top: .375rem; overflow: clip; }
.prose > * + *, .prose blockquote > * + * { margin-top: .625rem; }
.prose .heading { font-size: 1.0625rem; font-weight: 700; }
.prose :is(ul, ol) { padding-inline-start: 1.5rem; }
.prose code { padding: .1em .35em; border-radius: .3em; background: var(--page); }
.prose blockquote { padding-left: .75rem; border-left: 3px solid var(--line); color: var(--soft); }
.prose hr { border: 0; border-top: 1px solid var(--line); }
.prose table { border-collapse: collapse; font-size: .875rem; }
.prose :is(th, td) { padding: .25rem .625rem; border: 1px solid var(--line); text-align: start; }
.prose th { background: var(--well); }
.prose table .right { text-align: right; }
.prose table .center { text-align: center; }

.call { margin-top: .5rem; border: 1px solid var(--line); border-radius: .75rem; }
.call:has(.choice) { border-color: color-mix(in srgb, var(--warn) 50%, var(--card)); box-shadow: 0 0 0 3px var(--warn-wash); }
.call > details > summary { --top: .95rem; --left: .75rem; display: grid; grid-template-columns: auto minmax(0, 1fr) auto; align-items: center; gap: 0 .625rem; padding: .5rem .625rem .5rem 1.875rem; border-radius: .6875rem; }
.call > details > summary:hover { background: var(--well); }
.call summary code { font-weight: 600; }
.glimpse { color: var(--soft); font-size: .8125rem; }
.news { grid-column: 1 / -1; }
.news::before { content: "\\2192\\a0"; }
[open] > summary > .news:not(.busy + *) { display: none; }
.call > details > .content, .call > .approval, .call > .files { padding: 0 .75rem .75rem; }
.call > .approval > .notice:first-child { margin-top: 0; }
.call .choice { padding: .75rem .25rem 0; border-top: 1px solid var(--line); }
.files { display: flex; flex-wrap: wrap; align-items: end; gap: .5rem; }
.files img { display: block; max-width: 100%; max-height: 20rem; margin-bottom: .375rem; border: 1px solid var(--line); border-radius: .625rem; }
.button.file { min-height: 1.875rem; padding-inline: .5rem; font-size: .8125rem; }
.button.file small { white-space: nowrap; }

.dock { padding-bottom: 1rem; }
.composer { display: flex; flex-wrap: wrap; align-items: center; gap: .375rem; padding: .5rem; border: 1px solid var(--edge); border-radius: 1.125rem; box-shadow: 0 12px 28px -20px #15192266; }
* + .composer { margin-top: .625rem; }
.composer:has(textarea:focus) { border-color: var(--accent); box-shadow: 0 0 0 3px color-mix(in srgb, var(--accent) 16%, transparent); }
.composer textarea { min-height: 2.25rem; max-height: 30dvh; padding: .375rem .5rem; border: 0; outline: 0; resize: none; field-sizing: content; }
.composer select { min-height: 2.25rem; padding-block: 0; border-color: var(--line); font-size: .8125rem; }
.chosen { display: flex; flex: 1; flex-wrap: wrap; gap: .375rem; }
.button.send { width: 2.25rem; padding: 0; border: 0; border-radius: 50%; background: var(--accent); color: var(--on-accent); }
`;
