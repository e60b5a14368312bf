import { serveEngine } from '../runtime/engine-server.ts';
import { findEngine } from './registry.ts';

await serveEngine(findEngine);
