/**
 * Measures how often an engine's shallow search is far too hopeful, which shows that it prunes the opponent's defences.
 * Among level positions of real games, it counts those whose score at depth 4 is 250 centipawns above that at depth 10.
 *
 *     npx tsx scripts/shallow-optimism.ts GAMES.pgn [ENGINE] [POSITIONS]
 *
 * The engine is one of ours or a UCI command line. It searches each position once, from an empty hash table.
 */
import { type Game, gameFrom } from '../core/chess/game.ts';
import { readGames, samplesOfGame } from '../data/formats/pgn.ts';
import { resolveCommand } from '../engines/resolve-command.ts';
import { UciClient } from '../protocol/client/client.ts';

const SHALLOW_DEPTH = 4;
const DEEP_DEPTH = 10;
/** A position is level if its deep score is within this many centipawns of zero. */
const LEVEL = 100;
const OPTIMISM = 250;
/** Positions are taken after the opening, at an odd spacing so that both sides are to move. */
const FIRST_PLY = 16;
const PLIES_APART = 7;

async function* positionsOf(path: string): AsyncGenerator<Game> {
  for await (const played of readGames(path)) {
    for (const { position } of samplesOfGame(played, 0)) {
      if (position.ply >= FIRST_PLY && position.ply % PLIES_APART === 0) yield gameFrom(position);
    }
  }
}

/** Gives the centipawns at each depth, for the side to move. A mate is an infinite score. */
async function scoresByDepth(engine: UciClient, game: Game): Promise<number[]> {
  const scores: number[] = [];
  await engine.newGame();
  await engine.search(
    game,
    { depth: DEEP_DEPTH },
    {
      onInfo({ depth, score }) {
        if (depth && score) scores[depth] = 'cp' in score ? score.cp : score.mate * Infinity;
      },
    },
  );
  return scores;
}

const [path, name = 'mlp', wanted = '1000'] = process.argv.slice(2);
if (!path) throw new Error('give a PGN file');
const engine = await UciClient.start(resolveCommand(name));
let level = 0;
let hopeful = 0;
try {
  for await (const game of positionsOf(path)) {
    const scores = await scoresByDepth(engine, game);
    if (!(Math.abs(scores[DEEP_DEPTH]) <= LEVEL)) continue;
    if (scores[SHALLOW_DEPTH] - scores[DEEP_DEPTH] >= OPTIMISM) hopeful++;
    if (++level >= Number(wanted)) break;
  }
} finally {
  await engine.close();
}
if (level === 0) throw new Error(`${path} has no level positions`);
console.log(`${hopeful} of ${level} level positions: ${((100 * hopeful) / level).toFixed(1)}%`);
