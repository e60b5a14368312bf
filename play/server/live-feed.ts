import type { GameJob, GameRecord, MoveEvent } from '../../arena/match/game.ts';
import type { Match, MatchResult } from '../../arena/match/match.ts';
import { crossTable, standingsTable, tournamentNotes } from '../../arena/tournament/describe.ts';
import { type Anchor, standingsOf } from '../../arena/tournament/standings.ts';
import { parseFen } from '../../core/chess/fen.ts';
import { historyOf } from '../../core/chess/history.ts';
import { parseSan } from '../../core/chess/san.ts';
import { forWhite } from '../../core/search/score.ts';
import type { LiveGame, LiveSnapshot } from '../live-api.ts';

const ENDED_GAMES_KEPT = 12;
const NO_TABLE = { headings: [], rows: [] };

type Tables = Pick<LiveSnapshot, 'played' | 'standings' | 'cross' | 'notes' | 'tests'>;

/** Gathers what the runner says of its games. The tables are worked out only when a page asks for them. */
export class LiveFeed {
  isWatched = false;
  private isOver = false;
  private total = Infinity;
  private anchor?: Anchor;
  private nextId = 1;
  private readonly playing = new Map<GameJob, LiveGame>();
  private ended: LiveGame[] = [];
  private readonly results = new Map<string, MatchResult>();
  private tables?: Tables;

  begin(total: number, anchor?: Anchor): void {
    this.total = total;
    this.anchor = anchor;
  }

  end(): void {
    this.isOver = true;
    this.playing.clear();
  }

  onMove({ job, move, score, depth, clocksMs }: MoveEvent): void {
    const { game, ...before } = this.playing.get(job) ?? this.newGame(job);
    const mover = (game.moves.length + Number(game.fen.includes(' b '))) % 2;
    const moved = { ...game, moves: [...game.moves, move] };
    this.playing.set(job, { ...before, game: moved, score: score && forWhite(score, mover), depth, clocksMs });
  }

  /** A game that was played on a queue is first heard of here. */
  onResult(match: Match, result: MatchResult, finished?: { job: GameJob; record: GameRecord }): void {
    this.results.set(match.id, result);
    this.tables = undefined;
    if (!finished) return;
    const { job, record } = finished;
    const position = parseFen(job.opening.fen, job.opening);
    for (const { san } of record.moves) position.play(parseSan(position, san));
    const ending = { result: record.result, reason: record.reason };
    const whole = { ...(this.playing.get(job) ?? this.newGame(job)), game: historyOf(position), ending };
    this.ended = [whole, ...this.ended].slice(0, ENDED_GAMES_KEPT);
    this.playing.delete(job);
  }

  snapshot(): LiveSnapshot {
    this.isWatched = true;
    this.tables ??= this.makeTables();
    const total = Number.isFinite(this.total) ? this.total : null;
    return { ...this.tables, total, isOver: this.isOver, games: [...this.playing.values(), ...this.ended] };
  }

  private newGame({ players, opening }: GameJob): LiveGame {
    return { id: this.nextId++, names: players.map(({ name }) => name), game: opening, clocksMs: [] };
  }

  private makeTables(): Tables {
    const pairings = [...this.results.values()];
    if (pairings.length === 0) return { played: 0, standings: NO_TABLE, cross: NO_TABLE, notes: [], tests: [] };
    const result = standingsOf(pairings, this.anchor);
    return {
      played: result.games,
      ...{ standings: standingsTable(result), cross: crossTable(result), notes: tournamentNotes(result) },
      tests: pairings.flatMap(({ players, sprt }) =>
        sprt ? [{ ...sprt, pairing: players.map(({ name }) => name).join(' - ') }] : [],
      ),
    };
  }
}
