// Sliders use kindergarten bitboards, whose tables take 8 KB. Magic bitboards need fewer instructions, but their 800 KB
// would compete with the network and the histories for the CPU's cache.

export const FILE_A: u64 = 0x0101010101010101;
export const FILE_H: u64 = FILE_A << 7;
export const RANK_1: u64 = 0xff;

/** A square's masks fill one cache line. None includes the square itself. */
@unmanaged
class Masks {
  diagonal: u64;
  antidiagonal: u64;
  rank: u64;
  file: u64;
  knight: u64;
  king: u64;
  whitePawn: u64;
  blackPawn: u64;
}

const MASKS = memory.data(64 * 64, 64);
/** The index is a file and the six inner squares of a line. The attacks are repeated on every rank. */
const ACROSS_FILES = memory.data(8 * 64 * 8, 64);
/** The index is a rank and the six inner squares of the a-file. */
const ALONG_FILE_A = memory.data(8 * 64 * 8, 64);
const BETWEEN = memory.data(64 * 64 * 8, 64);
const RAYS = memory.data(64 * 64 * 8, 64);

// Multiplying by these gathers a line's six inner squares in the top bits.
const GATHER_FILES: u64 = FILE_A << 1;
const GATHER_RANKS: u64 = 0x0080402010080400;

export function bit(square: i32): u64 {
  return u64(1) << square;
}

export function has(squares: u64, square: i32): i32 {
  return i32(squares >> square) & 1;
}

export function lowest(squares: u64): i32 {
  return i32(ctz(squares));
}

export function hasSeveral(squares: u64): bool {
  return (squares & (squares - 1)) !== 0;
}

/** Shifts squares by one rank. None may be on the last rank, from which it would wrap around. */
export function forward(color: i32, squares: u64): u64 {
  return rotl(squares, u64(8 + 48 * color));
}

export function beside(squares: u64): u64 {
  return ((squares & ~FILE_A) >> 1) | ((squares & ~FILE_H) << 1);
}

function masksOf(square: i32): Masks {
  return changetype<Masks>(MASKS + (square << 6));
}

function entry(row: i32, column: i32): usize {
  return (row << 9) | (column << 3);
}

function acrossFiles(square: i32, line: u64, occupied: u64): u64 {
  return load<u64>(entry(square & 7, i32(((occupied & line) * GATHER_FILES) >> 58)), ACROSS_FILES) & line;
}

function ranksIndex(fileA: u64): i32 {
  return i32((fileA * GATHER_RANKS) >> 58);
}

export function bishopAttacks(square: i32, occupied: u64): u64 {
  const masks = masksOf(square);
  return acrossFiles(square, masks.diagonal, occupied) | acrossFiles(square, masks.antidiagonal, occupied);
}

export function rookAttacks(square: i32, occupied: u64): u64 {
  const file = square & 7;
  const onFileA = load<u64>(entry(square >> 3, ranksIndex((occupied >> file) & FILE_A)), ALONG_FILE_A);
  return acrossFiles(square, masksOf(square).rank, occupied) | (onFileA << file);
}

export function pawnAttacks(color: i32, square: i32): u64 {
  return load<u64>((square << 6) | (color << 3), MASKS + offsetof<Masks>('whitePawn'));
}

export function knightAttacks(square: i32): u64 {
  return masksOf(square).knight;
}

export function kingAttacks(square: i32): u64 {
  return masksOf(square).king;
}

/** Gives a bishop's attacks on an empty board. */
export function diagonalsFrom(square: i32): u64 {
  return masksOf(square).diagonal | masksOf(square).antidiagonal;
}

/** Gives a rook's attacks on an empty board. */
export function straightsFrom(square: i32): u64 {
  return masksOf(square).rank | masksOf(square).file;
}

/** Gives the squares strictly between two squares. There are none unless the two share a rank, file or diagonal. */
export function between(a: i32, b: i32): u64 {
  return load<u64>(entry(a, b), BETWEEN);
}

/** Gives the whole ray from `origin` past `through`. A piece pinned to a king on `origin` must stay on this ray. */
export function rayThrough(origin: i32, through: i32): u64 {
  return load<u64>(entry(origin, through), RAYS);
}

/** Steps from a square up to the first of `occupied`, or to the edge of the board. */
function ray(square: i32, files: i32, ranks: i32, occupied: u64): u64 {
  let squares: u64 = 0;
  for (
    let file = (square & 7) + files, rank = (square >> 3) + ranks;
    u32(file | rank) < 8;
    file += files, rank += ranks
  ) {
    squares |= bit(8 * rank + file);
    if (squares & occupied) break;
  }
  return squares;
}

function bothWays(square: i32, files: i32, ranks: i32, occupied: u64): u64 {
  return ray(square, files, ranks, occupied) | ray(square, -files, -ranks, occupied);
}

function fillSquare(square: i32): void {
  const full = ~u64(0);
  const masks = masksOf(square);
  masks.diagonal = bothWays(square, 1, 1, 0);
  masks.antidiagonal = bothWays(square, -1, 1, 0);
  masks.rank = bothWays(square, 1, 0, 0);
  masks.file = bothWays(square, 0, 1, 0);
  masks.whitePawn = beside(bit(square) << 8);
  masks.blackPawn = beside(bit(square) >> 8);
  for (let files = -2; files <= 2; files++) {
    for (let ranks = -2; ranks <= 2; ranks++) {
      const reach = files * files + ranks * ranks;
      if (reach === 5) masks.knight |= ray(square, files, ranks, full);
      if (reach === 0 || reach > 2) continue;
      masks.king |= ray(square, files, ranks, full);
      const whole = ray(square, files, ranks, 0);
      for (let left = whole; left; left &= left - 1) {
        const target = lowest(left);
        store<u64>(entry(square, target), ray(square, files, ranks, bit(target)) ^ bit(target), BETWEEN);
        store<u64>(entry(square, target), whole, RAYS);
      }
    }
  }
}

for (let square = 0; square < 64; square++) fillSquare(square);
for (let origin = 0; origin < 8; origin++) {
  for (let inner = 0; inner < 64; inner++) {
    store<u64>(entry(origin, inner), bothWays(origin, 1, 0, inner << 1) * FILE_A, ACROSS_FILES);
    let fileA: u64 = 0;
    for (let rank = 1; rank < 7; rank++) fileA |= u64((inner >> (rank - 1)) & 1) << (8 * rank);
    store<u64>(entry(origin, ranksIndex(fileA)), bothWays(8 * origin, 0, 1, fileA), ALONG_FILE_A);
  }
}
