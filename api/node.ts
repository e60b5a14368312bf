/** This module is what `import ... from 'rookery'` gives in Node. */
import type { OpenEngine, Review } from './types.ts';

export * from '../core/plugin/api.ts';

// Every plugin imports this module on its engine's thread, so the rest is loaded only on demand.
export const openEngine: OpenEngine = async (...args) => (await import('./open-in-node.ts')).openInNode(...args);

export const review: Review = async (...args) =>
  (await import('./review.ts')).reviewWith((await import('./open-in-node.ts')).openInNode, ...args);
