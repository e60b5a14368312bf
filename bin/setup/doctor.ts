/** Checks that this installation can play, and says how to mend it where it cannot. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Referee } from '../../arena/match/referee.ts';
import { searchWithoutClock } from '../../arena/player.ts';
import { NEW_GAME } from '../../core/chess/game.ts';
import type { EngineDefinition } from '../../core/engine.ts';
import { isUserError, quote, UserError } from '../../core/errors.ts';
import { hasOption, type OptionValues } from '../../core/options.ts';
import { EngineHandle, type LaunchSettings } from '../../jobs/engine-handle.ts';
import { reportedError } from '../../protocol/client/client.ts';
import { libraryFolder, loadLibrary, NO_NATIVE_LIBRARY } from '../../runtime/onnx/library.ts';
import { installedDevices } from '../../runtime/onnx/providers.ts';
import { findProgram } from '../../runtime/os/programs.ts';
import { findStockfish } from '../../runtime/os/stockfish.ts';

export interface Check {
  name: string;
  /** A warning is for something optional that is absent. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  /** Tells the user how to fix a warning or a failure. */
  remedy?: string;
}

const TRIAL_MOVE_MS = 200;
const GPU_QUERY_TIMEOUT_MS = 10_000;
const REINSTALL = 'in a checkout, run "npm ci"; otherwise install Rookery again';
const FIX_OWN_RUNTIME = 'set ROOKERY_ONNXRUNTIME to the folder of the package onnxruntime-node, or unset it';
const GET_STOCKFISH =
  'install it ("apt install stockfish", "brew install stockfish" or stockfishchess.org), or give its path in --stockfish or STOCKFISH_PATH';

/** The engine started, but has no model or cannot read it. */
class ModelLoadError extends UserError {}

/** Asks an engine for a move in the start position, and describes the result. */
async function trialMove(engine: string, options: OptionValues, launch: LaunchSettings): Promise<string> {
  const limits = { moveTimeMs: TRIAL_MOVE_MS };
  const handle = new EngineHandle({ engine, options, limits }, launch);
  try {
    const client = await handle.newGame();
    const notices = [...client.messages];
    const { move } = await searchWithoutClock(client, handle, NEW_GAME);
    const error = reportedError(client);
    if (error) throw new ModelLoadError(error);
    const san = new Referee(NEW_GAME.fen).play(move ?? '');
    if (!san) throw new UserError(`${client.name} answers ${quote(move ?? '0000', 20)}, which is no legal move`);
    const device = notices.find((notice) => notice.startsWith('the network runs on'));
    return `${client.name} plays 1. ${san}${device ? ` (${device})` : ''}`;
  } finally {
    await handle.close();
  }
}

function failure(name: string, error: unknown, remedy: string): Check {
  if (!isUserError(error)) throw error;
  return { name, status: 'failed', detail: error.message, remedy };
}

/** Only an engine can validate its model, so the check has the engine load the model and make a move. */
export async function checkEngine(
  engine: EngineDefinition,
  options: OptionValues,
  launch: LaunchSettings,
): Promise<Check> {
  const model = options.Model ? `the model ${options.Model}` : 'its shipped model';
  try {
    const move = await trialMove(engine.name, options, launch);
    // Any other option could have turned the network off.
    const usesModel = hasOption(engine, 'Model') && Object.keys(options).every((name) => name === 'Model');
    return { name: engine.name, status: 'ok', detail: usesModel ? `${move} with ${model}` : move };
  } catch (error) {
    if (!(error instanceof ModelLoadError)) return failure(engine.name, error, REINSTALL);
    const remedy = options.Model
      ? `give Model a file made for ${engine.name}, or leave the option out`
      : 'restore models/ ("git checkout models" in a checkout), or install Rookery again';
    return failure(engine.name, error, remedy);
  }
}

export async function checkStockfish(launch: LaunchSettings): Promise<Check> {
  const name = 'stockfish';
  let path: string;
  try {
    path = findStockfish(launch.stockfish);
  } catch (error) {
    if (launch.stockfish || process.env.STOCKFISH_PATH) return failure(name, error, GET_STOCKFISH);
    const detail = 'not found; rating, judging moves and labelling data need it';
    return { name, status: 'warning', detail, remedy: GET_STOCKFISH };
  }
  try {
    return { name, status: 'ok', detail: `${await trialMove(name, {}, launch)}, from ${path}` };
  } catch (error) {
    return failure(name, error, `check that ${path} is a Stockfish built for this processor`);
  }
}

/** A provider that is installed may still lack its driver. An engine's own check tells where its network ran. */
export async function checkGpu(): Promise<Check> {
  const name = 'gpu';
  if (!libraryFolder()) return { name, status: 'ok', detail: `${NO_NATIVE_LIBRARY}, so networks run in WebAssembly` };
  let devices: string[];
  try {
    devices = installedDevices(loadLibrary());
  } catch (error) {
    return failure(name, error, process.env.ROOKERY_ONNXRUNTIME ? FIX_OWN_RUNTIME : REINSTALL);
  }
  const nvidia = await describeNvidiaGpus();
  const detail = `providers installed: ${devices.join(', ')}; ${nvidia}`;
  const couldUseCuda = nvidia.startsWith('found') && process.platform === 'linux' && !devices.includes('cuda');
  return { name, status: 'ok', detail: couldUseCuda ? `${detail}; docs/devices.md tells how to add cuda` : detail };
}

async function describeNvidiaGpus(): Promise<string> {
  const program = findProgram('nvidia-smi');
  if (!program) return 'no NVIDIA driver was found';
  try {
    const query = ['--query-gpu=name,driver_version', '--format=csv,noheader'];
    const { stdout } = await promisify(execFile)(program, query, { timeout: GPU_QUERY_TIMEOUT_MS });
    const gpus = stdout.trim().split(/\r?\n/);
    return `found ${gpus.map((gpu) => gpu.replace(/, (?=[^,]*$)/, ' with driver ')).join(', ')}`;
  } catch {
    return 'nvidia-smi is installed, but cannot reach a GPU';
  }
}
