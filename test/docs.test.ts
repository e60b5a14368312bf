import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { assetPath } from '../runtime/os/paths.ts';
import { OPTION_TYPES, optionTypes } from '../scripts/generate/option-types.ts';
import { OPTIONS_PAGE, optionsPage } from '../scripts/generate/options-page.ts';

const pagesIn = (folder) =>
  readdirSync(assetPath(folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(assetPath(folder), name));
const PAGES = ['.', 'docs', 'models', 'examples'].flatMap(pagesIn);
const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the page and the types of the options are what the declarations give: else run `npm run docs`', () => {
  expect(readFileSync(OPTIONS_PAGE, 'utf8')).toBe(optionsPage());
  expect(readFileSync(OPTION_TYPES, 'utf8')).toBe(optionTypes());
});

test('each link within the project leads to a file, and to a heading if it names one', () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(50);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const readme = readFileSync(assetPath('README.md'), 'utf8');
  const names = readdirSync(assetPath('docs')).filter((name) => name.endsWith('.md'));
  expect(names.filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
