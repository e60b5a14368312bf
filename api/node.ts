/** This module is what `import ... from 'rookery'` gives in Node. */
import type { OpenEngine } from './types.ts';

export * from '../core/plugin/api.ts';

// Every plugin imports this module on its engine's thread, so the rest is loaded only on demand.
export const openEngine: OpenEngine = async (...args) => (await import('./open-in-node.ts')).openInNode(...args);
