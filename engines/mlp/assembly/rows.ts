// These are the SIMD loops over rows of 16-bit integers, which have one for each hidden unit. Each iteration handles 32.
import { activationOne, rowBytes } from './layout';

const CHUNK_BYTES: usize = 64;

/** Computes target = source + added - removed - captured. */
export function update(target: usize, source: usize, added: usize, removed: usize, captured: usize): void {
  for (let at: usize = 0; at < rowBytes; at += CHUNK_BYTES) {
    const t = target + at;
    const s = source + at;
    const a = added + at;
    const r = removed + at;
    const x = captured + at;
    v128.store(t, addSubSub(v128.load(s), v128.load(a), v128.load(r), v128.load(x)));
    v128.store(t, addSubSub(v128.load(s, 16), v128.load(a, 16), v128.load(r, 16), v128.load(x, 16)), 16);
    v128.store(t, addSubSub(v128.load(s, 32), v128.load(a, 32), v128.load(r, 32), v128.load(x, 32)), 32);
    v128.store(t, addSubSub(v128.load(s, 48), v128.load(a, 48), v128.load(r, 48), v128.load(x, 48)), 48);
  }
}

/**
 * Works as `update` does, and in the same pass sums clamp(target)^2 * weight, which is the SCReLU activation times the
 * output weights. Each of the four lanes fits in 32 bits, but their total may not.
 */
export function updateAndSum(
  target: usize,
  source: usize,
  added: usize,
  removed: usize,
  captured: usize,
  weights: usize,
): i64 {
  const zero = i16x8.splat(0);
  const one = i16x8.splat(i16(activationOne));
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < rowBytes; at += CHUNK_BYTES) {
    const t = target + at;
    const s = source + at;
    const a = added + at;
    const r = removed + at;
    const x = captured + at;
    const w = weights + at;
    const first = addSubSub(v128.load(s), v128.load(a), v128.load(r), v128.load(x));
    const second = addSubSub(v128.load(s, 16), v128.load(a, 16), v128.load(r, 16), v128.load(x, 16));
    const third = addSubSub(v128.load(s, 32), v128.load(a, 32), v128.load(r, 32), v128.load(x, 32));
    const fourth = addSubSub(v128.load(s, 48), v128.load(a, 48), v128.load(r, 48), v128.load(x, 48));
    v128.store(t, first);
    v128.store(t, second, 16);
    v128.store(t, third, 32);
    v128.store(t, fourth, 48);
    const front = i32x4.add(screluDot(first, v128.load(w), zero, one), screluDot(second, v128.load(w, 16), zero, one));
    const back = i32x4.add(
      screluDot(third, v128.load(w, 32), zero, one),
      screluDot(fourth, v128.load(w, 48), zero, one),
    );
    sums = i32x4.add(sums, i32x4.add(front, back));
  }
  const firstHalf = i64(i32x4.extract_lane(sums, 0)) + i64(i32x4.extract_lane(sums, 1));
  return firstHalf + i64(i32x4.extract_lane(sums, 2)) + i64(i32x4.extract_lane(sums, 3));
}

function addSubSub(value: v128, added: v128, removed: v128, captured: v128): v128 {
  return i16x8.sub(i16x8.add(value, added), i16x8.add(removed, captured));
}

/** The square would overflow 16 bits, so the weight is multiplied in first, and the dot product widens the result. */
function screluDot(value: v128, weight: v128, zero: v128, one: v128): v128 {
  const clipped = i16x8.min_s(i16x8.max_s(value, zero), one);
  return i32x4.dot_i16x8_s(i16x8.mul(clipped, weight), clipped);
}
