import type { QualityStudy } from '../analysis/quality-study.ts';
import { crossTable, standingsTable, tournamentNotes } from '../tournament/describe.ts';
import type { TournamentResult } from '../tournament/standings.ts';
import { intervalChart } from './charts.ts';
import { note, page, section, summaryList, table } from './html.ts';
import { qualitySection } from './quality-section.ts';
import { describePlayer } from './summary-rows.ts';

export function tournamentReport(result: TournamentResult, study?: QualityStudy): string {
  const [standings, cross] = [standingsTable(result), crossTable(result)];
  const rated = result.players.flatMap(({ name, elo, eloLow, eloHigh }) =>
    elo === null ? [] : [{ label: name, value: elo, low: eloLow ?? elo, high: eloHigh ?? elo }],
  );
  return page(
    `Tournament of ${result.players.length} players`,
    summaryList(tournamentNotes(result)),
    section('Standings', table(standings.headings, standings.rows)),
    rated.length > 0 ? section('Ratings, with their 95% intervals', intervalChart(rated, 'Elo')) : [],
    section('Cross table', note("Each cell has the points of its row's player."), table(cross.headings, cross.rows)),
    section('Players', summaryList(result.players.map((player, at) => [`${at + 1}.`, describePlayer(player)]))),
    qualitySection(study),
  );
}
