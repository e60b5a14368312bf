/** Settings of V8's optimising compiler that suit a search. */
import { setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

/** A search is many small functions, and the usual budgets leave most of them as calls. */
const INLINING_FLAGS = [
  '--max-inlined-bytecode-size=600',
  '--max-inlined-bytecode-size-small=200',
  '--max-inlined-bytecode-size-cumulative=6000',
  '--max-inlined-bytecode-size-absolute=30000',
  '--min-inlining-frequency=0.01',
  // Peeling would double each inlined loop.
  '--no-turbo-loop-peeling',
];

/** Node 20's V8 gives functions that have grown so large a poorer register allocator. Other versions refuse the flag. */
const ALLOCATOR_FLAGS = process.versions.v8.startsWith('11.3.')
  ? ['--no-turbo-use-mid-tier-regalloc-for-huge-functions']
  : [];

/** The flags are for the whole process, and must be set before a thread compiles its search. */
export function tuneCompiler(): void {
  if (isMainThread) setFlagsFromString([...INLINING_FLAGS, ...ALLOCATOR_FLAGS].join(' '));
}
