/** Starts, probes and restarts the engine processes that jobs use. */
import { UserError } from '../core/errors.ts';
import type { Option, OptionValues } from '../core/options.ts';
import { resolveCommand } from '../engines/resolve-command.ts';
import { reportedError, UciClient } from '../protocol/client/client.ts';
import type { Command } from '../runtime/os/child-process.ts';
import { fingerprintEngine, writeTimesOf } from '../runtime/os/fingerprint.ts';

/** A spec names an engine and its options. It is plain data, so that it can travel through a queue. */
export interface EngineSpec {
  /** This is an engine's name or a UCI command line, as the user gave it. */
  engine: string;
  options: OptionValues;
  /** The program is looked for in this folder, and runs there. No job's schema may have this field. */
  folder?: string;
  /**
   * A job's own code may fill these in from the launch settings. The allowlist does not check them, so no job's schema
   * may have this field.
   */
  localOptions?: OptionValues;
}

/** A pinned spec holds the `id name` that the engine gave when the run began, so that a run never mixes versions. */
export interface PinnedSpec extends EngineSpec {
  name: string;
}

/** These settings belong to the machine that runs the engines, and never come from a job. */
export interface LaunchSettings {
  /** The path of Stockfish is needed only where `findStockfish` would not find it. */
  stockfish?: string;
  /** These folders hold the Syzygy tables by which games may be adjudicated. */
  syzygy?: string;
  /** An engine counts as hung if it is this late with a reply that no clock bounds. */
  hangTimeoutMs: number;
  /** A job may pass news of its work to this, such as the moves of a game. */
  onProgress?(event: unknown): void;
  /** A queue worker's allowlist returns the command for a spec, or throws a `UserError` if it forbids the spec. */
  allowlist?(spec: EngineSpec): Command;
}

export interface EngineInfo {
  name: string;
  options: Option[];
  /** This is the digest of the engine's program, plugin and models, on the machine that runs it. */
  fingerprint: string;
}

function commandFor(spec: EngineSpec, launch: LaunchSettings): Command {
  return launch.allowlist ? launch.allowlist(spec) : resolveCommand(spec.engine, launch.stockfish, spec.folder);
}

function startEngine(spec: EngineSpec, launch: LaunchSettings, signal?: AbortSignal): Promise<UciClient> {
  const options = { ...spec.localOptions, ...spec.options };
  return UciClient.start(commandFor(spec, launch), options, launch.hangTimeoutMs, signal);
}

/** Starts an engine once, so that a wrong command, option or model is refused before any result is recorded. */
export async function probeEngine(spec: EngineSpec, launch: LaunchSettings, signal?: AbortSignal): Promise<EngineInfo> {
  const command = commandFor(spec, launch);
  const beforeStart = await writeTimesOf(command, spec.options);
  const client = await startEngine(spec, launch, signal);
  await client.close();
  const error = reportedError(client);
  if (error) throw new UserError(`${client.name} cannot play: ${error}`);
  const fingerprint = await fingerprintEngine(command, spec.options, beforeStart);
  return { name: client.name, options: client.options, fingerprint };
}

/** A handle keeps an engine's process from one game to the next, and starts a new process if that one has died. */
export class EngineHandle<Spec extends EngineSpec = EngineSpec> {
  private client?: Promise<UciClient | undefined>;
  private readonly closing = new AbortController();

  constructor(
    readonly spec: Spec,
    readonly launch: LaunchSettings,
  ) {}

  /** Sets `options`, which stay set in the process, and returns the client after `ucinewgame`. Calls must not overlap. */
  async newGame(options: OptionValues = {}): Promise<UciClient> {
    let client = await this.client;
    if (!client?.isAlive) {
      this.closing.signal.throwIfAborted();
      const starting = startEngine(this.spec, this.launch, this.closing.signal);
      this.client = starting.catch(() => undefined);
      client = await starting;
    }
    for (const [name, value] of Object.entries(options)) client.setOption(name, value);
    await client.newGame(this.launch.hangTimeoutMs);
    return client;
  }

  /** Ends the process permanently. Any call that is waiting for the engine fails. */
  async close(): Promise<void> {
    this.closing.abort();
    await (await this.client)?.close();
  }
}

/**
 * Starts a new game, which clears the hash table, so that no result depends on the jobs that came before. Throws a
 * `UserError` if the engine is another version than the pinned one.
 */
export async function newPinnedGame(handle: EngineHandle<PinnedSpec>): Promise<UciClient> {
  const { engine, name } = handle.spec;
  const client = await handle.newGame();
  if (client.name === name) return client;
  throw new UserError(`${engine} is now ${client.name}, and the run began with ${name}: use one version throughout`);
}
