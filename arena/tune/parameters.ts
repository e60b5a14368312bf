/** Chooses the options to tune, and checks them against what the engine declares. */
import { quote, UserError } from '../../core/errors.ts';
import type { SpinOption } from '../../core/options.ts';
import { TUNING_STEPS } from '../../core/tuning-steps.ts';
import type { EngineInfo } from '../../jobs/engine-handle.ts';
import { DEFAULT_R_END, MIN_PERTURBATION, type Parameter } from './spsa.ts';
import type { InputRow } from './spsa-input.ts';

export interface ParameterChoice {
  /** The rows of the user's file replace the engine's own list. */
  rows?: readonly InputRow[];
  /** If there are patterns, a parameter must match one. `*` stands for any text. */
  patterns: readonly string[];
  /** The user has set the options with these names, so they are not tuned. */
  fixed: readonly string[];
  /** This replaces every parameter's own `rEnd`. */
  rEnd?: number;
}

/** Options with such names set the engine's resources, its level or its output, and are tuned only if named in full. */
const SETTING = new RegExp(
  [
    '^uci|hash|thread|^(max)?(cores|cpus?)|worker|numa|gpu|device|batch|cache|memory|^(tt)?(size|mb)$|(table|tt)(size|mb)$',
    'multipv|overhead|lag(ms)?$|latency|delay|timeout|timebuffer|nodestime|nps|nodespersecond|thinkingtime|movetime',
    'skill|^level|^elo|elo$|strength|handicap|random|seed|variety|contempt|temperature|^(max|limit)(depth|nodes)',
    'syzygy|nalimov|gaviota|egtb|egbb|tablebase|book|verbos|debug|^log(level|ging)|^port$',
  ].join('|'),
);
/** Without a step, a parameter is perturbed by this share of its range, as is usual on fishtest and OpenBench. */
const STEPS_IN_RANGE = 20;

const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function isSetting(name: string): boolean {
  return SETTING.test(name.toLowerCase().replace(/[^a-z0-9]/g, ''));
}

function matches(pattern: string, name: string): boolean {
  const parts = pattern.split(/\*+/).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 'i').test(name);
}

function declaredSteps({ options }: EngineInfo): Map<string, number> {
  const text = String(options.find(({ name }) => name === TUNING_STEPS)?.default ?? '');
  return new Map([...text.matchAll(/([^,=]+)=([^,]+)/g)].map(([, name, step]) => [name.trim(), Number(step)]));
}

export function chooseParameters(engine: EngineInfo, { rows, patterns, fixed, rEnd }: ParameterChoice): Parameter[] {
  const steps = declaredSteps(engine);
  const isFixed = (name: string): boolean => fixed.some((other) => isSameName(other, name));
  const spins = engine.options.filter((option) => option.type === 'spin');
  const isSafe = ({ name, min, max }: SpinOption): boolean =>
    !isFixed(name) && min < max && Number.isFinite(max - min) && (steps.size > 0 ? steps.has(name) : !isSetting(name));
  const rowOf = ({ name, default: start }: SpinOption): InputRow => ({ name, start, where: engine.name });

  const offered = rows ?? spins.filter(isSafe).map(rowOf);
  const chosen = new Map((patterns.length > 0 ? [] : offered).map((row) => [row.name, row]));
  for (const pattern of patterns) {
    const found = (rows || pattern.includes('*') ? offered : spins.map(rowOf)).filter(({ name }) =>
      matches(pattern.trim(), name),
    );
    if (found.length === 0) {
      const names = offered.map(({ name }) => name).join(', ');
      throw new UserError(`--param ${quote(pattern)} matches none of the parameters: ${names || 'there are none'}`);
    }
    for (const row of found) chosen.set(row.name, row);
  }
  if (chosen.size === 0) {
    const hint = spins.length > 0 ? `; --param can name one of ${spins.map(({ name }) => name).join(', ')}` : '';
    throw new UserError(`${engine.name} has no spin option that looks like a parameter of its play${hint}`);
  }
  return [...chosen.values()].map((row) => {
    const option = spins.find(({ name }) => isSameName(name, row.name));
    if (!option) throw new UserError(`${row.where}: ${engine.name} has no spin option named ${quote(row.name)}`);
    if (isFixed(row.name)) throw new UserError(`${option.name} cannot be both tuned and set by --option`);
    return checked({ ...row, cEnd: row.cEnd ?? steps.get(option.name), rEnd: rEnd ?? row.rEnd }, option);
  });
}

/** Fills in what the row lacks from the option. */
function checked(row: InputRow, option: SpinOption): Parameter {
  const { name } = option;
  const { start, min = option.min, max = option.max, rEnd = DEFAULT_R_END } = row;
  const { cEnd = Math.max(MIN_PERTURBATION, (max - min) / STEPS_IN_RANGE) } = row;
  const refusal = (fault: string): UserError => new UserError(`${row.where}: ${name} ${fault}`);
  if (!(Number.isSafeInteger(min) && Number.isSafeInteger(max) && min < max)) {
    throw refusal(`needs whole numbers as its min and max, rising, not ${min} and ${max}`);
  }
  if (min < option.min || max > option.max) {
    throw refusal(`ranges from ${min} to ${max}, but the engine takes only ${option.min} to ${option.max}`);
  }
  if (!(start >= min && start <= max)) throw refusal(`starts at ${start}, outside its range of ${min} to ${max}`);
  if (!(cEnd > 0 && cEnd <= max - min)) throw refusal(`needs a c_end above 0 and within its range, not ${cEnd}`);
  if (!(rEnd > 0 && rEnd <= 1)) throw refusal(`needs an r_end above 0 and at most 1, not ${rEnd}`);
  return { name, start, min, max, cEnd, rEnd };
}
