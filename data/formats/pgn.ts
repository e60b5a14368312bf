/** Reads the games of a PGN file, and makes a sample of each move. The parser is in core/chess. */
import { NO_MOVE } from '../../core/chess/move.ts';
import { type PgnGame, PgnParser } from '../../core/chess/pgn-parser.ts';
import { type ReplayedGame, replayPgn } from '../../core/chess/pgn-replay.ts';
import type { SourceKeeper } from '../../core/chess/pgn-source.ts';
import type { Position } from '../../core/chess/position.ts';
import { flipFor, packScore, type Sample } from '../dataset/sample.ts';
import { type Entry, type ReadOptions, readEntries } from '../io/entries.ts';
import { readLines } from '../io/lines.ts';
import { incrementOf } from '../table/time-control.ts';
import { clockIn, ratingOf, timeControlOf, timingAt } from './pgn-fields.ts';

const EVAL = /\[%eval\s+(#?)([+-]?\d+(?:\.\d*)?|[+-]?\.\d+)/;

/** Streams every game of a PGN file, including the faulty ones. */
export async function* readPgn(path: string, keeper?: SourceKeeper): AsyncGenerator<PgnGame> {
  const parser = new PgnParser(keeper);
  for await (const lines of readLines(path)) {
    for (const line of lines) parser.addLine(line);
    yield* parser.games.splice(0);
  }
  parser.endGame();
  yield* parser.games;
}

export async function* gameEntries(path: string, options: ReadOptions): AsyncGenerator<Entry<ReplayedGame>> {
  for await (const game of readPgn(path)) yield { line: game.line, read: () => replayPgn(game, options.chess960) };
}

/** Streams the legal games of a PGN file. */
export function readGames(path: string, options: ReadOptions = {}): AsyncGenerator<ReplayedGame> {
  return readEntries(path, gameEntries(path, options), options);
}

/**
 * Returns the score for the side to move. `%eval` is in pawns from White's view, and is for the position in which the
 * comment stands.
 */
function scoreIn(comment: string | undefined, position: Position): number | undefined {
  const match = comment === undefined ? null : EVAL.exec(comment);
  if (!match) return undefined;
  const number = Number(match[2]);
  return packScore(flipFor(position, match[1] ? { mate: Math.round(number) } : { cp: 100 * number }));
}

/** Makes one sample for each move played. Each iteration over the result replays the game from its start. */
export function samplesOfGame(played: ReplayedGame, game: number): Iterable<Sample> {
  const { tags, comments, position, moves, result } = played;
  const whiteRating = ratingOf(tags.get('WhiteElo'));
  const blackRating = ratingOf(tags.get('BlackElo'));
  const timeControl = timeControlOf(tags.get('TimeControl'));
  const hasComments = comments.size > 0;
  const clocks = hasComments ? moves.map((_, ply) => clockIn(comments.get(ply + 1))) : [];
  const increment = incrementOf(timeControl);
  const players = [tags.get('White'), tags.get('Black')];
  return {
    *[Symbol.iterator]() {
      while (position.ply > 0) position.undo();
      for (let ply = 0; ply < moves.length; ply++) {
        const move = moves[ply];
        if (move === NO_MOVE) {
          position.makeNullMove();
          continue;
        }
        const score = hasComments ? scoreIn(comments.get(ply), position) : undefined;
        const comment = hasComments ? comments.get(ply + 1) : undefined;
        const timing = hasComments ? timingAt(clocks, ply, increment) : undefined;
        const [clock, player] = [clocks[ply], players[position.side]];
        yield {
          position,
          move,
          score,
          result,
          whiteRating,
          blackRating,
          timeControl,
          clock,
          game,
          comment,
          timing,
          player,
        };
        position.play(move);
      }
    },
  };
}
