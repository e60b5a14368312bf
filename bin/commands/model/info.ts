import { existsSync } from 'node:fs';
import type { SummaryRow } from '../../../arena/report/summary-rows.ts';
import { describeShape } from '../../../core/onnx/model-file.ts';
import type { TensorSpec } from '../../../core/onnx/reader.ts';
import { enginesFor, enginesThatPlay, shippedModel } from '../../../engines/model-fit.ts';
import { findEngine } from '../../../engines/registry.ts';
import { type ModelSummary, summariseModel } from '../../../runtime/node/model-summary.ts';
import { defineCommand } from '../../define-command.ts';
import { jsonFlag, optionFlag, textFlag } from '../../flags.ts';
import { printResult } from '../arena/print.ts';

/** Metadata is shortened, since a prompt template can run to pages. `--json` prints it whole. */
const MAX_VALUE_LENGTH = 100;

function summaryRows(file: string, summary: ModelSummary, engines: readonly string[]): SummaryRow[] {
  const tensorRows = (label: string, tensors: TensorSpec[]): SummaryRow[] =>
    tensors.map(({ name, type, shape }) => [label, `${name}: ${type} ${describeShape(shape)}`]);
  const shorten = (text: string): string =>
    text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}...` : text;
  return [
    ['file', file],
    ['size', `${summary.bytes.toLocaleString('en')} bytes`],
    ['parameters', summary.parameters.toLocaleString('en')],
    ...Object.entries(summary.metadata).map(([key, value]): SummaryRow => [key, shorten(value)]),
    ...tensorRows('input', summary.inputs),
    ...tensorRows('output', summary.outputs),
    ['played by', engines.join(', ') || 'no engine'],
  ];
}

export const infoCommand = defineCommand(
  'info <file>',
  'Describe an ONNX, Lc0 or GGUF model, and name the engines that play it',
  (parser) =>
    parser
      .positional('file', { type: 'string', demandOption: true, describe: "A file, or an engine's name for its own" })
      .options({ engine: textFlag('Try only this engine'), option: optionFlag, json: jsonFlag }),
  async ({ engine, option, json, ...args }) => {
    const file = existsSync(args.file) ? args.file : (shippedModel(args.file) ?? args.file);
    const summary = await summariseModel(file);
    const candidates = engine === undefined ? enginesFor(summary.format) : [findEngine(engine)];
    let engines: string[] = [];
    try {
      engines = (await enginesThatPlay(file, candidates, option)).map(({ name }) => name);
    } finally {
      // The description is printed even if every engine refuses the file, since the user then needs it most.
      printResult({ file, ...summary, engines }, summaryRows(file, summary, engines), json);
    }
  },
);
