import { isUserError } from '../core/errors.ts';

/** Node's own words for a file that is missing, unreadable or on a full disk already name the cause and the path. */
function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

export async function main(): Promise<void> {
  try {
    const { runCli } = await import('./cli.ts');
    await runCli(process.argv.slice(2));
  } catch (error) {
    if (!isUserError(error) && !isSystemError(error)) throw error;
    console.error(`rookery: ${error.message}`);
    process.exitCode = 1;
  }
}
