import { readFile } from 'node:fs/promises';
import { MODEL_FORMAT_VERSION } from '../../core/adapter/layout.ts';
import { PLANES_18 } from '../../core/encoding/inputs.ts';
import { MOVE_FACTS_ENCODING, MOVE_FACTS_SIZES, MOVE_FACTS_VERSION } from '../../core/encoding/move-facts/encoder.ts';
import { MOVES_4272 } from '../../core/encoding/move-index.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { checkEncoding } from '../../core/onnx/model-file.ts';
import { type OnnxFile, readOnnx } from '../../core/onnx/reader.ts';
import { findPlayer } from '../../data/dataset/find-player.ts';
import { checkIsFile } from '../../data/io/compression.ts';
import { readLayout } from '../../engines/policy/move-facts-evaluator.ts';
import { checkWeights } from '../loader/blend.ts';
import { POLICY_WIDTH } from '../loader/move-facts.ts';
import type { TrainingPlan } from '../trainer.ts';

export const ARCHITECTURES = ['move-facts', 'blundernet'] as const;
export const DEFAULT_WIDTH = 128;
/** A player whose games give no rating is tuned from the network's play at this one. */
const USUAL_RATING = 1500;

export interface PolicySettings {
  /** The moves in these files are learnt as the play of a human with the mover's rating. */
  files: readonly string[];
  /** The policies in these files, or else their moves, are learnt as best play. */
  best?: readonly string[];
  weights?: readonly number[];
  arch: (typeof ARCHITECTURES)[number];
  width?: number;
  blocks?: number;
  channels?: number;
  hidden?: number;
  compile?: boolean;
  /** A model file to start from also sets the width, the blocks and the channels. */
  startFrom?: string;
  softLabels?: number;
  /** Only this player's moves are learnt. */
  player?: string;
  /** Only the layers that read the clocks and predict times are trained. */
  onlyClocks?: boolean;
}

export async function planPolicy(given: PolicySettings): Promise<TrainingPlan> {
  const { files, best = [], weights, arch } = given;
  checkWeights(weights, [...files, ...best]);
  const sources = [...files, ...best.map((path) => `--best=${path}`), ...(weights ? [`--weights=${weights}`] : [])];
  const plan = arch === 'blundernet' ? planBlundernet(given, sources) : await planMoveFacts(given, sources);
  return { ...plan, settings: { arch, best: best.length, weights, ...plan.settings } };
}

function planBlundernet(given: PolicySettings, sources: readonly string[]): TrainingPlan {
  const { width = DEFAULT_WIDTH, blocks = 10, hidden = 1024 } = given;
  if ((given.softLabels ?? given.player ?? given.onlyClocks ?? given.compile ?? given.channels) !== undefined) {
    throw new UserError('--soft-labels, --player, --only-clocks, --compile and --channels are for --arch move-facts');
  }
  const layout = [`--encoding=${PLANES_18.name}`, `--moves=${MOVES_4272.name}`, `--policy-moves=${POLICY_WIDTH}`];
  return {
    script: 'train_blundernet.py',
    streams: { positions: [...sources, ...layout, '--require=move'] },
    settings: { width, blocks, hidden },
    metadata: { encoding: PLANES_18.name, moves: MOVES_4272.name, format_version: String(MODEL_FORMAT_VERSION) },
    validationPositions: 4000,
  };
}

async function planMoveFacts(given: PolicySettings, sources: readonly string[]): Promise<TrainingPlan> {
  const { files, player, softLabels, onlyClocks } = given;
  if (given.hidden !== undefined) throw new UserError('--hidden is for --arch blundernet');
  if (onlyClocks && !given.startFrom) throw new UserError('--only-clocks needs a network to --start-from');
  if (player !== undefined && given.best) throw new UserError("--player learns one person's moves: leave --best out");
  const { width, blocks, channels } = await sizeFor(given);
  const record = player === undefined ? undefined : await findPlayer(files, player);
  const rating = record && (record.rating ?? USUAL_RATING);
  const flags = Object.entries({ encoding: MOVE_FACTS_ENCODING, 'soft-labels': softLabels, player, rating });
  return {
    script: 'train_policy.py',
    streams: { positions: [...sources, ...flags.flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []))] },
    settings: {
      width,
      blocks: blocks || undefined,
      channels: channels || undefined,
      soft_labels: softLabels,
      player,
      only_clocks: onlyClocks,
    },
    constants: { sizes: MOVE_FACTS_SIZES, compile: given.compile },
    metadata: {
      encoding: MOVE_FACTS_ENCODING,
      format_version: String(MOVE_FACTS_VERSION),
      ...(rating && { player_rating: String(rating) }),
    },
    positions: record?.moves,
    validationPositions: 20_000,
  };
}

type Size = Record<'width' | 'blocks' | 'channels', number>;

function sizeOf({ weights }: OnnxFile): Size {
  const columnsOf = (table: string): number | undefined => weights.find(({ name }) => name === table)?.shape[1];
  const width = columnsOf('study_rows.rows');
  if (width === undefined) throw new UserError('`rookery train policy` did not write it');
  const blocks = weights.filter(({ name }) => name.endsWith('.merge.weight')).length;
  return { width, blocks, channels: columnsOf('surroundings.rows') ?? 0 };
}

async function sizeFor({ startFrom = '', ...given }: PolicySettings): Promise<Size> {
  const { width = DEFAULT_WIDTH, blocks = 0, channels = 0 } = given;
  if (!/\.onnx$/i.test(startFrom)) return { width, blocks, channels };
  await checkIsFile(startFrom);
  try {
    const file = readOnnx(await readFile(startFrom));
    checkEncoding(file, [MOVE_FACTS_ENCODING]);
    readLayout(file);
    const size = sizeOf(file);
    for (const flag of ['width', 'blocks', 'channels'] as const) {
      if ((given[flag] ?? size[flag]) !== size[flag]) throw new UserError(`it has --${flag} ${size[flag]}`);
    }
    return size;
  } catch (error) {
    throw new UserError(`cannot start from ${startFrom}: ${messageOf(error)}`);
  }
}
