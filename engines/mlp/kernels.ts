/** assembly/kernels.ts compiles to this WebAssembly module. The pointer arguments are byte offsets in its memory. */
export interface Kernels {
  update(target: number, source: number, added: number, removed: number, captured: number, bytes: number): void;
  updateAndSum(
    target: number,
    source: number,
    added: number,
    removed: number,
    captured: number,
    weights: number,
    bytes: number,
  ): number;
}

export const KERNELS_ASSET = 'dist/mlp-kernels.wasm';
