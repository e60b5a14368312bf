import { isUserError } from '../core/errors.ts';
import { ENGINES, findEngine } from '../engines/registry.ts';
import { serveUci } from '../protocol/stdio.ts';

/** Node's own words for a file that is missing, unreadable or on a full disk already name the cause and the path. */
function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** `engine` is the one that commands use unless told otherwise: `rookery-mlp` differs from `rookery` in that alone. */
export async function main(engine: string = ENGINES[0].name): Promise<void> {
  const args = process.argv.slice(2);
  try {
    // A GUI waits for `uciok`, and has no use for the command line's parser.
    if (args.length === 0) serveUci({ engine: findEngine(engine), options: {} });
    else await (await import('./cli.ts')).runCli(args, engine);
  } catch (error) {
    if (!isUserError(error) && !isSystemError(error)) throw error;
    console.error(`rookery: ${error.message}`);
    process.exitCode = 1;
  }
}
