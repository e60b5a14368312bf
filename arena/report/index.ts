/** The reports pull in a plotting library, so callers load this module only when they have one to draw. */
export { matchReport, ratingReport } from './match-report.ts';
export { reviewReport } from './review-report.ts';
export { suiteReport } from './suite-report.ts';
export { tournamentReport } from './tournament-report.ts';
