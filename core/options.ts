/** An option is declared once. Its UCI line, its validation, its flag and its row in the manual derive from that. */
import { quote, UserError } from './errors.ts';

interface OptionBase {
  /** Must not hold the words `name`, `type`, `default`, `min`, `max` or `var`: UCI clients split on them. */
  name: string;
  description: string;
  /** It names a file, a program or a URL, so only the machine's own user may set it. */
  local?: boolean;
  /** The engine reads it in `create`, so a change starts the engine afresh. */
  restarts?: boolean;
  /** It is accepted for the sake of clients that always send it, and does nothing. */
  inert?: boolean;
}

export interface CheckOption extends OptionBase {
  type: 'check';
  default: boolean;
}

export interface SpinOption extends OptionBase {
  type: 'spin';
  default: number;
  min: number;
  max: number;
}

export interface ComboOption extends OptionBase {
  type: 'combo';
  default: string;
  /** Without spaces, which fastchess rejects. */
  choices: readonly string[];
}

export interface StringOption extends OptionBase {
  type: 'string';
  /** Empty means unset. */
  default: string;
  /** What any other value must match, as the source of a regular expression, and the same in words. */
  form?: { pattern: string; expected: string };
}

export type Option = CheckOption | SpinOption | ComboOption | StringOption;
export type OptionValue = Option['default'];

/** Values by declared name. An option that is absent has its default. */
export type OptionValues = Readonly<Record<string, OptionValue>>;

export function optionValue<O extends Option>(values: OptionValues, option: O): O['default'] {
  return values[option.name] ?? option.default;
}

export function hasOption({ options }: { options: readonly Option[] }, name: string): boolean {
  return options.some((option) => option.name === name);
}

/** Names match in any case. */
export function findOption(options: readonly Option[], name: string): Option {
  const option = options.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (option) return option;
  throw new UserError(`no option is named ${quote(name)}; there are ${options.map((o) => o.name).join(', ')}`);
}

export function parseOptionValue(option: Option, text: string): OptionValue {
  const refusal = (expected: string): UserError =>
    new UserError(`option ${option.name} takes ${expected}, not ${quote(text)}`);
  switch (option.type) {
    case 'check':
      if (!/^(true|false)$/i.test(text)) throw refusal('true or false');
      return text.toLowerCase() === 'true';
    case 'spin':
      if (!/^[+-]?\d+$/.test(text) || Number(text) < option.min || Number(text) > option.max) {
        throw refusal(`a whole number from ${option.min} to ${option.max}`);
      }
      return Number(text);
    case 'combo': {
      const choice = option.choices.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
      if (choice === undefined) throw refusal(`one of ${option.choices.join(', ')}`);
      return choice;
    }
    case 'string':
      if (text === '' || text === '<empty>') return '';
      if (option.form && !new RegExp(option.form.pattern, 'i').test(text)) throw refusal(option.form.expected);
      return text;
  }
}

/** Splits a command line's `Name=Value`. */
export function splitAssignment(assignment: string): [name: string, text: string] {
  const equals = assignment.indexOf('=');
  if (equals < 1) throw new UserError(`an option is set as Name=Value, not ${quote(assignment)}`);
  return [assignment.slice(0, equals).trim(), assignment.slice(equals + 1).trim()];
}

export function parseAssignments(options: readonly Option[], assignments: readonly string[]): OptionValues {
  return Object.fromEntries(
    assignments.map(splitAssignment).map(([name, text]) => {
      const option = findOption(options, name);
      return [option.name, parseOptionValue(option, text)];
    }),
  );
}
