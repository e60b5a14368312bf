/** Generates the types of the library's options from their declarations. A test checks the file. */
import type { Option } from '../../core/options.ts';
import { allOptions, DEBUG_LOG_FILE } from '../../core/standard-options.ts';
import { ENGINES } from '../../engines/registry.ts';
import { assetPath } from '../../runtime/os/paths.ts';

export const OPTION_TYPES = assetPath('api/options.ts');

function typeOf(option: Option): string {
  switch (option.type) {
    case 'check':
      return 'boolean';
    case 'spin':
      return 'number';
    case 'combo':
      return option.choices.map((choice) => `'${choice}'`).join(' | ');
    case 'string':
      // UCI has no decimal numbers, so they are text of a set form.
      return option.local ? 'string | URL' : option.form ? 'string | number' : 'string';
  }
}

function fieldOf(option: Option): string {
  const range = option.type === 'spin' ? ` From ${option.min} to ${option.max}.` : '';
  const usual = option.default === '' ? '' : ` The default is ${option.default}.`;
  const name = option.name.includes(' ') ? `'${option.name}'` : option.name;
  const comment = option.inert ? 'This is accepted, and has no effect.' : option.description + range + usual;
  return `  /** ${comment} */\n  ${name}?: ${typeOf(option)};\n`;
}

export function optionTypes(): string {
  const lists = ENGINES.map((engine) =>
    allOptions(engine)
      .filter((option) => option !== DEBUG_LOG_FILE)
      .map(fieldOf),
  );
  const shared = lists[0].filter((field) => lists.every((list) => list.includes(field)));
  const typeNames = ENGINES.map(({ name }) => `${name[0].toUpperCase()}${name.slice(1)}Options`);
  const own = lists.map((list) => list.filter((field) => !shared.includes(field)).join(''));
  return [
    "// Written by `npm run docs` from the options' declarations. Edit those.\n",
    `export interface SharedOptions {\n${shared.join('')}}\n`,
    ...typeNames.map((typeName, at) => `export interface ${typeName} extends SharedOptions {\n${own[at]}}\n`),
    `export interface EngineOptions {\n${ENGINES.map(({ name }, at) => `  ${name}: ${typeNames[at]};\n`).join('')}}\n`,
  ].join('\n');
}
