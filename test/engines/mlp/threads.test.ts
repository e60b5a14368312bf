import { expect, test } from 'vitest';
import { parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { materialEvaluator } from '../../../core/evaluation/material.ts';
import { makeRequest } from '../../../core/request.ts';
import { ThreadPool } from '../../../core/search/alpha-beta/lazy-smp.ts';
import { AlphaBeta } from '../../../core/search/alpha-beta/search.ts';
import { EXACT, TranspositionTable } from '../../../core/search/alpha-beta/transposition-table.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { nodeThreads } from '../../../runtime/node/thread.ts';
import { startHelpers } from '../../../runtime/thread/helper-threads.ts';
import { boardCode, boardLoader, keyOf } from '../../support/board.ts';

test("a helper thread counts its nodes, and its results reach the main thread's table", async () => {
  const [threads, data] = [
    { start: nodeThreads(), cores: 2 },
    { engine: 'mlp', options: {} },
  ];
  const host = {
    ...nodeHost(() => {}),
    startHelpers: (...args) => startHelpers(threads, data, ...args, expect.unreachable),
  };
  const hash = host.allocate(2 ** 24);
  const tree = new AlphaBeta(boardCode, materialEvaluator, new TranspositionTable(hash));
  const position = parseFen(START_FEN);
  const load = boardLoader();
  const searchedMoves = () =>
    legalMoves(position).filter((move) => {
      position.play(move);
      const isSearched = tree.table.probe(keyOf(load(position))) && tree.table.depth > 0;
      position.undo();
      return isSearched;
    });
  // The main thread searches nothing, so whatever comes into its table is the helper's work.
  const pool = await ThreadPool.start(tree, hash, 1, host, (_, request, _context, helpers) => {
    expect(searchedMoves()).toEqual([]);
    helpers.start(request);
    // A search is synchronous, so this polls without yielding, and the test's own timeout could not end it.
    for (const deadline = Date.now() + 30_000; helpers.nodes < 20_000 && Date.now() < deadline; );
    expect(helpers.nodes).toBeGreaterThanOrEqual(20_000);
    return { move: 'e2e4' };
  });
  await pool.think(makeRequest({ game: NEW_GAME, limits: {}, options: {} }), {});
  expect(searchedMoves().length).toBeGreaterThan(10);
});

test('an entry that two threads have mixed is not found', () => {
  const position = parseFen(START_FEN);
  const entryFor = (move, score) => {
    const words = new Int32Array(8);
    new TranspositionTable(words.buffer).store(position, move, 0, score, EXACT, 5, 0);
    return words;
  };
  const [ours, theirs] = [entryFor(1, 10), entryFor(2, 20)];
  expect(new TranspositionTable(ours.buffer).probe(position)).toBe(true);
  for (let word = 0; word < 4; word++) {
    expect(new TranspositionTable(ours.with(word, theirs[word]).buffer).probe(position)).toBe(false);
  }
});
