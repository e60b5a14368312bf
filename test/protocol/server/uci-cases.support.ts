// The ways in which UCI engines fail their users, each tried on every engine's real process.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assetPath } from '../../../runtime/os/paths.ts';
import { scratchFolder } from '../../support/cli.ts';
import { engineForManyGames, expectLegal, readyEngine, startEngine, startUci } from '../../support/uci.ts';

const BACK_RANK = '6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1';

const withoutSetUp = (lines) =>
  lines.filter((line) => !/^info string (the network runs on|the mlp engine judges|still thinking)/.test(line));

export function uciCases({ name, searches }) {
  const newGame = engineForManyGames(name);
  const expectBackRankMove = (move) => (searches ? expect(move).toBe('a1a8') : expectLegal(move, BACK_RANK));

  test("takes lichess-bot's stock options, and says which do nothing", async () => {
    const uci = startEngine(name);
    const stock = { 'Move Overhead': 100, Threads: 4, Hash: 512, SyzygyPath: './syzygy/', UCI_ShowWDL: true };
    const settings = Object.entries(stock).map(([option, value]) => `setoption name ${option} value ${value}`);
    const output = (await uci.ready('uci', ...settings)).join('\n');
    for (const option of Object.keys(stock)) expect(output).toContain(`option name ${option} type`);
    expect(output).toMatch(/info string (SyzygyPath has no effect|cannot read Syzygy tables from "\.\/syzygy\/")/);
    expect(output).not.toContain('error');
    const { move, last } = await uci.go('position startpos', 'go depth 3');
    expectLegal(move);
    const chances = / wdl (\d+) (\d+) (\d+) /.exec(last).slice(1).map(Number);
    expect(chances[0] + chances[1] + chances[2]).toBe(1000);
  });

  test.skipIf(process.platform === 'win32')('starts without a shell', async () => {
    const launcher = assetPath(`dist/rookery-${name}.js`);
    expect(readFileSync(launcher, 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n[^\r]*$/);
    expect(await startUci(launcher).ready('uci')).toContain('uciok');
  });

  test("survives Arena's probe, and skips unknown words before a command", async () => {
    expect(await startEngine(name).ready('xboard', 'protover 2', 'joho uci')).toContain('uciok');
  });

  test('finds its model from an empty folder', async () => {
    const uci = startEngine(name, { cwd: scratchFolder() });
    expect(withoutSetUp(await uci.ready())).toEqual(['readyok']);
    expectLegal((await uci.go('go nodes 1')).move);
  });

  test.each(['utf8', 'latin1'])('reads a path to the end of its line, in %s', async (encoding) => {
    const log = join(scratchFolder(), 'my  value café 1.log');
    const uci = await readyEngine(name, 'setoption name SyzygyPath value my tables/set 1');
    uci.child.stdin.write(Buffer.from(`setoption name debug log file value ${log}\n`, encoding));
    await uci.ready();
    expect(readFileSync(log, 'utf8')).toMatch(/>> isready\n.*<< readyok\n$/);
  });

  test('reads a blank or <empty> string as unset', async () => {
    const uci = await readyEngine(name);
    const strings = uci.lines
      .map((line) => /^option name (.*) type string default <empty>$/.exec(line)?.[1])
      .filter(Boolean);
    expect(strings).toContain('SyzygyPath');
    const blanks = strings.flatMap((option) => ['', ' ', ' <empty>'].map((v) => `setoption name ${option} value${v}`));
    expect(withoutSetUp(await uci.ready(...blanks))).toEqual(['readyok']);
    expectLegal((await uci.go('go depth 1')).move);
  });

  test('is loaded by readyok, with no ucinewgame', async () => {
    const uci = await readyEngine(name);
    const { move } = await uci.go('position startpos', 'go movetime 50');
    expectLegal(move);
    expect((await uci.go('go depth 1')).scored).not.toEqual([]);
  });

  test('accepts a BOM, CRLF, tabs and blank lines, and prints exact lines', async () => {
    const uci = startEngine(name);
    let raw = '';
    uci.child.stdout.on('data', (chunk) => {
      raw += chunk;
    });
    uci.child.stdin.end('\ufeffuci\r\n\r\n\tisready \r\n');
    await uci.exited;
    const answers = withoutSetUp(raw.split('\n')).join('\n');
    expect(answers).toMatch(/^id name .*\nid author .*\n(option .*\S\n)+uciok\nreadyok\n$/);
  });

  test.each(['go infinite', 'go movetime 600000'])('exits when its client dies during %s', async (go) => {
    const uci = await readyEngine(name);
    await uci.ready(go);
    uci.child.stdout.destroy();
    uci.child.stdin.destroy();
    expect(await uci.exited).toBe(0);
  });

  test('finishes piped searches, each on its own position', async () => {
    const uci = startEngine(name);
    uci.child.stdin.end(`position startpos\ngo depth 6\nposition fen ${BACK_RANK}\ngo depth 2`);
    const first = await uci.go();
    expectLegal(first.move);
    expect(first.last).toMatch(searches ? /^info depth 6 / : / score /);
    expectBackRankMove((await uci.go()).move);
    expect(await uci.exited).toBe(0);
  });

  test.each(['stop', 'quit'])('hears %s while it thinks', async (command) => {
    const uci = await readyEngine(name);
    uci.send('debug on', 'go infinite');
    // An engine that does not search gives a score only at the end, so its start is read from the debug line.
    await uci.until(searches ? / score / : /time limits/);
    expectLegal((await uci.go(command)).move);
    uci.send('stop', 'quit');
    expect(await uci.exited).toBe(0);
    expect(uci.bestMoveCount()).toBe(1);
  });

  test('answers isready during a search, which goes on', async () => {
    const uci = await newGame();
    uci.send('go infinite');
    await uci.until(/ score /);
    await uci.ready();
    if (searches) await uci.until(/ score |^bestmove/);
    await uci.ready();
    expect(uci.bestMoveCount()).toBe(0);
    expectLegal((await uci.go('stop')).move);
  });

  test.each([
    ['go infinite', 'stop'],
    ...(searches ? [['go', 'stop']] : []),
    ['go ponder wtime 100 btime 100', 'stop'],
    ['go ponder wtime 100 btime 100', 'ponderhit'],
  ])('holds its move after "%s" until %s', async (go, release) => {
    const uci = await newGame();
    uci.send(`position fen ${BACK_RANK}`, go);
    await uci.until(/ score /);
    await uci.ready();
    expect(uci.bestMoveCount()).toBe(0);
    expectBackRankMove((await uci.go(release)).move);
  });

  if (!searches) {
    test('answers a bare go, since it has nothing more to search', async () => {
      const uci = await newGame();
      expectLegal((await uci.go('go')).move);
    });
  }

  test.each(['8/8/2k5/8/8/5K2/8/8 b', '8/8/2k5/8/8/5KN1/8/8 w', '4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w'])(
    'calls the dead position %s a certain draw',
    async (fen) => {
      const uci = await newGame('setoption name UCI_ShowWDL value true');
      const { last } = await uci.go(`position fen ${fen} - - 0 1`, 'go depth 2');
      await uci.ready('setoption name UCI_ShowWDL value false');
      expect(last).toContain(' score cp 0 wdl 0 1000 0 ');
    },
  );

  test('moves when it has no time', async () => {
    const uci = await newGame();
    for (const limits of [
      'movetime 0',
      'movetime -5',
      'wtime 0 btime 0',
      'wtime -40 btime 900',
      'btime 1',
      'depth 0',
      'nodes 0',
    ]) {
      expectLegal((await uci.go(`go ${limits}`)).move);
    }
  });

  test('spends no increment in advance, and all but its margin before a control', async () => {
    const uci = await newGame('debug on');
    const limitsOf = async (go) =>
      /soft (\d+), hard (\d+), deadline (\d+)/
        .exec((await uci.go(go)).text)
        .slice(1)
        .map(Number);
    expect(Math.max(...(await limitsOf('go wtime 60 btime 60 winc 500 binc 500')))).toBeLessThan(60);
    const [soft, hard, deadline] = await limitsOf('go wtime 400 btime 400 movestogo 1');
    expect(soft).toBe(hard);
    expect(deadline).toBeLessThan(400);
    expect(hard).toBeGreaterThan(200);
  });

  test('ends every bounded search by itself', async () => {
    const uci = await newGame(`position fen ${BACK_RANK}`);
    for (const limit of ['depth 30', 'depth 9999', 'nodes 1', 'mate 1', 'movetime 100']) {
      expectBackRankMove((await uci.go(`go ${limit}`)).move);
    }
    expectLegal((await uci.go('position startpos', 'go mate 2')).move);
    expect((await uci.go('go depth many')).text).toContain('go depth takes a number, not "many"');
  });

  test('names a bad position, gives no move for it, and recovers', async () => {
    const uci = await newGame();
    for (const [position, fault] of [
      ['startpos moves e2e4 e7e4', 'illegal move "e7e4"'],
      [BACK_RANK, 'takes "startpos" or "fen FEN"'],
      ['', 'takes "startpos" or "fen FEN"'],
      ['startpos e2e4', 'takes "startpos" or "fen FEN"'],
      ['fen 8/7p/8/8/8/8/7P/4K3 w - - 0 1', 'Black has no king'],
      ['fen 4k3/4R3/8/8/8/8/8/4K3 w - - 0 1', 'Black is in check'],
      [`startpos moves ${'g1f3 g8f6 f3g1 f6g8 '.repeat(60_000)}`, 'over 1 MB'],
    ]) {
      expect((await uci.ready(`position ${position}`))[0]).toContain(fault);
      expect((await uci.go('go depth 1')).move).toBe('0000');
      expectBackRankMove((await uci.go(`position fen ${BACK_RANK} moves`, 'go depth 1')).move);
    }
  });

  test('drops false castling rights', async () => {
    const uci = await newGame();
    const { move } = await uci.go('position fen 4k3/7p/8/8/8/8/7P/4K3 w KQkq - 0 1', 'go depth 8');
    expectLegal(move, '4k3/7p/8/8/8/8/7P/4K3 w - - 0 1');
  });

  test('avoids a repetition when winning, and counts one through an illegal en passant', async () => {
    const uci = await newGame();
    uci.send('position fen 4k3/8/8/8/8/8/8/Q3K3 b - - 0 1 moves e8e7 a1a2 e7e8 a2a1 e8e7 a1a2 e7e8');
    // The position that a2a1 brings about has stood twice already.
    expect((await uci.go('go depth 5')).move).not.toBe('a2a1');
    expect((await uci.go('go depth 5 searchmoves a2a1 a2a3')).move).toBe('a2a3');
    uci.send(`position fen 4k2r/6p1/8/7P/8/8/8/7K b - - 0 1 moves g7g5 ${'h1h2 e8e7 h2h1 e7e8 '.repeat(2)}`);
    expect((await uci.go('go depth 2')).text).toContain('the game is over: repetition');
  });

  test('is repeatable, and if it does not search, plays alike under any limit', async () => {
    const uci = await readyEngine(name);
    if (uci.lines.some((line) => line.startsWith('option name Seed '))) uci.send('setoption name Seed value 1');
    const play = async (limits) => {
      const { move, last } = await uci.go('ucinewgame', 'position startpos moves e2e4 c7c5', `go ${limits}`);
      return [move, last.replace(/ (nps|time) \d+/g, '')];
    };
    // A person's moves depend on the clock.
    const generous = name === 'human' ? 'depth 30' : 'wtime 600000 btime 600000';
    const [first, second] = searches ? ['nodes 20000', 'nodes 20000'] : [generous, 'nodes 1'];
    expect(await play(first)).toEqual(await play(second));
  });
}
