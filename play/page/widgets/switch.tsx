import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';

export function Switch({ label, state }: { label: string; state: Signal<boolean> }): JSX.Element {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      title={label}
      aria-checked={state.value}
      checked={state.value}
      onChange={(event) => {
        state.value = event.currentTarget.checked;
      }}
    />
  );
}
