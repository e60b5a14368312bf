import { type Model, openModel } from '../../core/adapter/layout.ts';
import type { EngineHost } from '../../core/engine.ts';
import { unpackToOnnx } from '../../core/lc0/unpack.ts';
import { loadModel } from '../../core/onnx/model-file.ts';
import { readOnnx } from '../../core/onnx/reader.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { BATCH_SIZE, MODEL } from './options.ts';

const SHIPPED_MODEL = 'models/convnet.onnx';

export function loadConvnet(options: OptionValues, host: EngineHost): Promise<Model> {
  return loadModel(host, optionValue(options, MODEL), SHIPPED_MODEL, async (packed) => {
    const bytes = await unpackToOnnx(packed);
    return openModel(bytes, readOnnx(bytes), { ...options, BatchSize: optionValue(options, BATCH_SIZE) }, host);
  });
}
