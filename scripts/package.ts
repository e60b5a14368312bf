/** Writes executables for this platform to release/, and plays a move with each: Rookery's own, or one of the user's. */
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import yargs from 'yargs';
import { reportedError } from '../arena/player.ts';
import { optionFlag, textFlag } from '../bin/flags.ts';
import { NEW_GAME, replay } from '../core/chess/game.ts';
import { isUserError, messageOf, UserError } from '../core/errors.ts';
import manifest from '../package.json' with { type: 'json' };
import { UciClient } from '../protocol/client.ts';
import { assetPath } from '../runtime/paths.ts';
import type { PayloadIndex } from './launcher.ts';
import { CUSTOM_ENTRY, prepareCustom } from './package-custom.ts';
import { type Files, shippedFiles, writePayload } from './payload.ts';

// pkg's command line insists on downloading a Node. This module of it takes the local one, hence the exact pin.
const { default: makeExecutable } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js') as {
  default(entry: string, options: object): Promise<void>;
};

const PLATFORM = { darwin: 'macos', win32: 'win' }[process.platform as string] ?? process.platform;
const RELEASE = assetPath('release');
const TRIAL_LIMITS = { depth: 2, moveTimeMs: 10_000 };

/** pkg swallows a failed injection and leaves a plain copy of Node, so only a real move shows success. */
async function checkPlays(file: string): Promise<string> {
  const engine = await UciClient.start({ file, args: [] });
  try {
    const failure = reportedError(engine);
    const { move } = failure ? { move: undefined } : await engine.search(NEW_GAME, TRIAL_LIMITS);
    const fault = failure ?? reportedError(engine);
    if (!move || fault) throw new UserError(`the executable does not play: ${fault ?? engine.messages.join('; ')}`);
    replay({ ...NEW_GAME, moves: [move] });
    return `${engine.name} played ${move}`;
  } finally {
    await engine.close();
  }
}

/** `entries` gives each executable's name, and the script among the files that it starts. */
async function writeExecutables(entries: readonly [name: string, script: string][], files: Files): Promise<void> {
  mkdirSync(RELEASE, { recursive: true });
  const work = mkdtempSync(join(RELEASE, '.work-'));
  // pkg runs `npx postject` in the temporary folder, which finds our copy only from inside the project.
  Object.assign(process.env, { TMPDIR: work, TEMP: work, ROOKERY_CACHE: join(work, '.cache') });
  try {
    const launcher = join(work, '.launcher.cjs');
    await build({ entryPoints: [assetPath('scripts/launcher.ts')], outfile: launcher, bundle: true, platform: 'node' });
    const assets = { payload: join(work, '.payload'), index: join(work, '.index') };
    const contents = writePayload(assets.payload, files);
    for (const [command, entry] of entries) {
      const name = PLATFORM === 'win' ? `${command}.exe` : command;
      const output = join(work, name);
      writeFileSync(assets.index, JSON.stringify({ ...contents, entry } satisfies PayloadIndex));
      await makeExecutable(launcher, {
        useLocalNode: true,
        signature: true,
        seaConfig: { assets },
        targets: [{ nodeRange: `node${process.versions.node}`, platform: PLATFORM, arch: process.arch, output }],
      });
      const proof = await checkPlays(output);
      renameSync(output, join(RELEASE, name));
      console.log(`release/${name}: ${proof}`);
    }
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const args = yargs(process.argv.slice(2))
    .scriptName('npm run package --')
    .version(false)
    .options({
      only: { ...optionFlag, choices: Object.keys(manifest.bin), describe: 'Make only this one; may be repeated' },
      plugin: { ...textFlag('Make an executable of this plugin'), conflicts: 'model' },
      model: textFlag('Make an executable of this ONNX file'),
      engine: textFlag('The engine that is to play the evaluator or the model'),
      name: textFlag("The executable's name; the plugin's or the file's unless given"),
      option: { ...optionFlag, describe: "Fix one of the engine's options, as Name=Value; may be repeated" },
      asset: { ...optionFlag, describe: 'A file to put beside the plugin; may be repeated' },
    })
    .strict()
    .fail((message) => {
      throw new UserError(message.replace(/\s*\n\s*/g, ' '));
    })
    .parseSync();

  if (args.plugin === undefined && args.model === undefined) {
    if (args.engine || args.name || args.option.length + args.asset.length > 0) {
      throw new UserError('--engine, --name, --option and --asset need --plugin or --model');
    }
    const entries = Object.entries(manifest.bin).filter(([name]) => args.only.length === 0 || args.only.includes(name));
    return writeExecutables(entries, shippedFiles({ withUnbundled: true }));
  }
  // npm runs a script in the project's root, and tells where the user was.
  const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
  const { name, files } = await prepareCustom({
    ...args,
    plugin: args.plugin && fromUser(args.plugin),
    model: args.model && fromUser(args.model),
    asset: args.asset.map(fromUser),
  });
  return writeExecutables([[name, CUSTOM_ENTRY]], new Map([...shippedFiles({ withUnbundled: false }), ...files]));
}

await main().catch((error) => {
  if (!isUserError(error) && !error?.syscall) throw error;
  console.error(`rookery: ${messageOf(error)}`);
  process.exitCode = 1;
});
