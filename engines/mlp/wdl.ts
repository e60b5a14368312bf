/** The chances that a score gives, as mlp's games against itself went on from such scores. */
import type { Score, Wdl } from '../../core/engine.ts';
import { type WinCurve, wdlOn } from '../../core/search/wdl.ts';

/** The curves for two kings alone and for all 32 pieces. Boards between take a mix. */
export interface WdlModel {
  empty: WinCurve;
  full: WinCurve;
}

/** From `scripts/fit-wdl.ts`. A new network or search needs a new fit. */
const FITTED: WdlModel = {
  empty: { evenOdds: 220, width: 58 },
  full: { evenOdds: 43, width: 173 },
};

export function curveFor({ empty, full }: WdlModel, pieces: number): WinCurve {
  const share = (pieces - 2) / 30;
  return {
    evenOdds: empty.evenOdds + (full.evenOdds - empty.evenOdds) * share,
    width: empty.width + (full.width - empty.width) * share,
  };
}

export function fittedWdl(score: Score, pieces: number): Wdl {
  return wdlOn(curveFor(FITTED, pieces), score);
}
