/** The package's types are built from this module, which says what both `node.ts` and `web.ts` export. */
import type { OpenEngine, Review } from './types.ts';

export type * from '../arena/review/types.ts';
export * from '../core/plugin/api.ts';
export type * from './options.ts';
export type * from './types.ts';

export declare const openEngine: OpenEngine;
export declare const review: Review;
