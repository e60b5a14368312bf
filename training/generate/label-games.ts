/** The two ways to find positions worth a search: draw them from a human game, or let the teacher play itself. */
import { parseCoordinates } from '../../core/chess/coordinates.ts';
import { parseFen, START_FEN } from '../../core/chess/fen.ts';
import { gameFrom } from '../../core/chess/game.ts';
import { NO_MOVE } from '../../core/chess/move.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import type { Position } from '../../core/chess/position.ts';
import type { Random } from '../../core/random.ts';
import type { UciClient } from '../../protocol/client.ts';
import { labelLineEnds } from './line-labels.ts';

/** Earlier positions recur across games, and would be labelled many times over. */
export const OPENING_PLIES = 8;
/** How often self-play takes any legal move, so that games differ and reach lopsided positions. */
const RANDOM_MOVE_RATE = 0.05;

export interface Labelling {
  teacher: UciClient;
  depth: number;
  rootsPerGame: number;
  /** A game of self-play is cut off after this many. */
  plies: number;
  /** The id that the game's records get. */
  game: number;
  random: Random;
}

async function labelRoot(
  root: Position,
  { teacher, depth, game }: Labelling,
): Promise<{ records: Buffer; best?: string }> {
  const { lines, move } = await teacher.search(gameFrom(root), { depth });
  return { records: labelLineEnds(root, lines, game), best: move };
}

/** Takes the game back from its last position, and labels roots drawn from it at random. */
export async function labelPlayedGame(position: Position, labelling: Labelling): Promise<Buffer[]> {
  const plies = Array.from({ length: position.ply }, (_, ply) => ply).slice(OPENING_PLIES);
  const chosen = labelling.random.shuffle(plies).slice(0, labelling.rootsPerGame);
  const records: Buffer[] = [];
  for (const ply of chosen.sort((a, b) => b - a)) {
    while (position.ply > ply) position.undo();
    records.push((await labelRoot(position, labelling)).records);
  }
  return records;
}

/** Labels every position on the way. Without a FEN to start from, the game opens with random moves. */
export async function labelSelfPlayGame(start: string | undefined, labelling: Labelling): Promise<Buffer[]> {
  const { random, plies } = labelling;
  const position = parseFen(start ?? START_FEN);
  const records: Buffer[] = [];
  while (position.ply < plies && !outcomeOf(position)) {
    let move = NO_MOVE;
    if (start !== undefined || position.ply >= OPENING_PLIES) {
      const root = await labelRoot(position, labelling);
      records.push(root.records);
      if (random.fraction() >= RANDOM_MOVE_RATE) move = parseCoordinates(position, root.best ?? '');
    }
    position.play(move === NO_MOVE ? random.pick(legalMoves(position)) : move);
  }
  return records;
}
