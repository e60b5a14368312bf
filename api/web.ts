/** This module is what `import ... from 'rookery'` gives in a browser. */
import { openInBrowser } from './open-in-browser.ts';
import { reviewWith } from './review.ts';
import type { OpenEngine, Review } from './types.ts';

export * from '../core/plugin/api.ts';

export const openEngine: OpenEngine = openInBrowser;

export const review: Review = (...args) => reviewWith(openInBrowser, ...args);
