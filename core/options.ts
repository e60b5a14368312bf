/** An option is declared once. Its UCI line, validation, flag and row in the manual all derive from the declaration. */
import { quote, UserError } from './errors.ts';

interface OptionBase {
  /** The name must not hold the words `name`, `type`, `default`, `min`, `max` or `var`: UCI clients split on them. */
  name: string;
  description: string;
  /** A local option names a file, a program or a URL, so only the machine's own user may set it. */
  local?: boolean;
  /** If true, the engine reads the option in `create`, so a change restarts the engine. */
  restarts?: boolean;
  /** An inert option does nothing. It is accepted for the sake of clients that always send it. */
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
  /** A choice must not hold spaces, which fastchess rejects. */
  choices: readonly string[];
}

export interface StringOption extends OptionBase {
  type: 'string';
  /** An empty string means that the option is not set. */
  default: string;
  /**
   * A non-empty value must match `pattern`, the source of a regular expression. `expected` states the rule in words.
   */
  form?: { pattern: string; expected: string };
}

/** UCI has no decimal numbers, so a string option holds one in this form. It is below 1000. */
export const DECIMAL_PATTERN = '\\d{1,3}(\\.\\d*)?|\\.\\d+';

export type Option = CheckOption | SpinOption | ComboOption | StringOption;
export type OptionValue = Option['default'];

/** The keys are the options' declared names. An option that is absent has its default. */
export type OptionValues = Readonly<Record<string, OptionValue>>;

export function optionValue<O extends Option>(values: OptionValues, option: O): O['default'] {
  return values[option.name] ?? option.default;
}

export function hasOption({ options }: { options: readonly Option[] }, name: string): boolean {
  return options.some((option) => option.name === name);
}

/** Names match in any letter case. */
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
