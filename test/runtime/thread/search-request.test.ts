// A process shows no sign that its engine has finished thinking, so these tests step through a request on a fake clock.
import { expect, onTestFinished, test, vi } from 'vitest';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { SearchRequest } from '../../../runtime/thread/search-request.ts';

const PONDER = { ponder: true, moveTimeMs: 100 };

function startThinking(limits, searches) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const search = new SearchRequest(NEW_GAME, limits, {}, { onReport: () => {}, onNotice: () => {} });
  search.engine = { searches };
  search.begin();
  search.startThinking();
  return search;
}

test.each([
  [{}, true, 'stop'],
  ...[true, false].flatMap((searches) => [
    [{ infinite: true }, searches, 'stop'],
    [PONDER, searches, 'stop'],
    [PONDER, searches, 'ponderHit'],
  ]),
])('under %j, a finished engine (searches: %s) has its move held until %s', async (limits, searches, release) => {
  const search = startThinking(limits, searches);
  search.choose({ move: 'h2h4' });
  await vi.runAllTimersAsync();
  expect(search.isAnswered).toBe(false);
  search[release]();
  expect(search.isAnswered).toBe(true);
  expect((await search.answer).move).toBe('h2h4');
});

test('the deadline of a ponder search runs only from the ponder hit', async () => {
  const search = startThinking(PONDER, true);
  await vi.runAllTimersAsync();
  expect([search.isAnswered, search.state.elapsedMs]).toEqual([false, undefined]);
  search.ponderHit();
  await vi.runAllTimersAsync();
  expect(search.isAnswered).toBe(true);
});
