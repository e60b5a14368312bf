import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { refuseToReplace } from '../../../runtime/partial-file.ts';
import { importChesslm } from '../../../training/chesslm.ts';
import { defineCommand } from '../../define-command.ts';
import { forceFlag, textFlag } from '../../flags.ts';

export const importCommand = defineCommand(
  'import <file>',
  "Convert chesslm's model.npz to an ONNX model for the mlp engine",
  (parser) =>
    parser.positional('file', { type: 'string', demandOption: true }).options({
      output: textFlag('The ONNX file to write; beside the input unless given'),
      force: forceFlag,
    }),
  async ({ file, output = `${file.replace(/\.npz$/i, '')}.onnx`, force }) => {
    const model = await importChesslm(file);
    refuseToReplace(output, force);
    await mkdir(dirname(output), { recursive: true });
    await writeFile(`${output}.new`, model);
    await rename(`${output}.new`, output);
    console.log(output);
  },
);
