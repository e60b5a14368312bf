/** Keeps any engine to the moves that the tables allow, and gives its lines the tables' results. */
import { replay } from '../chess/game.ts';
import { legalMoves } from '../chess/movegen.ts';
import type { Position } from '../chess/position.ts';
import { makeUci, parseUci } from '../chess/uci-move.ts';
import type { Choice, Engine, EngineHost, Report, ThinkContext, ThinkRequest } from '../engine.ts';
import { type OptionValues, optionValue } from '../options.ts';
import { TABLEBASE_WIN_CP } from '../search/score.ts';
import { FIFTY_MOVE_RULE, PROBE_LIMIT, SYZYGY_PATH } from './options.ts';
import { fitsTables } from './probe.ts';
import { type RankedMove, rankByDtz, rankByWdl } from './root-ranks.ts';
import { TableSet } from './table-set.ts';

export function withTablebases(engine: Engine, options: OptionValues, { files, notify }: EngineHost): Engine {
  const path = optionValue(options, SYZYGY_PATH);
  if (!path || !files) return engine;
  const tables = new TableSet(path, files, notify);
  for (const fault of tables.faults) notify(fault);
  if (tables.maxMen === 0) return engine;
  notify(`found ${tables.count('rtbw')} WDL and ${tables.count('rtbz')} DTZ tables, of up to ${tables.maxMen} men`);
  const named = new Set<string>();
  tables.onMissing = (file) => {
    if (!named.has(file)) notify(`the Syzygy table ${file} is missing`);
    named.add(file);
  };
  return {
    newGame: () => engine.newGame?.(),
    think(request, context) {
      const { limits, options } = request;
      const position = replay(request.game);
      // Perfect endings would spoil a limited level.
      const isWanted = options.UCI_LimitStrength !== true && position.pieceCount <= optionValue(options, PROBE_LIMIT);
      if (!isWanted || !fitsTables(tables, position)) return engine.think(request, context);
      const moves = limits.searchMoves?.map((text) => parseUci(position, text)) ?? legalMoves(position);
      const question = [tables, position, [...new Set(moves)], optionValue(options, FIFTY_MOVE_RULE)] as const;
      const byDtz = rankByDtz(...question);
      const ranked = byDtz ?? rankByWdl(...question);
      if (!ranked) return engine.think(request, context);
      // A search that probed too would take every winning capture for as good as a mate, and give its pieces away.
      const unprobed = byDtz ? { ...options, [PROBE_LIMIT.name]: 0 } : options;
      return thinkAmong(engine, position, ranked, { ...request, options: unprobed }, context);
    },
    async close() {
      tables.close();
      await engine.close?.();
    },
  };
}

async function thinkAmong(
  engine: Engine,
  { chess960 }: Position,
  ranked: readonly RankedMove[],
  request: ThinkRequest,
  context: ThinkContext,
): Promise<Choice> {
  const lines = ranked.map(({ move, result, dtz }, at): Report => {
    const score = { cp: result * (TABLEBASE_WIN_CP - Math.abs(dtz)) + 0 };
    const wdl = [1, 0, -1].map((each) => (each === result ? 1000 : 0)) as Report['wdl'];
    return {
      pv: [makeUci(move, chess960)],
      multipv: at + 1,
      score,
      wdl,
      depth: 1,
      nodes: 0,
      tablebaseHits: ranked.length,
    };
  });
  const searchMoves = lines.filter((_, at) => ranked[at].rank === ranked[0].rank).map(({ pv }) => pv[0]);
  // The tables' own move stands if the engine fails.
  for (const line of lines.slice(0, request.multiPv)) context.report(line);
  if (searchMoves.length === 1 && request.softMs < Infinity) return { move: searchMoves[0] };

  const report = (given: Report): void => {
    const at = searchMoves.indexOf(given.pv[0]);
    if (at < 0) return;
    const { score, wdl } = lines[at];
    const isMate = 'mate' in given.score && Math.sign(given.score.mate) === ranked[at].result;
    const tablebaseHits = ranked.length + (given.tablebaseHits ?? 0);
    context.report({ ...given, ...(!isMate && { score, bound: undefined }), wdl, tablebaseHits });
    // The engine has no lines for the worse moves.
    if ((given.multipv ?? 1) < searchMoves.length) return;
    const { depth, nodes } = given;
    for (const line of lines.slice(searchMoves.length, request.multiPv)) context.report({ ...line, depth, nodes });
  };
  const choice = await engine.think({ ...request, limits: { ...request.limits, searchMoves } }, { ...context, report });
  // A plugin may ignore `searchMoves`.
  return searchMoves.includes(choice.move) ? choice : { move: searchMoves[0] };
}
