import type { Fingerprints } from '../../../runtime/os/fingerprint.ts';
import type { GamesToLabel } from './games.ts';

/** A pool runs copies of one teacher side by side. */
export interface TeacherPool {
  name: string;
  /** A caller should keep this many jobs in flight. */
  size: number;
  /** A job should put about this many questions, so that its fixed cost is small and the work is still saved often. */
  questionsPerJob: number;
  /** An unfinished output is resumed only with the same settings and fingerprints. */
  settings: unknown;
  fingerprints: Fingerprints;
  /** Gives the games' training records. */
  label(job: GamesToLabel): Promise<Uint8Array>;
}
