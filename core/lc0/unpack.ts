import { UserError } from '../errors.ts';
import { isGzip, isLc0File } from './signatures.ts';
import { towerToOnnx } from './to-onnx.ts';
import { readLc0File } from './weights-file.ts';

/** Protobuf, and so ONNX, allows no larger message. */
const MAX_BYTES = 2 ** 31;

/** Takes a model file that may be compressed, and may be in Lc0's format. Throws a `UserError`. */
export async function unpackToOnnx(file: Uint8Array): Promise<Uint8Array> {
  const bytes = isGzip(file) ? await gunzip(file) : file;
  if (isLc0File(bytes)) {
    const network = readLc0File(bytes);
    return network instanceof Uint8Array ? network : towerToOnnx(network);
  }
  if (/^[12]\r?\n-?\d/.test(String.fromCharCode(...bytes.subarray(0, 5)))) {
    throw new UserError("it is an Lc0 network in the text format of 2018, and Rookery reads only Lc0's .pb format");
  }
  return bytes;
}

async function gunzip(file: Uint8Array): Promise<Uint8Array> {
  let length = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      length += chunk.length;
      if (length < MAX_BYTES) output.enqueue(chunk);
      else output.error();
    },
  });
  const stream = new Blob([file as Uint8Array<ArrayBuffer>]).stream().pipeThrough(new DecompressionStream('gzip'));
  try {
    return new Uint8Array(await new Response(stream.pipeThrough(limiter)).arrayBuffer());
  } catch {
    throw new UserError(
      length < MAX_BYTES ? 'its compressed data is damaged or cut short' : 'it unpacks to over 2 GiB',
    );
  }
}
