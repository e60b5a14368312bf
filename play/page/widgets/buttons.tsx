import { type Signal, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { showError } from '../messages.ts';

/** Each icon is an SVG path, stroked on a grid of 24 by 24. */
const ICONS = {
  first: 'M6 5v14M18 5l-8 7 8 7',
  previous: 'M15 5l-8 7 8 7',
  next: 'M9 5l8 7-8 7',
  last: 'M18 5v14M6 5l8 7-8 7',
  flip: 'M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4',
  undo: 'M8 4L4 8l4 4M4 8h10a6 6 0 010 12H9',
  flag: 'M5 21V4h14l-3 4.5 3 4.5H5',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  open: 'M3 19V5h6l2 3h10v11z',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
  pause: 'M8 5v14M16 5v14',
  play: 'M7 4l12 8-12 8z',
  list: 'M4 6h16M4 12h16M4 18h16',
  delete: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  sound: 'M4 9v6h4l5 4V5L8 9zM17 8a6 6 0 010 8',
  mute: 'M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6',
  draw: 'M5 19L19 5M9 5h10v10',
  edit: 'M4 20l1-5L16 4l4 4L9 19z',
  review: 'M3 17l5-7 5 4 8-9M3 21h18',
  board: 'M4 4h16v16H4zM12 4v16M4 12h16',
  hint: 'M9 21h6M9 17v-2a6.5 6.5 0 116 0v2z',
};

interface ButtonProps {
  icon?: keyof typeof ICONS;
  disabled?: boolean;
  primary?: boolean;
  onClick(): void;
}

function Icon({ name }: { name: keyof typeof ICONS }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** A disabled button stays focusable, so that the keyboard's place is not lost when a click disables it. */
export function Button(props: ButtonProps & { label?: string; children?: ComponentChildren }): JSX.Element {
  const { icon, label, disabled, primary, onClick, children } = props;
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      title={label}
      aria-label={label}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton(props: ButtonProps & { label: string }): JSX.Element {
  return <Button {...props} />;
}

/** A button that stays pressed while its state is true. */
export function Toggle({
  icon,
  label,
  state,
}: {
  icon: keyof typeof ICONS;
  label: string;
  state: Signal<boolean>;
}): JSX.Element {
  const toggle = (): void => {
    state.value = !state.value;
  };
  return (
    <button type="button" class="button" title={label} aria-label={label} aria-pressed={state.value} onClick={toggle}>
      <Icon name={icon} />
    </button>
  );
}

interface FileButtonProps {
  /** The file name extensions that the browser's file picker offers. */
  accept: string;
  onFile(file: File): Promise<void>;
  children: ComponentChildren;
}

export function FileButton({ accept, onFile, children }: FileButtonProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const isReading = useSignal(false);
  const take = async (picker: HTMLInputElement): Promise<void> => {
    const file = picker.files?.[0];
    if (!file) return;
    isReading.value = true;
    await onFile(file).catch(showError);
    isReading.value = false;
    // Otherwise picking the same file again would go unnoticed.
    picker.value = '';
  };
  return (
    <>
      <Button icon="open" disabled={isReading.value} onClick={() => input.current?.click()}>
        {isReading.value ? 'Reading…' : children}
      </Button>
      <input ref={input} type="file" accept={accept} hidden onChange={(event) => take(event.currentTarget)} />
    </>
  );
}

export function download(name: string, type: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
