import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './buttons.tsx';

interface DialogProps {
  title: string;
  /** The label of the button that submits. */
  action: string;
  /** Says whether the dialog is done. */
  onSubmit(): boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, action, onSubmit, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => {
    dialog.current?.close();
    onClose();
  };
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onCancel={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (onSubmit()) close();
        }}
        // A field in a folded section cannot show what is wrong with it.
        onInvalidCapture={({ target }) => (target as HTMLElement).closest('details')?.setAttribute('open', '')}
      >
        <h2 id={titleId}>{title}</h2>
        <div class="dialog-body">{children}</div>
        <div class="dialog-actions">
          <Button onClick={close}>Cancel</Button>
          <button type="submit" class="button primary">
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
