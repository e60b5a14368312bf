/** The build puts these in place of Node's globals in the file reader. */
import process from 'node:process';

export { Buffer } from 'node:buffer';
export { setImmediate } from 'node:timers';
export { process };

// The port's own version sets a timer, which makes each step of a stream take milliseconds.
process.nextTick = (callback: (...args: unknown[]) => void, ...args: unknown[]) =>
  queueMicrotask(() => callback(...args));
