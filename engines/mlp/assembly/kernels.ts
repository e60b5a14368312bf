// AssemblyScript, compiled to WebAssembly with 128-bit SIMD. Every pointer is to a row of `bytes / 2` 16-bit integers.
// The host lays out the memory, so this module keeps no data of its own. Each loop takes 32 units a turn.

const TURN_BYTES: usize = 64;
const ACTIVATION_ONE: i16 = 255;

/** target += added */
export function addRow(target: usize, added: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(target + at, i16x8.add(v128.load(target + at), v128.load(added + at)));
  }
}

/** target = source + added - removed */
export function applyQuiet(target: usize, source: usize, added: usize, removed: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += TURN_BYTES) {
    const t = target + at;
    const s = source + at;
    const a = added + at;
    const r = removed + at;
    v128.store(t, shifted(v128.load(s), v128.load(a), v128.load(r)));
    v128.store(t, shifted(v128.load(s, 16), v128.load(a, 16), v128.load(r, 16)), 16);
    v128.store(t, shifted(v128.load(s, 32), v128.load(a, 32), v128.load(r, 32)), 32);
    v128.store(t, shifted(v128.load(s, 48), v128.load(a, 48), v128.load(r, 48)), 48);
  }
}

/** target = source + added - removed - taken */
export function applyCapture(
  target: usize,
  source: usize,
  added: usize,
  removed: usize,
  taken: usize,
  bytes: usize,
): void {
  for (let at: usize = 0; at < bytes; at += TURN_BYTES) {
    const t = target + at;
    const s = source + at;
    const a = added + at;
    const r = removed + at;
    const x = taken + at;
    v128.store(t, shifted(v128.load(s), v128.load(a), i16x8.add(v128.load(r), v128.load(x))));
    v128.store(t, shifted(v128.load(s, 16), v128.load(a, 16), i16x8.add(v128.load(r, 16), v128.load(x, 16))), 16);
    v128.store(t, shifted(v128.load(s, 32), v128.load(a, 32), i16x8.add(v128.load(r, 32), v128.load(x, 32))), 32);
    v128.store(t, shifted(v128.load(s, 48), v128.load(a, 48), i16x8.add(v128.load(r, 48), v128.load(x, 48))), 48);
  }
}

function shifted(value: v128, added: v128, removed: v128): v128 {
  return i16x8.sub(i16x8.add(value, added), removed);
}

/** The sum of clamp(accumulator)^2 * weight. Each of four lanes fits 32 bits, but their total may not. */
export function outputSum(accumulator: usize, weights: usize, bytes: usize): f64 {
  const zero = i16x8.splat(0);
  const one = i16x8.splat(ACTIVATION_ONE);
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += TURN_BYTES) {
    const a = accumulator + at;
    const w = weights + at;
    const first = i32x4.add(
      weighted(v128.load(a), v128.load(w), zero, one),
      weighted(v128.load(a, 16), v128.load(w, 16), zero, one),
    );
    const second = i32x4.add(
      weighted(v128.load(a, 32), v128.load(w, 32), zero, one),
      weighted(v128.load(a, 48), v128.load(w, 48), zero, one),
    );
    sums = i32x4.add(sums, i32x4.add(first, second));
  }
  const firstHalf = i64(i32x4.extract_lane(sums, 0)) + i64(i32x4.extract_lane(sums, 1));
  return f64(firstHalf + i64(i32x4.extract_lane(sums, 2)) + i64(i32x4.extract_lane(sums, 3)));
}

/** The square would overflow 16 bits, so the weight goes in first and the dot product widens the rest. */
function weighted(value: v128, weight: v128, zero: v128, one: v128): v128 {
  const clipped = i16x8.min_s(i16x8.max_s(value, zero), one);
  return i32x4.dot_i16x8_s(i16x8.mul(clipped, weight), clipped);
}
