/** The package's types are built from this module, which says what both `node.ts` and `web.ts` export. */
import type { OpenEngine } from './types.ts';

export * from '../core/plugin/api.ts';
export type * from './options.ts';
export type * from './types.ts';

export declare const openEngine: OpenEngine;
