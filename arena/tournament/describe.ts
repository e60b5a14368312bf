/** Turns a tournament's result into tables and notes, which the terminal, the report and the live view all show. */
import { describeFaults, describeScore, describeSprt } from '../match/describe.ts';
import { percent, type SummaryRow } from '../report/summary-rows.ts';
import { type Placing, resultsAgainst, type TournamentResult } from './standings.ts';

export interface Table {
  headings: string[];
  /** The first cell of a row is a name, and the others are figures. */
  rows: string[][];
}

function eloCells({ elo, eloLow, eloHigh }: Placing): string[] {
  if (elo === null || eloLow === null || eloHigh === null) return ['?', ''];
  return [String(Math.round(elo)), eloLow === eloHigh ? 'anchor' : `± ${Math.round(eloHigh - elo)}`];
}

export function standingsTable({ players }: TournamentResult): Table {
  return {
    headings: ['Player', 'Elo', '95%', 'Points', 'Games', 'Score', 'Results'],
    rows: players.map((player, at) => [
      `${at + 1}. ${player.name}`,
      ...eloCells(player),
      ...[
        String(player.points),
        String(player.games),
        player.score === null ? '' : percent(player.score),
        describeScore(player),
      ],
    ]),
  };
}

/** A cell has the points of its row's player against its column's, out of their games. */
export function crossTable({ players, pairings }: TournamentResult): Table {
  return {
    headings: ['Against', ...players.map((_, at) => `${at + 1}.`)],
    rows: players.map(({ name }, at) => [
      `${at + 1}. ${name}`,
      ...players.map((opponent) => {
        const results = resultsAgainst(pairings, name, opponent.name);
        return results ? `${results.points}/${results.games}` : '-';
      }),
    ]),
  };
}

export function tournamentNotes({ players, pairings, anchor, games, complete }: TournamentResult): SummaryRow[] {
  const rows: SummaryRow[] = [
    ['Games', `${games}${complete ? '' : ', unfinished'}`],
    ['Elo', anchor ? `${anchor.name} is at ${anchor.elo}` : 'the rated players are at 0 on average'],
  ];
  if (players.some(({ elo }) => elo === null)) {
    rows.push(['?', 'no finite rating: between this player and the rated ones, all points went one way']);
  }
  for (const {
    players: [a, b],
    sprt,
    repeats,
  } of pairings) {
    if (sprt) rows.push(['SPRT', `${a.name} - ${b.name}: ${describeSprt(sprt)}`]);
    if (repeats > 0)
      rows.push(['Repeats', `${a.name} - ${b.name}: ${repeats}, whose pairs are left out of the ratings`]);
  }
  const offenders = players.filter(({ timeLosses, illegalMoves, crashes }) => timeLosses + illegalMoves + crashes > 0);
  if (offenders.length === 0) return [...rows, ['Faults', 'none']];
  return [...rows, ...offenders.map((player): SummaryRow => ['Faults', `${player.name}: ${describeFaults(player)}`])];
}
