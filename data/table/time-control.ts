/** Time controls as PGN tags and tables spell them, and the speed that each stands for. */

export const SPEEDS = ['bullet', 'blitz', 'rapid', 'classical', 'correspondence', 'unknown'] as const;
export type Speed = (typeof SPEEDS)[number];

const IN_MINUTES = /^(\d+(?:\.\d+)?) ?(?:\| ?(\d+)|min(?:ute)?s?\.?(?: ?\+ ?(\d+) ?(?:s|sec|seconds?)?)?)$/i;
const DAYS_PER_MOVE = /^(?:1 in )?(\d+) days?(?:(?: per |\/)move)?$/i;
const SECONDS_PER_MOVE = /^(\d+(?:\.\d+)?)\/move$/i;
const FIRST_PERIOD = /^(?:(\d+)\/)?(\d+(?:\.\d+)?)(?: ?\+ ?(\d+(?:\.\d+)?))?(?::|$)/;
const SECONDS_PER_DAY = 86_400;

/** Rewrites `30|0`, `10 min` and `3 days` in PGN's form, which counts seconds. Other text stays as it is. */
export function standardTimeControl(text: string): string {
  const minutes = IN_MINUTES.exec(text);
  if (minutes) return `${Math.round(60 * Number(minutes[1]))}+${minutes[2] ?? minutes[3] ?? 0}`;
  const days = DAYS_PER_MOVE.exec(text);
  return days ? `1/${SECONDS_PER_DAY * Number(days[1])}` : text;
}

function secondsFor40Moves(timeControl: string): number | undefined {
  const period = FIRST_PERIOD.exec(timeControl);
  if (period) return (Number(period[2]) * 40) / Number(period[1] ?? 40) + 40 * Number(period[3] ?? 0);
  const perMove = SECONDS_PER_MOVE.exec(timeControl);
  return perMove ? 40 * Number(perMove[1]) : undefined;
}

/** Gives the seconds that each move adds, unless the time control has periods or is unknown. */
export function incrementOf(timeControl = ''): number | undefined {
  const period = FIRST_PERIOD.exec(timeControl);
  return period && !period[1] && !timeControl.includes(':') ? Number(period[3] ?? 0) : undefined;
}

/** Classifies a time control as Lichess does, by the seconds that 40 moves may take. */
export function speedOf(timeControl = ''): Speed {
  if (timeControl === '-') return 'correspondence';
  const seconds = secondsFor40Moves(timeControl);
  if (seconds === undefined) return 'unknown';
  if (seconds >= SECONDS_PER_DAY) return 'correspondence';
  return seconds < 180 ? 'bullet' : seconds < 480 ? 'blitz' : seconds < 1500 ? 'rapid' : 'classical';
}
