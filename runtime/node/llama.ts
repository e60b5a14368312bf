/**
 * Loads Rookery's copy of node-llama-cpp. As a dependency it would bring 650 MB of builds for GPUs, so the build bundles
 * its JavaScript, and the package depends only on the builds for CPUs.
 */
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { assetPath } from '../os/paths.ts';

export const LLAMA_FOLDER = 'dist/llama';
export const LLAMA_ENTRY = `${LLAMA_FOLDER}/dist/index.js`;
/** The JavaScript loads only the builds of its own version. */
export const LLAMA_VERSION = manifest.devDependencies['node-llama-cpp'];

/** The copy has only these exports. */
export const LLAMA_EXPORTS = ['getLlama', 'LlamaGrammarEvaluationState', 'LlamaLogLevel', 'readGgufFileInfo'] as const;
export type LlamaLibrary = Pick<typeof import('node-llama-cpp'), (typeof LLAMA_EXPORTS)[number]>;

export function importLlama(): Promise<LlamaLibrary> {
  return import(pathToFileURL(assetPath(LLAMA_ENTRY)).href);
}

/** Names the package of llama.cpp's build. The only build for Apple Silicon is the one for Metal. */
export function llamaPackage(os: string, cpu: string, gpu = os === 'darwin' && cpu === 'arm64' ? 'metal' : ''): string {
  return `@node-llama-cpp/${[{ darwin: 'mac', win32: 'win' }[os] ?? os, cpu, gpu].filter(Boolean).join('-')}`;
}

export function llamaBuildHint(gpu?: string): string {
  return `Its build comes with: npm install ${llamaPackage(process.platform, process.arch, gpu)}@${LLAMA_VERSION}`;
}
