import { isUserError } from '../core/errors.ts';
import { addPackagedEngine, type PackagedEngine } from '../engines/custom-engines.ts';
import { ENGINES, FIRST_OPPONENT, findEngine } from '../engines/registry.ts';
import { serveUci } from '../protocol/server/stdio.ts';
import { guardStdout, isStdoutFailure } from '../runtime/os/output.ts';
import { takeOverProcess } from '../runtime/os/process-owner.ts';
import { applyPlugins } from './plugin-flag.ts';

/** Node's message for a missing or unreadable file, or a full disk, already names the cause and the path. */
function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** `first` is the default engine of all commands. It is the only difference between `rookery-mlp` and `rookery`. */
export async function main(first?: string | PackagedEngine): Promise<void> {
  takeOverProcess();
  guardStdout();
  try {
    if (typeof first === 'object') addPackagedEngine(first);
    const own = typeof first === 'object' ? first.name : first;
    const { args, engine } = await applyPlugins(process.argv.slice(2), own ?? ENGINES[0].name);
    const opponent = own === undefined && engine === ENGINES[0].name ? FIRST_OPPONENT : engine;
    // A GUI is waiting for `uciok`, so the command-line parser is not loaded for `rookery` or `rookery uci [engine]`.
    const [command = 'uci', name = engine, ...rest] = args;
    const isPlainUci = command === 'uci' && rest.length === 0 && ENGINES.some((known) => known.name === name);
    if (isPlainUci) serveUci({ engine: findEngine(name), options: {} });
    else await (await import('./cli.ts')).runCli(args, engine, opponent);
  } catch (error) {
    if (isStdoutFailure(error)) return;
    if (!isUserError(error) && !isSystemError(error)) throw error;
    console.error(`rookery: ${error.message}`);
    process.exitCode = 1;
  }
}
