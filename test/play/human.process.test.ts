import { expect } from 'vitest';
import { testWithChromium } from '../support/needs.ts';
import { eventually, movesOf, openPage, press, startBoard, waitForPlies } from './support.ts';

testWithChromium('human is the first opponent, with one slider that ends at a rating', async () => {
  const page = await openPage((await startBoard()).url);
  await press(page, 'New game');
  expect(await page.getByRole('radio', { name: 'human' }).isChecked()).toBe(true);
  const slider = page.getByRole('slider');
  expect(await slider.getAttribute('aria-valuetext')).toBe('rated 1500');
  for (const [key, level] of [
    ['End', 'rated 2600'],
    ['Home', 'rated 600'],
  ]) {
    await slider.press(key);
    await eventually(() => slider.getAttribute('aria-valuetext')).toBe(level);
  }
});

testWithChromium('a game starts from an opening that was searched for by name', async () => {
  const page = await openPage((await startBoard()).url);
  await press(page, 'New game');
  for (const name of ['Named opening', '5+3']) await page.getByRole('radio', { name }).check();
  const search = page.getByRole('searchbox');
  await search.fill('no such thing');
  await press(page, 'Start');
  await page.getByText('Choose an opening from the list').waitFor();
  await search.fill('evans');
  await page.getByText('1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. b4').waitFor();
  await press(page, 'Start');
  await waitForPlies(page, 8);
  expect((await movesOf(page)).slice(0, 7)).toEqual(['e4', 'e5', 'Nf3', 'Nc6', 'Bc4', 'Bc5', 'b4']);
  expect(await page.getByText('thinktime').count()).toBe(0);
});

testWithChromium('options without an engine are still for mlp', async () => {
  const page = await openPage((await startBoard(['--option', 'Hash=8'])).url);
  await press(page, 'New game');
  expect(await page.getByRole('radio', { name: 'mlp' }).isChecked()).toBe(true);
});
