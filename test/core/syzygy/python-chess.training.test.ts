import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { makeFen } from '../../../core/chess/fen.ts';
import { probeDtz, probeWdl } from '../../../core/syzygy/probe.ts';
import { TableSet } from '../../../core/syzygy/table-set.ts';
import { nodeFiles } from '../../../runtime/node/files.ts';
import { PYTHON, testWithPython } from '../../support/needs.ts';
import { randomEndings, TABLES } from '../../support/syzygy.ts';

const PROBE = `
import sys, chess, chess.syzygy
with chess.syzygy.open_tablebase(sys.argv[1]) as tables:
    for fen in sys.stdin:
        print(tables.probe_wdl(chess.Board(fen)), tables.probe_dtz(chess.Board(fen)))`;

testWithPython('chess')('WDL and DTZ agree with python-chess', () => {
  const tables = new TableSet(TABLES, nodeFiles, expect.unreachable);
  const positions = ['KQvK', 'KRvK', 'KPvK', 'KRvKR', 'KNNvK'].flatMap((name) => randomEndings(name, 300));
  const input = positions.map(makeFen).join('\n');
  const expected = execFileSync(PYTHON, ['-c', PROBE, TABLES], { input, encoding: 'utf8' }).trim().split(/\r?\n/);
  expect(positions.map((position) => `${probeWdl(tables, position)} ${probeDtz(tables, position)}`)).toEqual(expected);
});
