/** The flags that say how a player thinks, for the commands that measure one. */
import type { FixedLimits, Player, Venue } from '../../../arena/player.ts';
import { parseTimeControl, type TimeControl } from '../../../arena/time-control.ts';
import { splitAssignment } from '../../../core/options.ts';
import { decimalFlag, integerFlag, stockfishFlag, textFlag } from '../../flags.ts';

/** A flag whose text has a syntax of its own. */
export function parsedFlag<T>(describe: string, parse: (text: string) => T) {
  const flag = textFlag(describe);
  return { ...flag, coerce: (given: unknown): T => parse(flag.coerce(given)) };
}

export const playerPositional = {
  type: 'string',
  demandOption: true,
  describe: 'One of our engines, stockfish, or a UCI command line',
} as const;

export const fixedLimitFlags = {
  depth: integerFlag('depth', 'Plies to search for each move', 1, 255),
  nodes: integerFlag('nodes', 'Nodes to search for each move', 1),
  movetime: integerFlag('movetime', 'Milliseconds for each move', 1),
};

export const limitFlags = {
  tc: parsedFlag('Clock in seconds, as BASE+INCREMENT or MOVES/BASE; 5+0.05 if no limit is given', parseTimeControl),
  ...fixedLimitFlags,
};

export const venueFlags = {
  stockfish: stockfishFlag,
  'hang-timeout': {
    ...decimalFlag('hang-timeout', 'Seconds to wait for a reply that no clock bounds', 0.1, 1e6),
    default: 60,
  },
};

export interface LimitArgs {
  tc?: TimeControl;
  depth?: number;
  nodes?: number;
  movetime?: number;
}

export type PlayerLimits = Pick<Player, 'limits' | 'timeControl'>;

export const DEFAULT_CLOCK: PlayerLimits = { limits: {}, timeControl: parseTimeControl('5+0.05') };

/** `undefined` if no limit was given. */
export function limitsOf({ tc, depth, nodes, movetime }: LimitArgs): PlayerLimits | undefined {
  const limits: FixedLimits = { depth, nodes, moveTimeMs: movetime };
  return (tc ?? depth ?? nodes ?? movetime) === undefined ? undefined : { limits, timeControl: tc };
}

/** The engine judges the names and values when it starts. A later assignment wins. */
export function optionsOf(assignments: readonly string[]): Player['options'] {
  return Object.fromEntries(assignments.map(splitAssignment));
}

export function venueOf({ stockfish, hangTimeout }: { stockfish?: string; hangTimeout: number }): Venue {
  return { stockfish, hangTimeoutMs: 1000 * hangTimeout };
}
