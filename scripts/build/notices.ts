/** Gathers the licences of other people's code that a build holds. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { notice } from '../../packaging/node-notice.ts';
import { assetPath } from '../../runtime/os/paths.ts';

const NOTICE_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)/i;

/** Gives the folders of the packages that these bundled modules come from, relative to the project's root. */
export function packagesOf(modules: readonly string[]): string[] {
  const paths = modules.map((id) => relative(assetPath('.'), id.replace('\0', '')).replaceAll(sep, '/'));
  return paths.flatMap((path) => /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
}

function noticeOf(folder: string): string {
  const { name, version, license, repository } = JSON.parse(readFileSync(assetPath(`${folder}/package.json`), 'utf8'));
  const files = readdirSync(assetPath(folder), { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE_FILE.test(file.name),
  );
  const texts = files.map((file) => readFileSync(join(assetPath(folder), file.name), 'utf8'));
  return notice(
    `${name} ${version} (${license ?? 'see below'})`,
    texts.join('\n') ||
      `The package holds no text of its licence. It is with the source: ${repository?.url ?? repository ?? name}`,
  );
}

export function noticesOf(folders: readonly string[]): string {
  return [...new Set([...new Set(folders)].map(noticeOf))].sort().join('');
}
