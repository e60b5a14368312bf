/** Prepares the store as the page starts, and moves into it what version 1 kept in localStorage. */
import * as v from 'valibot';
import type { EngineDescriptor } from '../../api.ts';
import { withShortestMate } from '../../puzzles.ts';
import { withOneStrength } from '../game/levels.ts';
import { GAME_RECORD, type GameRecord } from '../game/record.ts';
import { isLegal, loadStored, removeStored } from '../storage.ts';
import { analyses } from './analyses.ts';
import { contentId } from './collection.ts';
import { type GameView, games } from './games.ts';
import { INDEX, newProgress, PUZZLE, puzzleProgress, puzzleSetOf, puzzleSets, STARTER_SET } from './puzzle-sets.ts';
import { setTabChoice } from './tab-choice.ts';

const STARTER_COUNT_V1 = 60;

const LEGAL_PUZZLE = v.pipe(
  PUZZLE,
  v.check(({ game, solution }) => isLegal({ ...game, moves: [...game.moves, ...solution] })),
);
/** Version 1 kept one set: the user's file, or `null` for the starter set. */
const PUZZLES_V1 = v.object({
  file: v.nullable(v.object({ name: v.string(), puzzles: v.pipe(v.array(LEGAL_PUZZLE), v.nonEmpty()) })),
  at: INDEX,
  solved: v.array(INDEX),
});

/** Version 1 kept one game for each view. Its id comes from its content, so that two tabs migrate it to one record. */
async function migrateGame(view: GameView, engines: readonly EngineDescriptor[]): Promise<void> {
  const old = loadStored(view, GAME_RECORD);
  if (!old) return;
  const players = old.players.map((player) => player && withOneStrength(engines, player)) as GameRecord['players'];
  const id = contentId(old);
  if (!(await games.put({ id, playedAt: Date.now(), record: { ...old, players } }))) return;
  setTabChoice(view, id);
  removeStored(view);
}

async function migratePuzzles(): Promise<void> {
  const old = loadStored('puzzles', PUZZLES_V1);
  if (!old) return;
  const { file, at, solved } = old;
  const set = file && puzzleSetOf(file.puzzles.map((puzzle) => withShortestMate(puzzle)));
  if (set && !(await puzzleSets.put(set))) return;
  const count = set?.puzzles.length ?? STARTER_COUNT_V1;
  const progress = newProgress(set?.id ?? STARTER_SET.id, file?.name ?? STARTER_SET.name, count);
  if (!(await puzzleProgress.put({ ...progress, at, solved, playedAt: Date.now() }))) return;
  setTabChoice('puzzles', progress.id);
  removeStored('puzzles');
}

export async function openStore(engines: readonly EngineDescriptor[]): Promise<void> {
  await Promise.all([games, analyses, puzzleSets, puzzleProgress].map((collection) => collection.recover()));
  await Promise.all([migrateGame('play', engines), migrateGame('watch', engines), migratePuzzles()]);
}
