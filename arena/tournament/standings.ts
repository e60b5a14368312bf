/** Turns the results of a tournament's matches into its table. */
import type { MatchResult } from '../match/match.ts';
import type { Faults } from '../match/scoresheet.ts';
import type { PlayerSummary } from '../player.ts';
import { sum } from '../stats/elo.ts';
import { fitRatings } from '../stats/ratings.ts';

/** The player of this name is given this rating. */
export interface Anchor {
  name: string;
  elo: number;
}

export interface Placing extends PlayerSummary, Faults {
  games: number;
  wins: number;
  draws: number;
  losses: number;
  points: number;
  /** The score is the points per game. */
  score: number | null;
  /** The rating and its 95% interval are `null` if the games give no finite value. */
  elo: number | null;
  eloLow: number | null;
  eloHigh: number | null;
}

export interface TournamentResult {
  /** The best score comes first. */
  players: Placing[];
  pairings: MatchResult[];
  anchor: Anchor | null;
  games: number;
  complete: boolean;
}

/** Gives a player's results against one opponent, if the two are paired. */
export function resultsAgainst(
  pairings: readonly MatchResult[],
  player: string,
  opponent: string,
): Pick<Placing, 'games' | 'points'> | undefined {
  const match = pairings.find(
    ({ players }) => player !== opponent && players.every(({ name }) => name === player || name === opponent),
  );
  if (!match) return undefined;
  return {
    games: match.games,
    points: (match.players[0].name === player ? match.wins : match.losses) + match.draws / 2,
  };
}

export function standingsOf(pairings: MatchResult[], anchor?: Anchor): TournamentResult {
  const names = [...new Set(pairings.flatMap(({ players }) => players.map(({ name }) => name)))];
  const ratings = fitRatings(
    names.length,
    pairings.map(({ players: [a, b], pentanomial }) => ({
      players: [names.indexOf(a.name), names.indexOf(b.name)],
      pentanomial,
    })),
    anchor && names.indexOf(anchor.name),
  );
  const players = names.map((name, at): Placing => {
    const own = pairings.flatMap(({ players: [a, b], wins, draws, losses }) => {
      if (a.name === name) return [{ ...a, wins, draws, losses }];
      return b.name === name ? [{ ...b, wins: losses, draws, losses: wins }] : [];
    });
    const total = (field: 'wins' | 'draws' | 'losses' | keyof Faults): number => sum(own.map((each) => each[field]));
    const [wins, draws, losses] = [total('wins'), total('draws'), total('losses')];
    const [games, points] = [wins + draws + losses, wins + draws / 2];
    const rating = ratings[at];
    const eloAt = (errors: number): number | null => rating && (anchor?.elo ?? 0) + rating.elo + errors * rating.error;
    return {
      ...own[0],
      ...{ games, wins, draws, losses, points, score: games === 0 ? null : points / games },
      ...{ elo: eloAt(0), eloLow: eloAt(-1), eloHigh: eloAt(1) },
      ...{ timeLosses: total('timeLosses'), illegalMoves: total('illegalMoves'), crashes: total('crashes') },
    };
  });
  return {
    players: players.sort((a, b) => (b.score ?? 0) - (a.score ?? 0)),
    pairings,
    anchor: anchor ?? null,
    games: sum(pairings.map(({ games }) => games)),
    complete: pairings.every(({ complete }) => complete),
  };
}
