import { nodeThreadSide } from '../runtime/node/thread-side.ts';
import { serveEngine } from '../runtime/thread/worker-main.ts';
import { findEngine } from './registry.ts';

serveEngine(findEngine, nodeThreadSide());
