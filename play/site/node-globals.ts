/** The build puts these in place of Node's globals in the file reader. */
export { Buffer } from 'node:buffer';
export { default as process } from 'node:process';
export { setImmediate } from 'node:timers';
