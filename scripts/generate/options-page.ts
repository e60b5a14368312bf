/** Generates docs/options.md from the options' declarations. A test checks the page. */
import type { Option } from '../../core/options.ts';
import { allOptions } from '../../core/standard-options.ts';
import { ENGINES } from '../../engines/registry.ts';
import { assetPath } from '../../runtime/os/paths.ts';

export const OPTIONS_PAGE = assetPath('docs/options.md');

const INTRODUCTION = `<!-- Written by \`npm run docs\` from the options' declarations. Edit those. -->

# Options

Set them with \`setoption\`, or with \`--option Name=Value\` on any command that runs an engine. \`rookery engines\` prints the
same lists. A change of one marked *reloads* starts the engine afresh. One marked *local* names a file, a program or a URL,
so neither the browser board nor a [queue](scaling-out.md) may set it.`;

function valuesOf(option: Option): string {
  switch (option.type) {
    case 'check':
      return 'true, false';
    case 'spin':
      return `${option.min} to ${option.max}`;
    case 'combo':
      return option.choices.join(', ');
    case 'string':
      return option.form?.expected ?? 'text';
  }
}

function rowOf(option: Option): string {
  const marks = [option.restarts && '*reloads*', option.local && '*local*'].filter(Boolean).join(', ');
  const effect = `${option.description} ${marks}`.trim();
  return `| \`${option.name}\` | ${option.default} | ${valuesOf(option)} | ${effect} |`;
}

function sectionOf(title: string, options: readonly Option[]): string {
  const rows = options.filter(({ inert }) => !inert).map(rowOf);
  const inert = options.filter(({ inert }) => inert).map(({ name }) => `\`${name}\``);
  const note = inert.length > 0 ? ['', `Accepted with no effect, since clients send it: ${inert.join(', ')}.`] : [];
  const head = ['| Option | Default | Values | Effect |', '| --- | --- | --- | --- |'];
  return [`## ${title}`, '', ...head, ...rows, ...note].join('\n');
}

export function optionsPage(): string {
  const lists = ENGINES.map(allOptions);
  const isShared = (option: Option): boolean =>
    lists.every((list) => list.map(signatureOf).includes(signatureOf(option)));
  const sections = ENGINES.map(({ name }, at) =>
    sectionOf(
      `[${name}](${name}.md)`,
      lists[at].filter((option) => !isShared(option)),
    ),
  );
  return `${[INTRODUCTION, sectionOf('Every engine', lists[0].filter(isShared)), ...sections].join('\n\n')}\n`;
}

function signatureOf(option: Option): string {
  return `${rowOf(option)} ${option.inert}`;
}
