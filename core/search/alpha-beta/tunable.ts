/**
 * Declares one of the search's integer parameters, as `export const NAME = tunable(value, min, max, step)`. The step is
 * how far SPSA moves it to either side at the end of a run. Only a tuning build makes the parameter an option, so that
 * in the normal build V8 folds it as a constant.
 */
export function tunable(value: number, _min: number, _max: number, _step: number): number {
  return value;
}
