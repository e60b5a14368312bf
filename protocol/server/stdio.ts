import { LineSplitter } from '../messages/line-splitter.ts';
import { makeInfoString } from '../messages/replies.ts';
import { type SessionSettings, UciSession } from './session.ts';

/** After `quit`, outstanding replies may take this long. */
const QUIT_TIMEOUT_MS = 2000;
/**
 * Once input has ended, only a failed write shows that the client has gone too. A deep search seldom writes, so the
 * engine writes a line after this much silence.
 */
const PROBE_AFTER_SILENCE_MS = 1000;

/** Speaks UCI on stdin and stdout until `quit` or the end of input, then ends the process. */
export function serveUci(settings: SessionSettings): void {
  let isEnding = false;
  let probe: NodeJS.Timeout | undefined;
  const write = (line: string): void => {
    // Each write wakes the client, so the lines of one turn of the event loop leave together.
    if (process.stdout.writableCorked === 0) {
      process.stdout.cork();
      setImmediate(() => process.stdout.uncork());
    }
    process.stdout.write(`${line}\n`);
    probe?.refresh();
  };
  const exit = (): never => process.exit(0);

  const end = (): void => {
    if (isEnding) return;
    isEnding = true;
    void session.finish().then(() => process.stdout.write('', exit));
  };
  const quit = (): void => {
    session.stop();
    setTimeout(exit, QUIT_TIMEOUT_MS);
    end();
  };
  const session = new UciSession(settings, write, quit);
  const lines = new LineSplitter(
    (line) => isEnding || session.receive(line),
    (start) => isEnding || session.refuseLongLine(start),
  );

  process.stdout.on('error', quit);
  process.stdin.on('error', quit);
  process.stdin.on('data', (chunk: Buffer) => lines.push(chunk));
  // Piped input ends long before its search does, so the end of input does not count as `quit`.
  process.stdin.on('end', () => {
    lines.endLine();
    if (!process.stdout.isTTY)
      probe = setTimeout(() => write(makeInfoString('still thinking')), PROBE_AFTER_SILENCE_MS);
    end();
  });
}
