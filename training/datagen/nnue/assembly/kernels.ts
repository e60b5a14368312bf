// This file is AssemblyScript, compiled to WebAssembly with 128-bit SIMD. Every pointer is to 16-bit integers unless it
// is said otherwise, and the host lays out the memory. Each iteration of a loop handles 32 of them.

const CHUNK_BYTES: usize = 64;
const ACTIVATION_ONE: i16 = 127;

/** Computes accumulator += added - removed. */
export function update(accumulator: usize, added: usize, removed: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += CHUNK_BYTES) {
    const t = accumulator + at;
    const a = added + at;
    const r = removed + at;
    v128.store(t, i16x8.add(v128.load(t), i16x8.sub(v128.load(a), v128.load(r))));
    v128.store(t, i16x8.add(v128.load(t, 16), i16x8.sub(v128.load(a, 16), v128.load(r, 16))), 16);
    v128.store(t, i16x8.add(v128.load(t, 32), i16x8.sub(v128.load(a, 32), v128.load(r, 32))), 32);
    v128.store(t, i16x8.add(v128.load(t, 48), i16x8.sub(v128.load(a, 48), v128.load(r, 48))), 48);
  }
}

/** Clips an accumulator and multiplies its halves pairwise, which gives `halfBytes` of activations. */
export function multiplyHalves(activations: usize, accumulator: usize, halfBytes: usize): void {
  const zero = i16x8.splat(0);
  const one = i16x8.splat(ACTIVATION_ONE);
  for (let at: usize = 0; at < halfBytes; at += 16) {
    const first = i16x8.min_s(i16x8.max_s(v128.load(accumulator + at), zero), one);
    const second = i16x8.min_s(i16x8.max_s(v128.load(accumulator + halfBytes + at), zero), one);
    v128.store(activations + at, i16x8.shr_u(i16x8.mul(first, second), 7));
  }
}

/**
 * Writes the 32-bit sums of a layer with 16 outputs. Each pair of inputs has 32 weights, two for each output. Most pairs
 * are zero, so the others are first listed in `scratch`, without a branch.
 */
export function multiplySparse(sums: usize, weights: usize, inputs: usize, bytes: usize, scratch: usize): void {
  let end = scratch;
  for (let at: usize = 0; at < bytes; at += 4) {
    store<u16>(end, at);
    end += usize(load<u32>(inputs + at) !== 0) << 1;
  }
  let first = i32x4.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  for (let entry = scratch; entry < end; entry += 2) {
    const at = usize(load<u16>(entry));
    const pair = v128.load32_splat(inputs + at);
    const w = weights + (at << 4);
    first = i32x4.add(first, i32x4.dot_i16x8_s(pair, v128.load(w)));
    second = i32x4.add(second, i32x4.dot_i16x8_s(pair, v128.load(w, 16)));
    third = i32x4.add(third, i32x4.dot_i16x8_s(pair, v128.load(w, 32)));
    fourth = i32x4.add(fourth, i32x4.dot_i16x8_s(pair, v128.load(w, 48)));
  }
  v128.store(sums, first);
  v128.store(sums, second, 16);
  v128.store(sums, third, 32);
  v128.store(sums, fourth, 48);
}
