// An engine that fails as its Fault option says, behind the real UCI loop. The file is both the program and its worker.
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { serveUci } from '../../../protocol/server/stdio.ts';
import { nodeThreadSide } from '../../../runtime/node/thread-side.ts';
import { serveEngine } from '../../../runtime/thread/worker-main.ts';

const report = (context, ...pv) => context.report({ pv, score: { cp: 7 }, depth: 1, nodes: 1 });

let previousContext;

const FAULTS = {
  none: () => ({ move: 'd2d4' }),
  throw: () => {
    throw new Error('out of\nbestmove a1a1');
  },
  hang: () => {
    for (;;);
  },
  exit: () => process.exit(3),
  illegal: () => ({ move: 'e2e5' }),
  nothing: () => undefined,
  print: () => {
    console.log('bestmove a1a1');
    return { move: 'h2h3' };
  },
  late: (context) => {
    // The previous search reports once more, in the middle of this one.
    if (previousContext) report(previousContext, 'a2a3');
    previousContext = context;
    return { move: 'h2h3' };
  },
  veto: () => ({ move: 'g2g3', ponder: 'g2g4' }),
};

const engine = {
  name: 'faulty',
  description: '',
  searches: false,
  options: [{ name: 'Fault', description: '', type: 'combo', default: 'none', choices: Object.keys(FAULTS) }],
  create: async () => ({
    think({ options }, context) {
      report(context, 'h2h3', 'e7e5', 'a1a8');
      return FAULTS[options.Fault ?? 'none'](context);
    },
  }),
};

if (isMainThread) serveUci({ engine, options: {}, workerEntry: fileURLToPath(import.meta.url) });
else serveEngine(() => engine, nodeThreadSide());
