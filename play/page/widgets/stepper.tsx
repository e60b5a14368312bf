import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { isDrawing } from '../board/drawing.ts';
import { IconButton, Toggle } from './buttons.tsx';

/** Elements that have their own use for the arrow keys or for letters. */
const USES_KEYS = 'input:not([type=checkbox]), textarea, select, dialog';

interface StepperProps {
  /** What is stepped through, such as `move`. */
  noun: string;
  /** The current index, from 0 to `last`. */
  at: number;
  last: number;
  onStep(to: number): void;
  onFlip(): void;
  /** The children are shown between the backward and the forward buttons. */
  children?: ComponentChildren;
}

/** Buttons to step and to flip the board. Their keys work wherever nothing else has a use for them. */
export function Stepper({ noun, at, last, onStep, onFlip, children }: StepperProps): JSX.Element {
  useLayoutEffect(() => {
    const steps: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last };
    const onKey = (event: KeyboardEvent): void => {
      const isTaken = event.defaultPrevented || (event.target as Element).closest(USES_KEYS);
      if (isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key.toLowerCase() === 'f') onFlip();
      else if (steps[event.key] >= 0 && steps[event.key] <= last) onStep(steps[event.key]);
      else return;
      event.preventDefault();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
  return (
    <div class="stepper">
      <IconButton icon="first" label={`First ${noun}`} disabled={at <= 0} onClick={() => onStep(0)} />
      <IconButton icon="previous" label={`Previous ${noun}`} disabled={at <= 0} onClick={() => onStep(at - 1)} />
      {children}
      <IconButton icon="next" label={`Next ${noun}`} disabled={at >= last} onClick={() => onStep(at + 1)} />
      <IconButton icon="last" label={`Last ${noun}`} disabled={at >= last} onClick={() => onStep(last)} />
      <IconButton icon="flip" label="Flip the board" onClick={onFlip} />
      <Toggle icon="draw" label="Draw arrows" state={isDrawing} />
    </div>
  );
}

interface CounterProps extends Pick<StepperProps, 'noun' | 'at' | 'last' | 'onStep'> {}

/** Shows the place in a list as "12 / 300". Typing over the 12 jumps to that item. */
export function Counter({ noun, at, last, onStep }: CounterProps): JSX.Element {
  const jump = (input: HTMLInputElement): void => {
    const to = Math.max(0, Math.min(last, Math.round(Number(input.value)) - 1));
    input.value = String(to + 1);
    onStep(to);
  };
  return (
    <span class="counter">
      <input
        type="number"
        aria-label={`Number of the ${noun}`}
        min={1}
        max={last + 1}
        value={at + 1}
        onChange={(event) => jump(event.currentTarget)}
      />
      <span>/ {(last + 1).toLocaleString('en')}</span>
    </span>
  );
}
