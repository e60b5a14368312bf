import { UserError } from '../../core/errors.ts';
import { readText } from '../../data/io/lines.ts';

/** This is room for 10,000 games with their clocks, which a page can still list at once. */
const MAX_MEGABYTES = 32;

/** Unpacks and decodes a user's file of games, which the page then parses. */
export async function readGameText(path: string): Promise<string> {
  let text = '';
  for await (const piece of readText(path)) {
    text += piece;
    if (text.length > 1e6 * MAX_MEGABYTES) throw new UserError(`${path} holds more than ${MAX_MEGABYTES} MB of text`);
  }
  return text;
}
