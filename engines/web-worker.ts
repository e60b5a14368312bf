import { serveEngine } from '../runtime/thread/worker-main.ts';
import { webThreadSide } from '../runtime/web/thread-side.ts';
import { findEngine } from './registry.ts';

void webThreadSide().then((side) => serveEngine(findEngine, side));
