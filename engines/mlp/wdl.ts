/** This module converts a score to win, draw and loss probabilities, as fitted to mlp's self-play games. */
import type { Score, Wdl } from '../../core/engine.ts';
import { type WinCurve, wdlOn } from '../../core/search/wdl.ts';

/** The model has one curve for two bare kings and one for all 32 pieces. Other boards interpolate between the two. */
export interface WdlModel {
  empty: WinCurve;
  full: WinCurve;
}

/** `scripts/fit-wdl.ts` gives these values. A new network or search needs a new fit. */
const FITTED: WdlModel = {
  empty: { evenOdds: 171, width: 44 },
  full: { evenOdds: 77, width: 74 },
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
