import { drawLineChart } from '../../data/formats/line-chart.ts';
import { byMovement } from './describe.ts';
import { type PairResult, type Spsa, update } from './spsa.ts';
import { startValues, tunedParameters } from './tune.ts';

/** The parameters that have moved most get a colour and a name. The rest are grey. */
const COLORS = ['#4269d0', '#d99a00', '#ff725c', '#3a9d87', '#3ca951', '#e0629a', '#a463f2', '#1f3a5f', '#9c6b4e'];
const UNNAMED = { strokeWidth: 1, strokeOpacity: 0.3 };
const MAX_POINTS = 200;
/** The lines run between these pixels, which leaves the right of the chart to the names. */
const LINES_RANGE = [60, 410];

/** Returns an SVG document that shows how far each value has moved, in its own steps. */
export function drawTuneChart(spsa: Spsa, results: readonly PairResult[]): string {
  const stride = Math.ceil(results.length / MAX_POINTS);
  let values = startValues(spsa);
  const history = [{ games: 0, values }];
  for (const [at, result] of results.entries()) {
    values = update(spsa, values, result);
    if ((at + 1) % stride === 0 || at + 1 === results.length) history.push({ games: 2 * (at + 1), values });
  }
  const tuned = tunedParameters(spsa.parameters, values);
  const series = byMovement(tuned).map((parameter, rank) => {
    const at = tuned.indexOf(parameter);
    const points = history.map((then) => [then.games, (then.values[at] - parameter.start) / parameter.cEnd]);
    if (rank < COLORS.length) return { name: parameter.name, color: COLORS[rank], points };
    return { name: '', color: 'gray', points, style: UNNAMED };
  });
  return drawLineChart(series, {
    x: { label: 'Games', labelAnchor: 'left', labelArrow: 'none', range: LINES_RANGE, ticks: 5 },
    y: { label: 'Change from the start, in steps (c_end)', grid: true },
  });
}
