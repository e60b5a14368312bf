/**
 * The normal build has no options for the search's parameters. A tuning build replaces this module with one that
 * scripts/build/tuning.ts writes from the `tunable` declarations.
 */
import type { Option, OptionValues } from '../../core/options.ts';

export const TUNING_OPTIONS: readonly Option[] = [];

/** Sets the search's parameters on this thread. */
export function applyTuning(_options: OptionValues): void {}
