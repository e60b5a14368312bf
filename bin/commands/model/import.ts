import { messageOf, quote, UserError } from '../../../core/errors.ts';
import { isGzip, isLc0File } from '../../../core/lc0/signatures.ts';
import { unpackToOnnx } from '../../../core/lc0/unpack.ts';
import { readOnnx } from '../../../core/onnx/reader.ts';
import { writeWholeFile } from '../../../runtime/os/output.ts';
import { refuseToReplace } from '../../../runtime/os/partial-file.ts';
import { readRegularFile } from '../../../runtime/os/regular-file.ts';
import { importChesslm } from '../../../training/recipes/chesslm.ts';
import { defineCommand } from '../../define-command.ts';
import { forceFlag, textFlag } from '../../flags.ts';

/** Gives `undefined` for a file of another kind. */
async function importLc0(path: string): Promise<Uint8Array | undefined> {
  try {
    const bytes = await readRegularFile(path);
    if (!isGzip(bytes) && !isLc0File(bytes)) return undefined;
    const model = await unpackToOnnx(bytes);
    readOnnx(model);
    return model;
  } catch (error) {
    throw new UserError(`cannot import ${quote(path, 400)}: ${messageOf(error)}`);
  }
}

export const importCommand = defineCommand(
  'import <file>',
  "Convert an Lc0 network, or chesslm's model.npz, to an ONNX model",
  (parser) =>
    parser.positional('file', { type: 'string', demandOption: true }).options({
      output: textFlag('The ONNX file to write; beside the input unless given'),
      force: forceFlag,
    }),
  async ({ file, output = `${file.replace(/\.npz$|(\.pb)?(\.gz)?$/i, '')}.onnx`, force }) => {
    const model = (await importLc0(file)) ?? (await importChesslm(file));
    refuseToReplace(output, force);
    writeWholeFile(output, model);
    console.log(output);
  },
);
