/** Reads the .nnue files of Stockfish 15 to 17.1, whose networks differ only in their width. */
import { UserError } from '../../../core/errors.ts';

const VERSION = 0x7af32f20;
/** The first layer's hash is this number XORed with twice its width. */
const HALF_KA_HASH = 0x7f234cb8;
const COMPRESSION_MARK = 'COMPRESSED_LEB128';
const MAX_WIDTH = 3072;

/** Each of 32 mirrored king squares has a feature for eleven kinds of piece on each square. The kings share a kind. */
export const FEATURES_PER_KING = 11 * 64;
const FEATURES = 32 * FEATURES_PER_KING;
/** The number of pieces selects one of this many PSQT columns and layer stacks. */
export const BUCKETS = 8;
export const SECOND_WIDTH = 16;
export const THIRD_WIDTH = 32;

export interface DenseLayer {
  biases: Int32Array;
  /** Each output has a row of weights. */
  weights: Int8Array;
}

export interface NnueFile {
  width: number;
  biases: Int16Array;
  /** Each feature has a row of `width` weights, and a row of `BUCKETS` PSQT values. */
  weights: Int16Array;
  psqt: Int32Array;
  stacks: [DenseLayer, DenseLayer, DenseLayer][];
}

/** Throws a `UserError` that says what is wrong with the file. */
export function readNnue(bytes: Buffer): NnueFile {
  const reader = new Reader(bytes);
  const [version, , descriptionBytes] = reader.numbers(new Int32Array(3));
  if (version !== VERSION) throw new UserError('it is not a network of Stockfish 15 to 17.1');
  reader.take(descriptionBytes >>> 0);
  const width = (reader.numbers(new Int32Array(1))[0] ^ HALF_KA_HASH) / 2;
  if (!(width > 0 && width <= MAX_WIDTH && width % 64 === 0)) {
    throw new UserError('its inputs are not those of Stockfish 15 to 17.1');
  }
  const layer = (inputs: number, outputs: number): DenseLayer => ({
    biases: reader.numbers(new Int32Array(outputs)),
    weights: reader.numbers(new Int8Array(outputs * inputs)),
  });
  const file: NnueFile = {
    width,
    biases: reader.numbers(new Int16Array(width)),
    weights: reader.numbers(new Int16Array(FEATURES * width)),
    psqt: reader.numbers(new Int32Array(FEATURES * BUCKETS)),
    stacks: Array.from({ length: BUCKETS }, () => {
      // Each stack begins with a hash of its layers' sizes.
      reader.take(4);
      return [layer(width, SECOND_WIDTH), layer(2 * SECOND_WIDTH, THIRD_WIDTH), layer(THIRD_WIDTH, 1)];
    }),
  };
  if (!reader.isAtEnd) throw new UserError('its layers are not those of Stockfish 15 to 17.1');
  return file;
}

class Reader {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  get isAtEnd(): boolean {
    return this.at === this.bytes.length;
  }

  take(length: number): Buffer {
    if (this.at + length > this.bytes.length) throw new UserError('it is cut short');
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Fills the array from little-endian numbers, or from a block of signed LEB128 where the file has one. */
  numbers<Numbers extends Int8Array | Int16Array | Int32Array>(into: Numbers): Numbers {
    if (this.bytes.toString('latin1', this.at, this.at + COMPRESSION_MARK.length) !== COMPRESSION_MARK) {
      new Uint8Array(into.buffer).set(this.take(into.byteLength));
      return into;
    }
    this.take(COMPRESSION_MARK.length);
    const block = this.take(this.take(4).readUInt32LE());
    let count = 0;
    let value = 0;
    let bits = 0;
    for (let at = 0; at < block.length; at++) {
      value |= (block[at] & 0x7f) << bits;
      bits += 7;
      if (block[at] >= 0x80) continue;
      into[count++] = bits < 32 ? (value << (32 - bits)) >> (32 - bits) : value;
      value = bits = 0;
    }
    if (count !== into.length) throw new UserError('it is damaged');
    return into;
  }
}
