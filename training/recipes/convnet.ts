import { MODEL_FORMAT_VERSION } from '../../core/adapter/layout.ts';
import type { View } from '../../core/adapter/options.ts';
import { PLANES_12, PLANES_77 } from '../../core/encoding/inputs.ts';
import { MOVES_4096, squarePairs4096 } from '../../core/encoding/move-index.ts';
import { UserError } from '../../core/errors.ts';
import type { TrainingPlan } from '../trainer.ts';

export const ARCHITECTURES = ['resnet', 'caissa'] as const;
export const TARGETS = ['score', 'result'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];
export type Target = (typeof TARGETS)[number];

export const DEFAULTS = {
  resnet: { target: 'score', learningRate: 0.004, blocks: 2, channels: 32 },
  caissa: { target: 'result', learningRate: 0.001 },
} as const;

export interface ConvnetSettings {
  files: readonly string[];
  /** Each file's share of a batch. By default the shares are proportional to the files' sizes. */
  weights?: readonly number[];
  arch: Architecture;
  /** The label that the value head learns. */
  target?: Target;
  blocks?: number;
  channels?: number;
}

/** The number of moves of each policy that a batch holds. */
const POLICY_MOVES = 8;
/** With 77 planes, this many positions take 400 MB. */
const VALIDATION_POSITIONS = 20_000;

export function planConvnet({ files, weights, arch, blocks, channels, ...rest }: ConvnetSettings): TrainingPlan {
  const target = rest.target ?? DEFAULTS[arch].target;
  const input = arch === 'caissa' ? PLANES_12 : PLANES_77;
  const stream = [...files, `--encoding=${input.name}`, '--mirror', ...(weights ? [`--weights=${weights}`] : [])];
  const settings = { architecture: arch, target, weights };
  const metadata = {
    encoding: input.name,
    view: 'mirrored' satisfies View,
    format_version: String(MODEL_FORMAT_VERSION),
  };
  const shared = { script: 'train_convnet.py', validationPositions: VALIDATION_POSITIONS };
  if (arch === 'caissa') {
    if (blocks ?? channels) throw new UserError('--arch caissa has one size: it takes neither --blocks nor --channels');
    return { ...shared, streams: { positions: [...stream, `--require=${target}`] }, settings, metadata };
  }
  return {
    ...shared,
    // A position may have a move for the policy and no label for the value, or the other way round.
    streams: { positions: [...stream, `--moves=${MOVES_4096.name}`, `--policy-moves=${POLICY_MOVES}`] },
    settings: { ...settings, blocks: blocks ?? DEFAULTS.resnet.blocks, channels: channels ?? DEFAULTS.resnet.channels },
    constants: { moves: MOVES_4096.name, move_squares: squarePairs4096() },
    metadata,
  };
}
