import type { JSX } from 'preact';
import { useId } from 'preact/hooks';

interface ChoicesProps<T> {
  legend: string;
  choices: readonly (readonly [value: T, label: string])[];
  value: T;
  onChange(value: T): void;
}

/** Radio buttons, drawn as one bar. */
export function Choices<T>({ legend, choices, value, onChange }: ChoicesProps<T>): JSX.Element {
  const name = useId();
  return (
    <fieldset class="choices">
      <legend>{legend}</legend>
      <div>
        {choices.map(([choice, label]) => (
          <label key={label}>
            <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
            <span>{label}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
