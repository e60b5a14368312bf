import { MODEL_FORMAT_VERSION } from '../../core/adapter/layout.ts';
import { PLANES_18 } from '../../core/encoding/inputs.ts';
import { MOVE_FACTS_ENCODING, MOVE_FACTS_SIZES } from '../../core/encoding/move-facts/encoder.ts';
import { MOVES_4272 } from '../../core/encoding/move-index.ts';
import { UserError } from '../../core/errors.ts';
import { checkWeights } from '../loader/blend.ts';
import { POLICY_WIDTH } from '../loader/move-facts.ts';
import type { TrainingPlan } from '../trainer.ts';

export const ARCHITECTURES = ['move-facts', 'blundernet'] as const;

export interface PolicySettings {
  /** The moves in these files are learnt as the play of a human with the mover's rating. */
  files: readonly string[];
  /** The policies in these files, or else their moves, are learnt as best play. */
  best?: readonly string[];
  weights?: readonly number[];
  arch: (typeof ARCHITECTURES)[number];
  width: number;
  blocks?: number;
  hidden?: number;
}

export function planPolicy({ files, best = [], weights, arch, width, blocks, hidden }: PolicySettings): TrainingPlan {
  checkWeights(weights, [...files, ...best]);
  const sources = [...files, ...best.map((path) => `--best=${path}`), ...(weights ? [`--weights=${weights}`] : [])];
  const format_version = String(MODEL_FORMAT_VERSION);
  const settings = { arch, width, best: best.length, weights };
  if (arch === 'blundernet') {
    const layout = [`--encoding=${PLANES_18.name}`, `--moves=${MOVES_4272.name}`, `--policy-moves=${POLICY_WIDTH}`];
    return {
      script: 'train_blundernet.py',
      streams: { positions: [...sources, ...layout, '--require=move'] },
      settings: { ...settings, blocks: blocks ?? 10, hidden: hidden ?? 1024 },
      metadata: { encoding: PLANES_18.name, moves: MOVES_4272.name, format_version },
      validationPositions: 4000,
    };
  }
  if ((blocks ?? hidden) !== undefined) throw new UserError('--blocks and --hidden are for --arch blundernet');
  return {
    script: 'train_policy.py',
    streams: { positions: [...sources, `--encoding=${MOVE_FACTS_ENCODING}`] },
    settings,
    constants: { sizes: MOVE_FACTS_SIZES },
    metadata: { encoding: MOVE_FACTS_ENCODING, format_version },
    validationPositions: 20_000,
  };
}
