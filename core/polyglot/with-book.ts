/** Lets any engine play from a Polyglot book. */
import { replay } from '../chess/game.ts';
import { isRepetition } from '../chess/outcome.ts';
import { makeUci, parseUci } from '../chess/uci-move.ts';
import type { Engine, EngineHost, ThinkRequest } from '../engine.ts';
import { messageOf, quote } from '../errors.ts';
import type { OpenFile } from '../files.ts';
import { type OptionValues, optionValue } from '../options.ts';
import { Random } from '../random.ts';
import { PolyglotBook } from './book.ts';
import { BOOK_CHOICE, BOOK_DEPTH, BOOK_FILE, OWN_BOOK } from './options.ts';

/** A book that cannot be read is named in an error, and the engine plays without it. */
export function withBook(engine: Engine, options: OptionValues, { files, notify }: EngineHost): Engine {
  const path = optionValue(options, BOOK_FILE);
  if (!path || !files) return engine;
  const complain = (error: unknown): void =>
    notify(`error: cannot use the book ${quote(path, 400)}: ${messageOf(error)}`);
  let file: OpenFile | undefined;
  let book: PolyglotBook;
  try {
    file = files.open(path);
    book = new PolyglotBook(file);
  } catch (error) {
    file?.close();
    complain(error);
    return engine;
  }
  let hasHinted = false;
  return {
    newGame: () => engine.newGame?.(),
    think(request, context) {
      if (!optionValue(request.options, OWN_BOOK)) {
        if (!hasHinted) notify(`${BOOK_FILE.name} has no effect until ${OWN_BOOK.name} is true`);
        hasHinted = true;
        return engine.think(request, context);
      }
      let move: string | undefined;
      try {
        move = chooseFrom(book, request);
      } catch (error) {
        complain(error);
      }
      if (!move) return engine.think(request, context);
      notify(`book move ${move}`);
      if (engine.pacesItself)
        return engine.think({ ...request, limits: { ...request.limits, searchMoves: [move] } }, context);
      // The move gets no score, since clients would resign, offer draws and adjudicate by it.
      return { move };
    },
    async close() {
      book.close();
      await engine.close?.();
    },
  };
}

function chooseFrom(book: PolyglotBook, { game, limits, options }: ThinkRequest): string | undefined {
  const position = replay(game);
  const isAnalysis = limits.infinite || limits.mate !== undefined;
  // Some books go round in circles.
  if (isAnalysis || position.fullmoveNumber > optionValue(options, BOOK_DEPTH) || isRepetition(position, Infinity)) {
    return undefined;
  }
  const allowed = limits.searchMoves?.map((text) => parseUci(position, text));
  const moves = book
    .movesIn(position, game.fen)
    .filter(({ move }) => allowed?.includes(move) ?? true)
    .sort((a, b) => b.weight - a.weight);
  // An engine's own `Seed` makes its book moves repeat too.
  const random = new Random(
    Number(options.Seed) || Math.floor(Math.random() * 2 ** 32),
    position.keyLo,
    position.keyHi,
  );
  const share = optionValue(options, BOOK_CHOICE) === 'best' ? 0 : random.fraction();
  let left = share * moves.reduce((sum, { weight }) => sum + weight, 0);
  for (const { move, weight } of moves) {
    left -= weight;
    if (left < 0) return makeUci(move, position.chess960);
  }
  return undefined;
}
