import { sum } from '../../../arena/stats/elo.ts';
import { checkAreRkd, shuffleFiles } from '../../../training/loader/shuffle-files.ts';
import { countRecords } from '../../../training/loader/shuffled-records.ts';
import { defineCommand } from '../../define-command.ts';
import { forceFlag, jsonFlag, seedFlag } from '../../flags.ts';
import { withProgress } from '../../progress.ts';
import { inputsAndOutput, splitOffOutput } from './dataset-flags.ts';

export const shuffleCommand = defineCommand(
  'shuffle <files..>',
  'Mix .rkd files into one, from which mlp learns more',
  (parser) =>
    parser
      .positional('files', { ...inputsAndOutput, describe: 'One or more .rkd files, then the output' })
      .options({ seed: seedFlag, force: forceFlag, json: jsonFlag }),
  async ({ files, seed, force, json }) => {
    const [inputs, output] = splitOffOutput(files);
    await checkAreRkd(inputs, output);
    const positions = await withProgress('positions', sum(inputs.map(countRecords)), (progress) =>
      shuffleFiles({ inputs, output, seed, force, onProgress: (done) => progress.update(done) }),
    );
    console.log(json ? JSON.stringify({ output, positions }) : `${output}: ${positions} positions`);
  },
);
