/** Builds a report's markup. Text becomes markup only through `html`, which escapes it. */
import { VERSION } from '../../core/version.ts';
import type { SummaryRow } from './summary-rows.ts';

export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | readonly Content[];

function toSource(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(toSource).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(toSource)));
}

export function section(title: string, ...contents: Content[]): Markup {
  return html`<section><h2>${title}</h2>${contents}</section>\n`;
}

export function note(text: string): Markup {
  return html`<p class="note">${text}</p>`;
}

export function summaryList(rows: readonly SummaryRow[]): Markup {
  return html`<dl>${rows.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>\n`;
}

/** The first column holds names, and the rest figures. */
export function table(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): Markup {
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  return html`<table><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr>\n${body}</table>`;
}

const STYLE = new Markup(`
body { max-width: 800px; margin: 2.5rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; color: #1c2128; }
h1 { font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2.5rem 0 0.5rem; padding-top: 1rem; border-top: 1px solid #d8dde3; font-size: 1.15rem; }
h1, h2, dd, td { overflow-wrap: anywhere; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.2rem 1.5rem; }
section { overflow-x: auto; }
dd, figure { margin: 0; }
figure > div { font-size: 12px !important; } /* A legend, whose own style comes later. */
dt, th, .note, footer { color: #59636e; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.5rem; border-bottom: 1px solid #e9ecef; font-weight: normal; text-align: right; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }
.diagrams { display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: 1.5rem; margin-top: 1rem; }
footer { margin-top: 3rem; font-size: 0.85rem; }
`);

/** The page has no script and loads nothing, and its Content Security Policy enforces that. */
export function page(title: string, ...contents: Content[]): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${title}</h1>
${contents}
<footer>Made by Rookery ${VERSION}</footer>
</body>
</html>
`.source;
}
