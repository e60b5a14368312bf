/** Fits Elo ratings to the results of many pairings by maximum likelihood, with a draw as half a win. */
import { MIN_NORMAL_PAIRS, meanAndDeviation, type Pentanomial, sum, Z_95 } from './elo.ts';

const ELO_PER_LOGIT = 400 / Math.LN10;
const MAX_STEPS = 200;
/** Newton's method is stopped once no rating moves by this many logits, and no step may be longer than one. */
const PRECISION = 1e-9;

export interface PairingResult {
  /** These are the indices of the two players. The counts are from the first one's view. */
  players: readonly [number, number];
  pentanomial: Pentanomial;
}

export interface Rating {
  elo: number;
  /** This is half the width of the 95% interval, relative to the anchor or else to the mean. */
  error: number;
}

interface Pairing {
  a: number;
  b: number;
  pairs: number;
  /** These are the mean and the standard deviation of the first player's score per game, over the pairs. */
  mean: number;
  deviation: number;
}

type Matrix = number[][];

/**
 * The anchor's rating is 0, or else the mean is. A rating is finite only within a group in which everyone has both
 * taken points from the others and given them some. Players outside the anchor's group, or else the largest, get `null`.
 */
export function fitRatings(players: number, results: readonly PairingResult[], anchor?: number): (Rating | null)[] {
  const played = results.flatMap(({ players: [a, b], pentanomial }): Pairing[] => {
    const pairs = sum(pentanomial);
    return pairs === 0 ? [] : [{ a, b, pairs, ...meanAndDeviation(pentanomial.map((count) => count / pairs)) }];
  });
  const groups = groupsOf(players, played);
  const group = anchor === undefined ? groups.toSorted((x, y) => y.length - x.length)[0] : groups[anchor];
  const ratings: (Rating | null)[] = Array(players).fill(null);
  if (group.length < 2) return ratings;
  const within = played
    .map((pairing) => ({ ...pairing, a: group.indexOf(pairing.a), b: group.indexOf(pairing.b) }))
    .filter(({ a, b }) => a >= 0 && b >= 0);
  const fitted = fitGroup(group.length, within, anchor === undefined ? undefined : group.indexOf(anchor));
  for (const [at, player] of group.entries()) ratings[player] = fitted[at];
  return ratings;
}

/** Gives each player's group: those whom it has scored against, and who have scored against it, through any chain. */
function groupsOf(players: number, pairings: readonly Pairing[]): number[][] {
  const scoredAgainst: number[][] = Array.from({ length: players }, () => []);
  for (const { a, b, mean } of pairings) {
    if (mean > 0) scoredAgainst[a].push(b);
    if (mean < 1) scoredAgainst[b].push(a);
  }
  const reach = scoredAgainst.map((_, player) => {
    const reached = new Set([player]);
    for (const one of reached) for (const other of scoredAgainst[one]) reached.add(other);
    return reached;
  });
  return reach.map((reached, player) => [...reached].filter((other) => reach[other].has(player)));
}

function fitGroup(size: number, pairings: readonly Pairing[], anchor?: number): Rating[] {
  const logits: number[] = Array(size).fill(0);
  const expected = ({ a, b }: Pairing): number => 1 / (1 + Math.exp(logits[b] - logits[a]));
  const gameVariance = (pairing: Pairing): number => expected(pairing) * (1 - expected(pairing));
  let inverse: Matrix = [];
  for (let step = 0, longest = 1; step < MAX_STEPS && longest > PRECISION; step++) {
    // The ones make the matrix regular, and keep the sum of the ratings at zero.
    const information: Matrix = logits.map(() => Array(size).fill(1));
    const surplus: number[] = Array(size).fill(0);
    for (const pairing of pairings) {
      const { a, b, pairs, mean } = pairing;
      for (const [one, other, sign] of [
        [a, b, 1],
        [b, a, -1],
      ]) {
        surplus[one] += sign * pairs * (mean - expected(pairing));
        information[one][one] += pairs * gameVariance(pairing);
        information[one][other] -= pairs * gameVariance(pairing);
      }
    }
    inverse = invert(information);
    const changes = inverse.map((row) => sum(row.map((value, at) => value * surplus[at])));
    longest = Math.max(...changes.map(Math.abs));
    for (const [at, change] of changes.entries()) logits[at] += change / Math.max(1, longest);
  }

  // Few pairs cannot show how much they scatter, so they are taken to scatter at least as two decisive games do.
  const scatter = (pairing: Pairing): number => {
    const seen = pairing.deviation ** 2 + (pairing.mean - expected(pairing)) ** 2;
    return pairing.pairs >= MIN_NORMAL_PAIRS && pairing.deviation > 0
      ? seen
      : Math.max(seen, gameVariance(pairing) / 2);
  };
  return logits.map((logit, player) => {
    // This is how far one more point for each player would move this player's rating.
    const pull = inverse[player].map((value, at) => value - (anchor === undefined ? 0 : inverse[anchor][at]));
    const variance = sum(pairings.map((each) => each.pairs * scatter(each) * (pull[each.a] - pull[each.b]) ** 2));
    const lead = logit - (anchor === undefined ? 0 : logits[anchor]);
    return { elo: ELO_PER_LOGIT * lead, error: ELO_PER_LOGIT * Z_95 * Math.sqrt(variance) };
  });
}

/** Inverts a positive definite matrix by Gauss-Jordan elimination, which then needs no pivoting. */
function invert(matrix: Matrix): Matrix {
  const rows = matrix.map((row, at) => [...row, ...row.map((_, column) => Number(column === at))]);
  for (const [at, pivotRow] of rows.entries()) {
    const pivot = pivotRow[at];
    for (const column of pivotRow.keys()) pivotRow[column] /= pivot;
    for (const row of rows) {
      const factor = row === pivotRow ? 0 : row[at];
      for (const column of row.keys()) row[column] -= factor * pivotRow[column];
    }
  }
  return rows.map((row) => row.slice(matrix.length));
}
