/** Writes standalone executables of Rookery's engines, or of a user's plugin or model, and plays a move with each. */
import { resolve } from 'node:path';
import { isSea } from 'node:sea';
import { UserError } from '../core/errors.ts';
import manifest from '../package.json' with { type: 'json' };
import { CUSTOM_ENTRY, type CustomRequest, prepareCustom } from './custom.ts';
import { writeExecutables } from './executables.ts';
import { type Files, shippedFiles } from './payload.ts';
import { baseNode, THIS_PLATFORM, WINDOWS_X64 } from './target.ts';

export interface PackageRequest extends CustomRequest {
  /** Without a plugin or a model, only these executables are made, or all if none is named. */
  only: string[];
  target?: 'win-x64';
  node?: string;
  cuda: boolean;
  folder?: string;
}

/** `npm run package` runs in the checkout's root, and passes the user's working directory in `INIT_CWD`. */
function fromUser(path: string): string {
  const { npm_package_name: project, INIT_CWD: folder = '.' } = process.env;
  return resolve(project === manifest.name && process.env.npm_lifecycle_event === 'package' ? folder : '.', path);
}

export async function makeExecutables(args: PackageRequest): Promise<void> {
  if (isSea()) throw new UserError('an executable cannot make others: install Rookery with npm, and use its rookery');
  const target = args.target ? WINDOWS_X64 : THIS_PLATFORM;
  const write = (entries: [string, string][], withLlama: boolean, own: Files = new Map()): Promise<void> =>
    writeExecutables({
      entries,
      files: new Map([...shippedFiles({ target, withLlama, withCuda: args.cuda }), ...own]),
      target,
      node: args.node ? fromUser(args.node) : baseNode(target),
      folder: args.folder ? fromUser(args.folder) : resolve('release'),
    });
  if (args.plugin === undefined && args.model === undefined) {
    if (args.engine || args.name || args.option.length + args.asset.length > 0) {
      throw new UserError('--engine, --name, --option and --asset need --plugin or --model');
    }
    const entries = Object.entries(manifest.bin).filter(([name]) => args.only.length === 0 || args.only.includes(name));
    return write(entries, true);
  }
  const { name, files } = await prepareCustom({
    ...args,
    plugin: args.plugin && fromUser(args.plugin),
    model: args.model && fromUser(args.model),
    asset: args.asset.map(fromUser),
  });
  return write([[name, CUSTOM_ENTRY]], false, files);
}
