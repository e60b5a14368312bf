import { existsSync } from 'node:fs';
import type { Fact } from '../../../arena/facts.ts';
import { describeShape, loadModel } from '../../../core/model-file.ts';
import { type Port, readOnnx } from '../../../core/onnx-file.ts';
import { enginesThatPlay, onnxEngines } from '../../../engines/model-fit.ts';
import { findEngine } from '../../../engines/registry.ts';
import { nodeHost } from '../../../runtime/engine-host.ts';
import { assetPath } from '../../../runtime/paths.ts';
import { defineCommand } from '../../define-command.ts';
import { jsonFlag, optionFlag, textFlag } from '../../flags.ts';
import { printResult } from '../arena/print.ts';

interface ModelInfo {
  file: string;
  bytes: number;
  parameters: number;
  metadata: Record<string, string>;
  inputs: Port[];
  outputs: Port[];
  /** Those that play it. */
  engines: string[];
}

function describeOnnx(file: string, bytes: Uint8Array): ModelInfo {
  const { metadata, inputs, outputs, weights } = readOnnx(bytes);
  const parameters = weights.reduce((sum, { shape }) => sum + shape.reduce((size, side) => size * side, 1), 0);
  return {
    file,
    bytes: bytes.length,
    parameters,
    metadata: Object.fromEntries(metadata),
    inputs,
    outputs,
    engines: [],
  };
}

function factsOf({ file, bytes, parameters, metadata, inputs, outputs, engines }: ModelInfo): Fact[] {
  const portFacts = (label: string, ports: Port[]): Fact[] =>
    ports.map(({ name, type, shape }) => [label, `${name}: ${type} ${describeShape(shape)}`]);
  return [
    ['file', file],
    ['size', `${bytes.toLocaleString('en')} bytes`],
    ['parameters', parameters.toLocaleString('en')],
    ...Object.entries(metadata),
    ...portFacts('input', inputs),
    ...portFacts('output', outputs),
    ['played by', engines.join(', ') || 'no engine'],
  ];
}

export const infoCommand = defineCommand(
  'info <file>',
  'Describe an ONNX model, and name the engines that play it',
  (parser) =>
    parser
      .positional('file', { type: 'string', demandOption: true, describe: "A file, or an engine's name for its own" })
      .options({ engine: textFlag('Try only this engine'), option: optionFlag, json: jsonFlag }),
  async ({ file, engine, option, json }) => {
    const isEngineName = !existsSync(file) && onnxEngines().some(({ name }) => name === file);
    const path = isEngineName ? assetPath(`models/${file}.onnx`) : file;
    const candidates = engine === undefined ? onnxEngines() : [findEngine(engine)];
    const info = await loadModel(nodeHost(console.error), path, '', (bytes) => describeOnnx(path, bytes));
    try {
      info.engines = (await enginesThatPlay(path, candidates, option)).map(({ name }) => name);
    } finally {
      // Whoever has a file that is refused needs its description most.
      printResult(info, factsOf(info), json);
    }
  },
);
