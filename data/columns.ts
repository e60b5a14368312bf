/** The names under which CSV, JSON and Parquet files hold each field. */

/** In lower case and without punctuation. Where a file has several names for one field, the first here counts. */
const ALIASES = {
  fen: ['fen', 'fenoriginal', 'position', 'epd'],
  best: ['bestuci', 'best', 'bestmove', 'move', 'moveuci', 'uci', 'playedmove', 'bm', 'san'],
  value: ['value'],
  cp: ['cp', 'centipawns'],
  mate: ['mate'],
  policy: ['policy'],
  alternatives: ['sfbest'],
  result: ['result'],
  whiteRating: ['whiteelo', 'whiterating'],
  blackRating: ['blackelo', 'blackrating'],
  timeControl: ['timecontrol'],
  clock: ['clock'],
  variant: ['variant'],
  game: ['game', 'gameid'],
  // Lichess's evaluations.
  evals: ['evals'],
  // Lichess's puzzles.
  puzzleId: ['puzzleid'],
  moves: ['moves'],
  solution: ['solution'],
  rating: ['rating'],
  popularity: ['popularity'],
  themes: ['themes'],
  gameUrl: ['gameurl'],
} as const;

export type Field = keyof typeof ALIASES;
/** The fields of a row, not yet checked: text from CSV, and any value from JSON or Parquet. */
export type Row = { [field in Field]?: unknown };
/** Each field that a file has, with the index of its column. */
export type Layout = readonly (readonly [Field, number])[];

/** `undefined` unless a column holds the FEN. */
export function layoutOf(names: readonly string[]): Layout | undefined {
  const plain = names.map((name) => name.toLowerCase().replace(/[^a-z0-9]/g, ''));
  const layout = Object.entries(ALIASES).flatMap(([field, aliases]) => {
    const alias = aliases.find((name) => plain.includes(name));
    return alias ? [[field as Field, plain.indexOf(alias)] as const] : [];
  });
  return layout.some(([field]) => field === 'fen') ? layout : undefined;
}

export function makeRow(layout: Layout, cells: readonly unknown[]): Row {
  const row: Row = {};
  for (const [field, column] of layout) row[field] = cells[column] ?? null;
  return row;
}
