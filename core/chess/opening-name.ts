/** Names the opening of a game. */
import { type Game, NEW_GAME, replay } from './game.ts';
import { NAMED_OPENINGS } from './named-openings.ts';
import type { Position } from './position.ts';
import { parseSan } from './san.ts';
import { parseUci } from './uci-move.ts';

/** No named position arises later than this, even by a transposition. */
const MAX_OPENING_PLIES = 40;

let namesByKey: Map<string, string> | undefined;

function keyOf({ keyLo, keyHi }: Position): string {
  return `${keyLo} ${keyHi}`;
}

function indexOpenings(): Map<string, string> {
  return new Map(
    [...NAMED_OPENINGS].map(([name, line]) => {
      const position = replay(NEW_GAME);
      for (const san of line.split(' ')) position.play(parseSan(position, san));
      return [keyOf(position), name];
    }),
  );
}

/** Gives the name of the last named position that the game has passed through, by whatever order of moves. */
export function openingOf(game: Game): string | undefined {
  namesByKey ??= indexOpenings();
  const position = replay({ ...game, moves: [] });
  let name = namesByKey.get(keyOf(position));
  for (const move of game.moves.slice(0, MAX_OPENING_PLIES)) {
    position.play(parseUci(position, move));
    name = namesByKey.get(keyOf(position)) ?? name;
  }
  return name;
}
