import { drawLineChart } from '../../data/formats/line-chart.ts';
import type { Likeness } from './likeness.ts';

const MEASURES = [
  { key: 'blunders', name: 'Blunders', color: '#c8442e' },
  { key: 'meanLoss', name: 'Mean loss', color: '#4269d0' },
] as const;

/** Returns an SVG document. The nearer each solid line is to its dashed one, the more the engine errs as people do. */
export function drawLikenessChart({ player, bands }: Likeness): string {
  const series = MEASURES.flatMap(({ key, name, color }) =>
    (['engine', 'people'] as const).map((who) => ({
      name: `${name}: ${who === 'engine' ? player.name : 'people (dashed)'}`,
      color,
      points: bands.map((band) => [band.meanRating, band[who][key]]),
      style: { marker: 'dot' as const, strokeDasharray: who === 'people' ? '5 3' : undefined },
    })),
  );
  return drawLineChart(series, {
    x: { label: "The mover's rating", tickFormat: 'd' },
    y: { label: 'Share of moves, or of the expected score', tickFormat: '.0%', grid: true, zero: true },
  });
}
