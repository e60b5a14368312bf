/**
 * UCI has no field for a spin option's step. An engine can give its steps to `rookery tune` in the default of a string
 * option with this name, as `NAME=STEP,NAME=STEP`.
 */
export const TUNING_STEPS = 'TuningSteps';
