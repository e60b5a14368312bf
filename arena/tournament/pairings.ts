/** Names a tournament's players, and says who plays whom. */
import type { Match } from '../match/match.ts';
import type { NamedPlayer } from '../player.ts';
import { oneLine } from '../report/summary-rows.ts';

export const MAX_PLAYERS = 100;

/** A name that is taken gets a number. The first to have it keeps it, so that adding a player renames nobody. */
export function numberEqualNames(players: readonly NamedPlayer[]): NamedPlayer[] {
  const taken = new Set<string>();
  return players.map((player) => {
    const given = oneLine(player.name);
    let name = given;
    for (let number = 2; taken.has(name); number++) name = `${given} (${number})`;
    taken.add(name);
    return { ...player, name };
  });
}

/** In a gauntlet, the first player meets each of the others. Otherwise everyone meets everyone. */
export function pairUp(players: readonly NamedPlayer[], isGauntlet: boolean): Match['players'][] {
  return players
    .slice(0, isGauntlet ? 1 : undefined)
    .flatMap((first, at) => players.slice(at + 1).map((second): Match['players'] => [first, second]));
}
