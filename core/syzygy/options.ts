import type { CheckOption, SpinOption, StringOption } from '../options.ts';

/** No Syzygy table has more men. */
export const MAX_MEN = 7;

export const SYZYGY_PATH: StringOption = {
  name: 'SyzygyPath',
  description: 'Folders of Syzygy endgame tables, separated by `;` or `:`.',
  type: 'string',
  default: '',
  local: true,
  restarts: true,
};

export const PROBE_LIMIT: SpinOption = {
  name: 'SyzygyProbeLimit',
  description: 'Uses the tables only in positions with at most this many men, kings included.',
  type: 'spin',
  default: MAX_MEN,
  min: 0,
  max: MAX_MEN,
};

export const PROBE_DEPTH: SpinOption = {
  name: 'SyzygyProbeDepth',
  description:
    'The alpha-beta search reads the largest tables only with this many plies left. Raise it for a slow disk.',
  type: 'spin',
  default: 1,
  min: 1,
  max: 100,
};

export const FIFTY_MOVE_RULE: CheckOption = {
  name: 'Syzygy50MoveRule',
  description: 'Counts a win of the tables as a draw if it takes too long for the fifty-move rule.',
  type: 'check',
  default: true,
};

export const SYZYGY_OPTIONS = [SYZYGY_PATH, PROBE_DEPTH, PROBE_LIMIT, FIFTY_MOVE_RULE];
