/** Builds the browser board: the page that `rookery play` serves, and with another entry the static site. */
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { assetPath } from '../../runtime/os/paths.ts';
import { noticesOf } from './notices.ts';
import { bundleScript } from './web.ts';

/** Files to copy, by their names in the built page. The pieces stay a separate file because of their licence. */
const COPIED = {
  'index.html': 'play/page/index.html',
  'icon.svg': 'play/page/icon.svg',
  'starter-puzzles.pgn': 'play/starter-puzzles.pgn',
  'pieces.svg': 'node_modules/cm-chessboard/assets/pieces/standard.svg',
};

const PIECES_NOTICE = `pieces.svg

Chess pieces by Cburnett and Rfc1394 of Wikimedia Commons, as adapted by Stefan Haack for cm-chessboard.
Licensed under CC BY-SA 3.0: https://creativecommons.org/licenses/by-sa/3.0/

`;

/**
 * Returns the names of the files written. `scripts` holds each script's entry by its name in `folder`, and the page loads
 * `app.js`. The licences also cover the packages in `others`.
 */
export async function buildPage(
  folder: string,
  scripts: Record<string, string>,
  others: readonly string[] = [],
): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const packages = ['.', ...others];
  for (const [name, entry] of Object.entries(scripts))
    packages.push(...(await bundleScript(entry, join(folder, name))));
  await build({
    entryPoints: [assetPath('play/page/styles/index.css')],
    outfile: join(folder, 'app.css'),
    bundle: true,
  });
  for (const [name, source] of Object.entries(COPIED)) await copyFile(assetPath(source), join(folder, name));
  await writeFile(join(folder, 'licences.txt'), PIECES_NOTICE + noticesOf(packages));
  return [...Object.keys(scripts), ...Object.keys(COPIED), 'app.css', 'licences.txt'];
}
