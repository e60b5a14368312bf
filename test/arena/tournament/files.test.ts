import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { schedule } from '../../../arena/match/match.ts';
import { readPlayers } from '../../../arena/tournament/players-file.ts';
import { pairingId, TournamentFile } from '../../../arena/tournament/tournament-file.ts';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { scratchFolder } from '../../support/cli.ts';

function playersIn(content) {
  const path = join(scratchFolder(), 'players.json');
  writeFileSync(path, content);
  return readPlayers(path);
}

const JSON_PLAYERS = '[{"name": "Café", "engine": "mlp", "depth": 3, "options": {"Hash": 8}}, "policy"]';

test.each([
  JSON_PLAYERS,
  Buffer.from(`\ufeff${JSON_PLAYERS}`, 'utf16le'),
  '[\r\n\t{"Name": "Café", "Command": "mlp", "DEPTH": "3", "options": {"Hash": 8},},\r\n\t"policy",\r\n]',
  '# Mine\nplayers:\n  - name: Café\n    engine: mlp\n    depth: 3\n    options: { Hash: 8 }\n\n  - policy\n',
])('a list of players is read as people save it: %#', async (content) => {
  expect(await playersIn(content)).toEqual([
    { name: 'Café', engine: 'mlp', depth: 3, options: { Hash: 8 } },
    { engine: 'policy', options: {} },
  ]);
});

test("Cute Chess's entries give the options that were changed", async () => {
  const options = [
    { name: 'Hash', type: 'spin', value: 64, default: 16, min: 1, max: 99 },
    { name: 'Threads', type: 'spin', value: '1', default: 1 },
    { name: 'Clear Hash', type: 'button' },
  ];
  const entries = [
    {
      name: 'A',
      command: './a',
      protocol: 'uci',
      workingDirectory: '',
      stderrFile: '',
      initStrings: ['setoption name Skill Level value 3'],
      options,
    },
    { name: 'B', command: 'b', protocol: 'xboard' },
  ];
  expect(await playersIn(JSON.stringify(entries))).toEqual([
    { name: 'A', engine: './a', options: { 'Skill Level': '3', Hash: 64 } },
    { name: 'B', engine: 'b', options: {}, fault: 'its protocol is xboard, and not UCI' },
  ]);
});

test.each([
  ['[{"engine": "mlp", "dept": 3}]', /player 1: a player may have .* but not "dept"/],
  ['["mlp", {"name": "x"}]', 'player 2: it names no engine'],
  ['[{"engine": "mlp", "tc": "fast"}]', 'a time control is'],
  ['[{"engine": "mlp", "depth": 1.5}]', 'depth is wrong'],
  ['{"engine": "mlp"}', 'must hold a list of players'],
  ['["mlp", {"engine"', /players.json: .* line \d/],
])('%s is refused', async (content, cause) => {
  await expect(playersIn(content)).rejects.toThrow(cause);
});

test('pairings take turns, and every game is scheduled once', () => {
  const matches = ['x', 'y'].map((id) => ({ id, players: [], openings: [NEW_GAME], games: 20 }));
  const order = [...schedule(matches, 1)].map(([{ id }, { index }]) => id + index);
  expect(new Set(order).size).toBe(40);
  expect(order.slice(6, 10)).toEqual(['x6', 'x7', 'y0', 'y1']);
});

test("a tournament's file of version 1 opens, with the players in either order", async () => {
  const [a, b] = ['A', 'B'].map((name) => ({ name, engine: name, options: {}, limits: { depth: 1 } }));
  const rules = { maxPlies: 2, timeMarginMs: 0, adjudication: {} };
  for (const [pair, results, crashes] of [
    [[a, b], '2*2', [0, 1]],
    [[b, a], '*0.0', [1, 0]],
  ]) {
    const path = join(scratchFolder(), 'games.pgn');
    copyFileSync(assetPath('test/arena/fixtures/tournament-v1.pgn'), path);
    const entrants = pair.map((player) => ({ player, fingerprint: 'f' }));
    const file = await TournamentFile.open(path, { entrants, pairings: [pair], book: 'b', rules }, false);
    await file.close();
    expect(file.scoresheet(pairingId(pair))).toMatchObject({
      results,
      faults: crashes.map((count) => ({ crashes: count })),
    });
  }
});
