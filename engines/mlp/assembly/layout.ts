// The host lays out the memory, which all threads share, and gives each thread's instance these addresses. They are
// described in ../kernels.ts.
export declare const activationOne: i32;
export declare const rowBytes: usize;
export declare const emptyRow: usize;
export declare const biasRow: usize;
export declare const featureRows: usize;
export declare const views: usize;
export declare const materialValues: usize;
export declare const outputs: usize;
export declare const frames: usize;
export declare const cacheFrames: usize;
