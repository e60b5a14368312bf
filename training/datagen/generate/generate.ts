/** Makes training data for mlp. The output depends on the settings alone, not on concurrency or interruptions. */
import { UserError } from '../../../core/errors.ts';
import { formatOf } from '../../../data/formats/registry.ts';
import { HEADER_BYTES, makeHeader, RECORD_BYTES } from '../../../data/formats/rkd.ts';
import { checkIsFile } from '../../../data/io/compression.ts';
import { runInOrder } from '../../../jobs/in-order.ts';
import { fingerprintFiles } from '../../../runtime/os/fingerprint.ts';
import { PartialFile } from '../../../runtime/os/partial-file.ts';
import { chunksOf, type GameSources } from './chunks.ts';
import type { TeacherPool } from './teacher-pool.ts';

export interface GenerateSettings extends GameSources {
  /** The run stops at this many positions. */
  positions: number;
}

export interface GenerateRun {
  output: string;
  force: boolean;
  onProgress(positions: number): void;
  onSkip(reason: string): void;
}

export interface GenerateSummary {
  positions: number;
  games: number;
  skippedGames: number;
  teacher: string;
}

export async function generate(
  settings: GenerateSettings,
  teacher: TeacherPool,
  run: GenerateRun,
): Promise<GenerateSummary> {
  const { games, starts, labelling, rootsPerGame } = settings;
  await Promise.all(games.map(checkIsFile));
  await Promise.all(starts.map(formatOf));
  // The count of positions is left out, so that a rerun may ask for more or fewer.
  const identity = [games.length, starts.length, labelling, rootsPerGame, teacher.settings];
  const fingerprints = { 'the input': await fingerprintFiles([...games, ...starts]), ...teacher.fingerprints };
  const output = await PartialFile.open(run.output, identity, { games: 0, skippedGames: 0 }, run.force, fingerprints);
  try {
    if (output.bytes === 0) await output.append(makeHeader(), output.state);
    let positions = (output.bytes - HEADER_BYTES) / RECORD_BYTES;
    run.onProgress(positions);

    const chunks = chunksOf(settings, teacher.questionsPerJob, output.state.games);
    const results = runInOrder(teacher, chunks, async ({ skipped, ...chunk }) => ({
      records: await teacher.label({ ...labelling, ...chunk }),
      gameCount: chunk.games.length,
      skipped,
    }));
    for await (const { records, skipped, gameCount } of results) {
      const wanted = records.subarray(0, Math.max(0, settings.positions - positions) * RECORD_BYTES);
      const { state } = output;
      await output.append(wanted, {
        games: state.games + gameCount,
        skippedGames: state.skippedGames + skipped.length,
      });
      positions += wanted.length / RECORD_BYTES;
      skipped.forEach(run.onSkip);
      run.onProgress(positions);
      if (positions >= settings.positions) break;
    }
    if (positions === 0) {
      await output.discard();
      throw new UserError(`no game in ${[...games, ...starts].join(', ')} gave a position to label`);
    }
    await output.finish();
    return { positions, ...output.state, teacher: teacher.name };
  } finally {
    await output.close();
  }
}
