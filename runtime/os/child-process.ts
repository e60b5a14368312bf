/** This module starts child processes that do not outlive this process. */
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isSea } from 'node:sea';
import { assetPath } from './paths.ts';
import { ownsProcess } from './process-owner.ts';

/** A command is a program and its arguments. No shell ever interprets a command. */
export interface Command {
  file: string;
  args: readonly string[];
  /** The program runs in this folder, or else in the current one. */
  folder?: string;
}

/**
 * Returns a command that runs this same installation's `rookery`, whether that is a standalone executable or a script.
 */
export function rookeryCommand(...args: string[]): Command {
  return { file: process.execPath, args: isSea() ? args : [assetPath('dist/rookery.js'), ...args] };
}

/** Windows has no process groups, and `detached` opens a console there. */
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

const liveChildren = new Set<ChildProcess>();
let isWatchingSignals = false;

/**
 * Each child leads its own process group, so Ctrl-C reaches only this process, and a wrapper script is killed together
 * with its children.
 */
export function startChild({ file, args, folder }: Command, stdio: StdioOptions): ChildProcess {
  watchSignals();
  const child = spawn(file, args, { stdio, cwd: folder, detached: HAS_PROCESS_GROUPS, windowsHide: true });
  if (child.pid !== undefined && liveChildren.add(child).size === 1) process.on('exit', killChildren);
  child.once('exit', () => killChild(child));
  return child;
}

/** Kills a child and its descendants. */
export function killChild(child: ChildProcess): void {
  if (!liveChildren.delete(child) || child.pid === undefined) return;
  if (liveChildren.size === 0) process.off('exit', killChildren);
  try {
    process.kill(HAS_PROCESS_GROUPS ? -child.pid : child.pid, 'SIGKILL');
  } catch {
    // The process has exited already.
  }
}

function killChildren(): void {
  liveChildren.forEach(killChild);
}

/** A guest's children are left to end when their input closes, as UCI engines do. */
function watchSignals(): void {
  if (isWatchingSignals || !ownsProcess()) return;
  isWatchingSignals = true;
  // A signal's default action skips the exit handlers. A command with its own signal listener must end the process
  // itself.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.prependListener(signal, () => {
      if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
    });
  }
}
