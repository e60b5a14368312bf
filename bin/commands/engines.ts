import type { Option } from '../../core/options.ts';
import { allOptions } from '../../core/standard-options.ts';
import { ENGINES } from '../../engines/registry.ts';
import { defineCommand } from '../define-command.ts';
import { jsonFlag } from '../flags.ts';

function describeOption(option: Option): string {
  const setting = `${option.name}=${option.default}`.padEnd(22);
  const range =
    option.type === 'spin' ? `${option.min} to ${option.max}` : option.type === 'combo' && option.choices.join(', ');
  const effect = option.inert ? 'Accepted, but has no effect.' : option.description;
  return `  ${setting} ${effect}${range ? ` (${range})` : ''}`;
}

export const enginesCommand = defineCommand(
  'engines',
  'List the engines and their options',
  (parser) => parser.options({ json: jsonFlag }),
  ({ json }) => {
    const engines = ENGINES.map((engine) => ({
      name: engine.name,
      description: engine.description,
      options: allOptions(engine),
    }));
    const pages = engines.map(({ name, description, options }) =>
      [`${name}: ${description}`, ...options.map(describeOption)].join('\n'),
    );
    console.log(json ? JSON.stringify(engines) : pages.join('\n\n'));
  },
);
