/** These flags set up the players of a match or a tournament. A player's own flags end in its letter, as `--depth-a` does. */
import { parseTimeControl } from '../../../arena/match/time-control.ts';
import type { Player } from '../../../arena/player.ts';
import type { ListedPlayer } from '../../../arena/tournament/players-file.ts';
import { UserError } from '../../../core/errors.ts';
import { CHESS_960 } from '../../../core/standard-options.ts';
import type { EngineInfo } from '../../../jobs/engine-handle.ts';
import type { Executor } from '../../../jobs/executor.ts';
import { probeOn } from '../../../jobs/probe-job.ts';
import { integerFlag, optionFlag, optionsOf, textFlag, threadsIn } from '../../flags.ts';
import { DEFAULT_CLOCK, type LimitArgs, limitFlags, limitsOf, parsedFlag } from './player-flags.ts';

export const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** The help lists the flags of this many players. */
const SHOWN_PLAYERS = 2;

function ownFlags(letter: string) {
  const who = letter.toUpperCase();
  return {
    name: textFlag(`What the PGN and the result call ${who}`),
    option: { ...optionFlag, describe: `As --option, for ${who} alone` },
    tc: parsedFlag(`As --tc, for ${who} alone; a player's own limits replace the shared ones`, parseTimeControl),
    depth: integerFlag(`depth-${letter}`, `As --depth, for ${who} alone`, 1, 255),
    nodes: integerFlag(`nodes-${letter}`, `As --nodes, for ${who} alone`, 1),
    movetime: integerFlag(`movetime-${letter}`, `As --movetime, for ${who} alone`, 1),
  };
}

type OwnArgs = LimitArgs & { name?: string; option?: string[] };
type SharedArgs = LimitArgs & { option: string[] };

/** Declares the shared flags, and the own flags of that many players. */
export function entrantFlags(players: number) {
  const own = LETTERS.slice(0, players).flatMap((letter, at) =>
    Object.entries(ownFlags(letter)).map(([name, flag]) => [
      `${name}-${letter}`,
      { ...flag, hidden: at >= SHOWN_PLAYERS },
    ]),
  );
  const option = { ...optionFlag, describe: 'Set an option of every engine, as Name=Value; may be repeated' };
  return { ...limitFlags, option, ...(Object.fromEntries(own) as object) };
}

function ownArgs(args: object, letter: string | undefined): OwnArgs {
  const given = Object.entries(args).filter(
    ([flag, value]) => flag.endsWith(`-${letter}`) && String(value ?? '') !== '',
  );
  return Object.fromEntries(given.map(([flag, value]) => [flag.slice(0, -2), value]));
}

/** A player's own flags come before what its file says, and that comes before the shared flags. */
export function playersOf(listed: readonly ListedPlayer[], args: SharedArgs): Player[] {
  for (const letter of LETTERS.slice(listed.length)) {
    const [flag] = Object.keys(ownArgs(args, letter));
    if (flag) throw new UserError(`--${flag}-${letter} is for a player that is not there: there are ${listed.length}`);
  }
  return listed.map((entry, at) => {
    const own = ownArgs(args, LETTERS[at]);
    return {
      engine: entry.engine,
      name: own.name ?? entry.name,
      options: { ...optionsOf(args.option), ...entry.options, ...optionsOf(own.option ?? []) },
      ...(limitsOf(own) ?? limitsOf(entry) ?? limitsOf(args) ?? DEFAULT_CLOCK),
      folder: entry.folder,
    };
  });
}

export function mostThreads(players: readonly Player[]): number {
  return threadsIn(players.flatMap(({ options }) => Object.entries(options).map((option) => option.join('='))));
}

/** Starts each engine once, so that any that cannot play is refused before the first game. */
export async function probePlayers(
  executor: Executor,
  players: readonly Player[],
  chess960: boolean,
): Promise<EngineInfo[]> {
  const infos: EngineInfo[] = [];
  for (const player of players) {
    const info = await probeOn(executor, player);
    if (chess960 && !info.options.some(({ name }) => name.toLowerCase() === CHESS_960.name.toLowerCase())) {
      throw new UserError(`${info.name} does not play Chess960: it has no option ${CHESS_960.name}`);
    }
    infos.push(info);
  }
  return infos;
}
