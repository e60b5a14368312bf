/** assembly/kernels.ts compiles to this WebAssembly module. The pointer arguments are byte offsets in its memory. */
export interface NnueKernels {
  update(accumulator: number, added: number, removed: number, bytes: number): void;
  multiplyHalves(activations: number, accumulator: number, halfBytes: number): void;
  multiplySparse(sums: number, weights: number, inputs: number, bytes: number, scratch: number): void;
}

export const NNUE_KERNELS_ASSET = 'dist/nnue-kernels.wasm';
