/** This module is what `import ... from 'rookery'` gives in a browser. */
import { openInBrowser } from './open-in-browser.ts';
import type { OpenEngine } from './types.ts';

export * from '../core/plugin/api.ts';

export const openEngine: OpenEngine = openInBrowser;
