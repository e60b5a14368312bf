/** Settings of V8's optimising compiler that suit a search. */
import { setFlagsFromString } from 'node:v8';

/** A search is many small functions, and the usual budgets leave most of them as calls. Inlining larger ones too is slower. */
const INLINING_FLAGS = [
  '--max-inlined-bytecode-size=120',
  '--max-inlined-bytecode-size-small=120',
  '--max-inlined-bytecode-size-cumulative=6000',
  '--max-inlined-bytecode-size-absolute=30000',
  '--min-inlining-frequency=0.01',
  // Peeling would double each inlined loop.
  '--no-turbo-loop-peeling',
];

/** Later versions of V8 refuse the flags that are kept for this one. */
const IS_NODE_20 = process.versions.v8.startsWith('11.3.');

/** Functions that have grown so large would get a poorer register allocator. */
const ALLOCATOR_FLAGS = IS_NODE_20 ? ['--no-turbo-use-mid-tier-regalloc-for-huge-functions'] : [];

/** V8's own figure for the bytes of bytecode that a function runs between two looks at whether to optimise it. */
const USUAL_BUDGET = 66 * 1024;
/**
 * With all that inlining, code that runs only a few times a move costs seconds to optimise, and it would all come due
 * in the first game, where on a busy machine it stalls the moves. A larger budget spreads it out.
 */
const PLAYING_BUDGET = 16 * USUAL_BUDGET;

const loads = new Set<object>();

function setBudget(bytes: number): void {
  if (IS_NODE_20) setFlagsFromString(`--interrupt-budget=${bytes}`);
}

/**
 * Call on an engine's thread, before the engine loads. The flags are for the whole process. Setting them before the
 * thread starts would slow its start, since V8 accepts Node's precompiled modules only under the flags they were made with.
 */
export function raiseInliningBudgets(): void {
  setFlagsFromString([...INLINING_FLAGS, ...ALLOCATOR_FLAGS].join(' '));
}

/** Call before an engine's thread starts. V8 optimises eagerly until the function returned is called, once it is warm. */
export function optimiseEagerly(): () => void {
  const load = {};
  setBudget(USUAL_BUDGET);
  loads.add(load);
  return () => {
    if (loads.delete(load) && loads.size === 0) setBudget(PLAYING_BUDGET);
  };
}
