import type { Fact } from '../../../arena/facts.ts';
import { type Check, checkEngine, checkGpu, checkStockfish } from '../../../arena/setup/doctor.ts';
import { parseAssignments } from '../../../core/options.ts';
import { allOptions } from '../../../core/standard-options.ts';
import { ENGINES, findEngine } from '../../../engines/registry.ts';
import { defineCommand } from '../../define-command.ts';
import { jsonFlag, optionFlag, textFlag } from '../../flags.ts';
import { venueFlags, venueOf } from '../../workplace-flags.ts';
import { printResult } from './print.ts';

function describeCheck({ name, status, detail, remedy }: Check): Fact[] {
  const finding: Fact = [status, `${name}: ${detail}`];
  return remedy ? [finding, ['', `To mend it: ${remedy}.`]] : [finding];
}

export const doctorCommand = defineCommand(
  'doctor',
  'Check the engines, their models, Stockfish and the GPU',
  (parser) =>
    parser.options({
      engine: textFlag('One engine; all unless given'),
      option: optionFlag,
      ...venueFlags,
      json: jsonFlag,
    }),
  async (args) => {
    const engines = args.engine === undefined ? ENGINES : [findEngine(args.engine)];
    const venue = venueOf(args);
    const checks: Check[] = [];
    for (const engine of engines) {
      checks.push(await checkEngine(engine, parseAssignments(allOptions(engine), args.option), venue));
    }
    checks.push(await checkStockfish(venue), await checkGpu());
    const ok = checks.every(({ status }) => status !== 'failed');
    printResult({ ok, checks }, checks.flatMap(describeCheck), args.json);
    if (!ok) process.exitCode = 1;
  },
);
