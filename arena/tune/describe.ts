import type { SummaryRow } from '../report/summary-rows.ts';
import type { TunedParameter, TuneResult } from './tune.ts';

/** Changes are compared in steps, since the parameters have different units. */
export function stepsMoved({ exact, start, cEnd }: TunedParameter): number {
  return (exact - start) / cEnd;
}

/** The parameter that has moved by the most steps comes first. */
export function byMovement(parameters: readonly TunedParameter[]): TunedParameter[] {
  return parameters.toSorted((a, b) => Math.abs(stepsMoved(b)) - Math.abs(stepsMoved(a)));
}

export function describeChange({ name, start, value }: TunedParameter): string {
  return `${name} ${start} → ${value}`;
}

export function describeTune({ player, games, draws, forfeits, parameters, complete }: TuneResult): SummaryRow[] {
  const parameterRow = (parameter: TunedParameter): SummaryRow => {
    const { name, start, value, min, max } = parameter;
    const steps = stepsMoved(parameter);
    const edge = value === min || value === max ? ', at the end of its range' : '';
    return [name, `${start} → ${value} (${steps < 0 ? '' : '+'}${steps.toFixed(2)} steps${edge})`];
  };
  return [
    ['Engine', `${player.name}, ${player.limits}`],
    ['Games', `${games}${complete ? '' : ' so far'}: ${draws} drawn, ${forfeits} forfeited`],
    ...parameters.map(parameterRow),
  ];
}
