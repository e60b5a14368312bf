/** Kernels are WebAssembly modules, compiled from the AssemblyScript in the `assembly` folders. */

const PAGE_BYTES = 65_536;

/** A browser without cross-origin isolation can make shared memory too, although it cannot send it to a thread. */
export function allocateKernelMemory(bytes: number): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
}

export function instantiateKernels<Kernels>(code: Uint8Array, imports?: WebAssembly.Imports): Kernels {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(code)), imports);
  return { ...exports } as unknown as Kernels;
}
