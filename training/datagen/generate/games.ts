/** Puts the positions of games to a teacher. The games were played already, or are the teacher's self-play. */
import { makeFen, parseFen } from '../../../core/chess/fen.ts';
import { type Game, NEW_GAME, replay } from '../../../core/chess/game.ts';
import { type Move, NO_MOVE } from '../../../core/chess/move.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import type { ReplayedGame } from '../../../core/chess/pgn-replay.ts';
import { WHITE } from '../../../core/chess/pieces.ts';
import { Position } from '../../../core/chess/position.ts';
import { Random } from '../../../core/random.ts';
import { sampleMoves } from './quiet.ts';
import { GameRecords, type LabelTarget } from './records.ts';
import type { Answer, Question, Teacher } from './teacher.ts';

/** These first plies are left out, since their positions recur across games and would be labelled many times. */
export const OPENING_PLIES = 8;

export interface PlayedGame {
  /** Each root has the move that the game went on with. */
  roots: { fen: string; played: Move }[];
  chess960: boolean;
  /** The result is from White's view. */
  result?: number;
}

/** A game of self-play may have a start. */
export type GameToLabel = PlayedGame | { start?: Game };

/** These settings apply to every kind of teacher. */
export interface Labelling {
  label: LabelTarget;
  /** The teacher scores only this many moves of each root, drawn at random. */
  sample?: number;
  /** A game of self-play is cut off after this many plies. */
  plies: number;
  /** Self-play makes this share of its moves at random, so that games differ and reach lopsided positions. */
  randomMoves: number;
  seed: number;
}

export interface GamesToLabel extends Labelling {
  /** The first game's records get this id, and the following games count up from it. */
  firstGame: number;
  games: GameToLabel[];
}

/** A game in progress yields its next question, is given the answer, and in the end returns its records. */
type GameInProgress = Generator<Question, Uint8Array, Answer>;

/** Draws random positions from the game, the latest first. The game's position is unwound in the process. */
export function drawRoots({ position, moves, result }: ReplayedGame, wanted: number, random: Random): PlayedGame {
  const plies = moves.map((_, ply) => ply).slice(OPENING_PLIES);
  const chosen = random.shuffle(plies).slice(0, wanted);
  const roots = chosen
    .sort((a, b) => b - a)
    .map((ply) => {
      while (position.ply > ply) position.undo();
      return { fen: makeFen(position), played: moves[ply] };
    });
  return { roots, chess960: position.chess960, result };
}

/** Gives the games' training records. As many games as the teacher likes advance side by side. */
export async function labelGames(teacher: Teacher, job: GamesToLabel): Promise<Buffer> {
  const records: Uint8Array[] = [];
  let waiting: { at: number; game: GameInProgress; question: Question }[] = [];
  const advance = (at: number, game: GameInProgress, step: ReturnType<GameInProgress['next']>): void => {
    if (step.done) records[at] = step.value;
    else waiting.push({ at, game, question: step.value });
  };
  for (let started = 0; started < job.games.length || waiting.length > 0; ) {
    for (; started < job.games.length && waiting.length < teacher.batchSize; started++) {
      const game = new GameLabeller(job, job.firstGame + started).label(job.games[started]);
      advance(started, game, game.next());
    }
    const batch = waiting;
    waiting = [];
    const answers = await teacher.answer(batch.map(({ question }) => question));
    for (const [index, { at, game }] of batch.entries()) advance(at, game, game.next(answers[index]));
  }
  return Buffer.concat(records);
}

class GameLabeller {
  private readonly records: GameRecords;
  private readonly random: Random;

  constructor(
    private readonly settings: Labelling,
    game: number,
  ) {
    this.records = new GameRecords(game, settings.label);
    this.random = new Random(settings.seed, game, 1);
  }

  label(game: GameToLabel): GameInProgress {
    return 'roots' in game ? this.labelRoots(game) : this.selfPlay(game.start);
  }

  private *labelRoots({ roots, chess960, result }: PlayedGame): GameInProgress {
    const root = new Position();
    for (const { fen, played } of roots) {
      const { lines } = yield this.questionAbout(parseFen(fen, { chess960, into: root }));
      this.records.add(root, lines, played);
    }
    return this.records.finish(result);
  }

  /** Without a start, the game opens with random moves. */
  private *selfPlay(start?: Game): GameInProgress {
    const { random, settings } = this;
    const position = replay(start ?? NEW_GAME);
    const randomMove = (): Move => random.pick(legalMoves(position));
    while (!start && position.ply < OPENING_PLIES && !outcomeOf(position)) position.play(randomMove());
    while (position.ply < settings.plies && !outcomeOf(position)) {
      const { lines, best } = yield this.questionAbout(position);
      const move = best === NO_MOVE || random.fraction() < settings.randomMoves ? randomMove() : best;
      this.records.add(position, lines, move);
      position.play(move);
    }
    return this.records.finish(resultOf(position));
  }

  private questionAbout(root: Position): Question {
    const { sample } = this.settings;
    return { root, moves: sample === undefined ? undefined : sampleMoves(root, sample, this.random) };
  }
}

/** Gives the result from White's view, if the game is over. */
function resultOf(position: Position): number | undefined {
  const outcome = outcomeOf(position);
  if (outcome !== 'checkmate') return outcome && 0;
  return position.side === WHITE ? -1 : 1;
}
