import { press } from './support.ts';

export function treeOn(page) {
  return page.locator('.tree button').allTextContents();
}

export async function paste(page, text) {
  await press(page, 'Open a game');
  await page.getByRole('textbox', { name: 'A FEN, or' }).fill(text);
  await press(page, 'Analyse');
}

export async function reviewIsReady(page) {
  await page.getByText('The review is ready').waitFor({ state: 'attached' });
}
