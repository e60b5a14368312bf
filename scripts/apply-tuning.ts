/** Writes the values of a tune into the search's `tunable` declarations: `npm run apply-tuning -- FILE`. */
import { resolve } from 'node:path';
import { readSpsaInput } from '../arena/tune/spsa-input.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { assetPath } from '../runtime/os/paths.ts';
import { writeTunables } from './build/tunables.ts';

try {
  const files = process.argv.slice(2);
  if (files.length !== 1) throw new UserError("give one file: the output of `rookery tune`, or of OpenBench's SPSA");
  // npm runs a script in the project's root, and passes the user's working directory in `INIT_CWD`.
  const rows = await readSpsaInput(resolve(process.env.INIT_CWD ?? '.', files[0]));
  console.log(writeTunables(assetPath('core'), rows).join('\n') || 'no value has changed');
} catch (error) {
  console.error(`rookery: ${messageOf(error)}`);
  process.exitCode = 1;
}
