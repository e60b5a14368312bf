/** Applies the MurmurHash3 finaliser, so that close inputs give unrelated outputs. The result is unsigned. */
export function mix32(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

const GOLDEN_RATIO_STEP = 0x9e3779b9;

/** Generates the same numbers from a seed on every platform. The numbers are not fit for secrets. */
export class Random {
  private state = 0;

  /** Each combination of seeds, such as (run, game), gives a separate stream. */
  constructor(...seeds: number[]) {
    for (const seed of seeds) this.state = mix32(this.state + GOLDEN_RATIO_STEP + seed) | 0;
  }

  uint32(): number {
    this.state = (this.state + GOLDEN_RATIO_STEP) | 0;
    return mix32(this.state);
  }

  /** Returns a number in [0, 1). */
  fraction(): number {
    return this.uint32() / 2 ** 32;
  }

  /** Draws from the standard normal distribution, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
  }

  /** Returns an integer in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)];
  }

  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }
}
