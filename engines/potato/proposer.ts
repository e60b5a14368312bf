/** Whoever suggests moves. */
import { makeCoordinates } from '../../core/chess/coordinates.ts';
import type { Game } from '../../core/chess/game.ts';
import type { Engine } from '../../core/engine.ts';
import type { OptionValues } from '../../core/options.ts';
import type { Answer } from './prompt/answer.ts';
import type { Scene } from './prompt/fields.ts';

/** One move to be found. */
export interface Task extends Scene {
  game: Game;
  /** For one answer from a server. */
  timeoutMs: number;
}

/** Makes one attempt. It may name no move, or one that is not on offer. */
export type Propose = (signal: AbortSignal, temperature: number) => Promise<Answer>;

export interface Proposer {
  readonly name: 'gguf' | 'endpoint' | 'policy' | 'random';
  /** What the attempts at one move share, such as the prompt, is made here. */
  begin(task: Task): Propose;
  close?(): void | Promise<void>;
}

/** Tokens that a model may write for one answer where no grammar bounds it, and the least room that a prompt must leave. */
export const MAX_ANSWER_TOKENS = 384;

export function movesOnOffer({ position, moves }: Scene): string[] {
  return moves.map((move) => makeCoordinates(move, position.chess960));
}

/** From 1, since 0 means a fresh one to some, and within what a signed 32-bit field holds. */
export function nextSeed({ random }: Scene): number {
  return 1 + random.below(2 ** 31 - 1);
}

export const randomProposer: Proposer = {
  name: 'random',
  begin: (task) => async () => ({ move: task.random.pick(movesOnOffer(task)) }),
};

/** A beginner, whose every move comes as often as the network expects it. */
const POLICY_OPTIONS: OptionValues = { UCI_LimitStrength: true, UCI_Elo: 1000, Temperature: '1' };

export function policyProposer(engine: Engine): Proposer {
  return {
    name: 'policy',
    begin: (task) => async (signal) => {
      const options = { ...POLICY_OPTIONS, Seed: nextSeed(task) };
      const request = {
        game: task.game,
        limits: { searchMoves: movesOnOffer(task) },
        softMs: Infinity,
        lineCount: 1,
        options,
      };
      const { move } = await engine.think(request, {
        shouldStop: () => signal.aborted,
        now: () => 0,
        report: () => {},
      });
      return { move };
    },
    close: () => engine.close?.(),
  };
}
