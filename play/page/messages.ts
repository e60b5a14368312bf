/** What the page tells its user, wherever they are in it. */
import { signal } from '@preact/signals';
import { messageOf } from '../../core/errors.ts';
import type { FileContents } from '../api.ts';

/** Shown until it is dismissed. */
export const notice = signal<{ text: string; isError: boolean } | undefined>(undefined);
/** For screen readers only. */
export const announcement = signal('');

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function showError(error: unknown): void {
  notice.value = { text: messageOf(error), isError: true };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Says what of a file was left out, if anything was. */
export function reportOmissions({ items, isCut, skipped, faults }: FileContents<unknown>, noun: string): void {
  const parts = [
    isCut ? `Only the start of the file was read: ${counted(items.length, noun)}.` : '',
    skipped > 0 ? `Left out as unreadable: ${counted(skipped, 'record')}.` : '',
    ...faults,
  ].filter(Boolean);
  notice.value = parts.length > 0 ? { text: parts.join('\n'), isError: false } : undefined;
}
