/** Adapts an encoder plugin to the encodings that a network's adapter uses. */
import { historyKey } from '../chess/history.ts';
import { makeUci } from '../chess/uci-move.ts';
import type { InputEncoding } from '../encoding/inputs.ts';
import type { MoveEncoding } from '../encoding/move-index.ts';
import type { EngineHost } from '../engine.ts';
import { quote, UserError } from '../errors.ts';
import { describeShape } from '../onnx/model-file.ts';
import type { TensorSpec } from '../onnx/reader.ts';
import type { OptionValues } from '../options.ts';
import { cannotLoad, describeThrown, isEncoder, loadPlugin, valuesFor } from './plugin.ts';
import { viewOf } from './position-view.ts';

export interface PluginEncoder {
  encodingFor(input: TensorSpec): InputEncoding;
  /** This is absent if the plugin numbers no moves. `size` is that of the policy output. */
  moveEncodingFor?(size: number): MoveEncoding;
}

export async function loadPluginEncoder(host: EngineHost, path: string, options: OptionValues): Promise<PluginEncoder> {
  const plugin = await loadPlugin(host, path);
  if (!isEncoder(plugin)) throw cannotLoad(path, 'it is no encoder, since it has no encode function');
  const { name } = plugin;
  const values = valuesFor(plugin, options);
  const guarded = <Result>(call: () => Result): Result => {
    try {
      return call();
    } catch (thrown) {
      throw new UserError(`the plugin ${quote(name)} threw ${quote(describeThrown(thrown), 300)}`);
    }
  };

  const encodingFor = (input: TensorSpec): InputEncoding => {
    const shape = input.shape?.slice(1).filter((length) => typeof length === 'number') ?? [];
    if (shape.length === 0 || shape.length + 1 !== input.shape?.length) {
      throw new UserError(`its input has shape ${describeShape(input.shape)}, and an encoder needs a fixed one`);
    }
    const size = shape.reduce((product, length) => product * length);
    const encode: InputEncoding['encode'] = (position, into, at) =>
      guarded(() => plugin.encode(viewOf(position), into.subarray(at, at + size).fill(0), values));
    // The plugin may read the counters and the history.
    return { name, shape, size, counter: historyKey, encode };
  };

  const moveEncodingFor = (size: number): MoveEncoding => ({
    name,
    size,
    indexOf(position, move) {
      const text = makeUci(move, position.chess960);
      const index = guarded(() => plugin.moveIndex?.(viewOf(position), text, values));
      if (typeof index === 'number' && Number.isInteger(index) && index >= 0 && index < size) return index;
      throw new UserError(`the plugin ${quote(name)} gave ${text} an index that is not from 0 to ${size - 1}`);
    },
  });
  return { encodingFor, moveEncodingFor: plugin.moveIndex && moveEncodingFor };
}
