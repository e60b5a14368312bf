/** Draws the reports' charts with Observable Plot, as inline SVG. */
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom/worker';
import { Markup } from './html.ts';

const WIDTH = 800;
const HEIGHT = 280;
const BLUE = '#4269d0';
const GREY = '#8b949e';
const ENGINE_COLORS = [BLUE, '#6cc5b0', '#a463f2', '#3ca951', '#97bbf5', '#2b3f7d'];
const ROW_HEIGHT = 22;

function draw(options: Plot.PlotOptions): Markup {
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  const defaults = { width: WIDTH, height: HEIGHT, marginLeft: 55, marginTop: 30, marginBottom: 45 };
  return new Markup(Plot.plot({ document, ...defaults, style: { fontSize: '12px' }, ...options }).outerHTML);
}

export interface Bar {
  label: string;
  value: number;
  /** This text is written at the end of the bar. */
  text: string;
}

export function columnChart(bars: readonly Bar[], xLabel: string, y: Plot.ScaleOptions): Markup {
  return draw({
    x: { label: xLabel, type: 'band', domain: bars.map(({ label }) => label) },
    y: { grid: true, ...y },
    marks: [
      Plot.barY(bars, { x: 'label', y: 'value', fill: BLUE }),
      Plot.text(bars, { x: 'label', y: 'value', text: 'text', dy: -9 }),
      Plot.ruleY([0]),
    ],
  });
}

/** Draws horizontal bars, which suit many or long labels. The values are shares from 0 to 1. */
export function rowChart(bars: readonly Bar[], xLabel: string): Markup {
  return draw({
    height: ROW_HEIGHT * bars.length + 55,
    marginTop: 10,
    marginLeft: 200,
    marginRight: 130,
    x: { label: xLabel, domain: [0, 1], tickFormat: '.0%', grid: true },
    y: { label: null, type: 'band', domain: bars.map(({ label }) => label) },
    marks: [
      Plot.axisY({ tickSize: 0, textOverflow: 'ellipsis', lineWidth: 15 }),
      Plot.barX(bars, { x: 'value', y: 'label', fill: BLUE }),
      Plot.text(bars, { x: 'value', y: 'label', text: 'text', textAnchor: 'start', dx: 6 }),
    ],
  });
}

/** Draws each value as a dot on the line from its `low` to its `high`. */
export function intervalChart(
  rows: readonly { label: string; value: number; low: number; high: number }[],
  xLabel: string,
): Markup {
  return draw({
    height: ROW_HEIGHT * rows.length + 55,
    marginTop: 10,
    marginLeft: 200,
    x: { label: xLabel, grid: true, nice: true, tickFormat: 'd' },
    y: { label: null, type: 'band', domain: rows.map(({ label }) => label) },
    marks: [
      Plot.axisY({ tickSize: 0, textOverflow: 'ellipsis', lineWidth: 15 }),
      Plot.ruleY(rows, { y: 'label', x1: 'low', x2: 'high', stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(rows, { y: 'label', x: 'value', fill: BLUE, r: 4 }),
    ],
  });
}

export interface TrendPoint {
  x: number;
  y: number;
  /** `low` and `high` bound a band around the line. */
  low?: number;
  high?: number;
}

/** Draws a line, with a dashed rule at each of `levels`. */
export function trendChart(points: readonly TrendPoint[], xLabel: string, yLabel: string, levels: number[]): Markup {
  return draw({
    x: { label: xLabel, tickFormat: (x: number) => (Number.isInteger(x) ? String(x) : '') },
    y: { label: yLabel, grid: true, nice: true },
    marks: [
      Plot.areaY(points, { x: 'x', y1: 'low', y2: 'high', fill: BLUE, fillOpacity: 0.15 }),
      Plot.ruleY(levels, { stroke: GREY, strokeDasharray: '4 3' }),
      Plot.lineY(points, { x: 'x', y: 'y', stroke: BLUE, strokeWidth: 2 }),
    ],
  });
}

export interface ChancesPoint {
  /** Black's move lies halfway between two numbers. */
  move: number;
  /** This is White's expected score after the move. */
  chances: number;
  /** An error is drawn as a dot with a sign. */
  color?: string;
  sign?: string;
}

export function chancesChart(points: readonly ChancesPoint[]): Markup {
  const errors = points.filter(({ color }) => color);
  return draw({
    height: 220,
    x: { label: 'Move', tickFormat: (x: number) => (Number.isInteger(x) ? String(x) : '') },
    y: { label: "White's chances", domain: [0, 1], ticks: 4, tickFormat: '.0%', grid: true },
    marks: [
      Plot.areaY(points, { x: 'move', y1: 0.5, y2: 'chances', fill: GREY, fillOpacity: 0.25 }),
      Plot.lineY(points, { x: 'move', y: 'chances', stroke: GREY }),
      Plot.dot(errors, { x: 'move', y: 'chances', fill: 'color', r: 4 }),
      Plot.text(errors, { x: 'move', y: 'chances', text: 'sign', fill: 'color', dy: -11, fontWeight: 'bold' }),
    ],
  });
}

export interface Distribution {
  name: string;
  isHuman: boolean;
  /** Each bin has a share from 0 to 1. */
  shares: number[];
}

/** Engines come first in cool colours, then humans in warm ones. A square-root scale keeps rare blunders visible. */
export function distributionChart(groups: readonly Distribution[], bins: readonly string[], xLabel: string): Markup {
  const cells = groups.flatMap(({ name, shares }) => shares.map((share, at) => ({ name, share, bin: bins[at] })));
  const names = groups.map(({ name }) => name);
  const humans = groups.filter(({ isHuman }) => isHuman);
  const humanColor = (rank: number): string => `hsl(25 85% ${78 - (48 * rank) / Math.max(1, humans.length - 1)}%)`;
  const colors = groups.map((group, at) =>
    group.isHuman ? humanColor(humans.indexOf(group)) : ENGINE_COLORS[at % ENGINE_COLORS.length],
  );
  const ticks = [0, 0.01, 0.05, 0.1, 0.25, 0.5, 1];
  return draw({
    height: 340,
    fx: { label: xLabel, domain: bins, axis: 'bottom', padding: 0.18 },
    x: { axis: null, type: 'band', domain: names },
    y: {
      label: 'Share of moves, on a square-root scale',
      type: 'sqrt',
      domain: [0, 1],
      ticks,
      tickFormat: '.0%',
      grid: true,
    },
    color: { type: 'categorical', domain: names, range: colors, legend: true },
    marks: [Plot.barY(cells, { fx: 'bin', x: 'name', y: 'share', fill: 'name' }), Plot.ruleY([0])],
  });
}
