import { Chess } from 'chess.js';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../core/random.ts';
import { ENGINES } from '../../../engines/registry.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { engineForManyGames, expectLegal, readyEngine, startEngine, startUci } from '../../support/uci.ts';

describe.each(ENGINES)('$name', ({ name }) => {
  const newGame = engineForManyGames(name);

  test('declares options that every client can parse', async () => {
    const options = (await startEngine(name).ready('uci')).filter((line) => line.startsWith('option'));
    for (const line of options) {
      const [, optionName] =
        /^option name (.+?) type (check|spin|combo|string) default \S+( min \d+ max \d+|( var \S+)+)?$/.exec(line);
      expect(optionName).not.toMatch(/\b(name|type|default|min|max|var)\b/);
    }
    expect(options.length).toBeGreaterThan(8);
  });

  test('names a bad option and keeps the old value', async () => {
    const uci = await readyEngine(name, 'setoption name MultiPV value 2');
    const output = await uci.ready(
      'setoption name MultiPV value 0',
      'setoption name Nonsense value 1',
      'setoption name Ponder value maybe',
      'setoption MultiPV 3',
      'setoption name Debug Log File value /',
    );
    expect(
      output.map((line) => /MultiPV takes|"Nonsense"|true or false|name NAME|write the log/.exec(line)?.[0]),
    ).toEqual(['MultiPV takes', '"Nonsense"', 'true or false', 'name NAME', 'write the log', undefined]);
    expect((await uci.go('go depth 2')).last).toContain('multipv 2');
  });

  test('takes options from its command line', async () => {
    const uci = startUci(process.execPath, [assetPath(`dist/rookery-${name}.js`), '--option=multipv=3']);
    expect(await uci.ready('uci')).toContain('option name MultiPV type spin default 3 min 1 max 256');
    expect((await uci.go('go depth 2')).last).toContain('multipv 3');
  });

  test('reports distinct lines, best first, and no more than there are moves', async () => {
    const uci = await readyEngine(name, 'setoption name MultiPV value 50');
    const { scored, move } = await uci.go('go depth 3');
    const lines = scored.slice(-20).map((line) => /multipv (\d+) score cp (\S+) .* pv (\S+)/.exec(line));
    expect(lines.map((line) => Number(line[1]))).toEqual(Array.from({ length: 20 }, (_, index) => index + 1));
    expect(new Set(lines.map((line) => line[3])).size).toBe(20);
    // potato's first line is its own move, which it does not claim to be the best.
    const scores = lines.slice(name === 'potato' ? 1 : 0).map((line) => Number(line[2]));
    // human's lines are in the order of how often people play them.
    if (name !== 'human') expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(move).toBe(lines[0][3]);
  });

  test('keeps its position through ucinewgame', async () => {
    const uci = await newGame('position startpos moves e2e4', 'ucinewgame');
    expectLegal((await uci.go('go depth 1')).move, undefined, ['e2e4']);
  });

  test('keeps to searchmoves, wherever they stand', async () => {
    const uci = await newGame();
    expect((await uci.go('go searchmoves a2a3 e2e5 depth 3')).move).toBe('a2a3');
    expectLegal((await uci.go('go depth 1 searchmoves 0000')).move);
  });

  test('writes castling as the variant asks', async () => {
    const uci = await readyEngine(name);
    const position = 'position fen 4k3/p7/8/8/8/8/8/4K2R w K - 0 1';
    expect((await uci.go(position, 'go depth 1 searchmoves e1g1')).move).toBe('e1g1');
    uci.send('setoption name UCI_Chess960 value true');
    expect((await uci.go(position, 'go depth 1 searchmoves e1h1')).move).toBe('e1h1');
    uci.send('position fen 1rk5/p7/8/8/8/8/8/5KR1 w Gb - 0 1 moves f1g1');
    expect((await uci.go('go depth 1 searchmoves c8b8')).move).toBe('c8b8');
  });

  test('has no move in mate or stalemate, and still waits while pondering', async () => {
    const uci = await newGame();
    const stalemate = await uci.go('position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1', 'go movetime 1000');
    expect(stalemate.move).toBe('0000');
    expect(stalemate.last).toContain('score cp 0');
    uci.send('position startpos moves f2f3 e7e5 g2g4 d8h4', 'go ponder wtime 1000 btime 1000');
    await uci.until(/score mate 0/);
    await uci.ready();
    expect(uci.bestMoveCount()).toBe(1);
    expect((await uci.go('stop')).move).toBe('0000');
  });

  test('starts its clock at the ponder hit', async () => {
    const uci = await newGame();
    uci.send('position startpos moves e2e4', 'go ponder wtime 300 btime 300');
    await uci.until(/ score /);
    expectLegal((await uci.go('ponderhit')).move, undefined, ['e2e4']);
  });

  test('plays a whole game in which each line is legal, ends with the game, and heads with the move', async () => {
    const uci = await newGame();
    const referee = new Chess();
    while (!referee.isGameOver() && referee.history().length < 160) {
      const moves = referee.history({ verbose: true }).map(({ lan }) => lan);
      const { move, ponder, last } = await uci.go(`position startpos moves ${moves.join(' ')}`, 'go nodes 600');
      const line = last.split(' pv ')[1].split(' ');
      expect([move, ponder]).toEqual([line[0], line[1]]);
      for (const next of line) {
        expect(referee.isGameOver()).toBe(false);
        referee.move(next);
      }
      for (const _ of line.slice(1)) referee.undo();
    }
  });

  test.each([1, 2, 3])('answers each go exactly once in a storm of commands (seed %i)', async (seed) => {
    const random = new Random(seed);
    // biome-ignore format: a list of commands
    const commands = [
      'go depth 2', 'go infinite', 'go ponder movetime 5', 'go wtime 30', 'go nodes', 'go', 'stop', 'ponderhit', 'isready',
      'ucinewgame', 'position startpos moves e2e4', 'position fen x', 'setoption name Hash value 2',
      'setoption name Hash value 3', 'setoption', '\0\xff', 'debug on',
    ];
    const script = Array.from({ length: 120 }, () => random.pick(commands));
    const uci = startEngine(name);
    for (const command of script) {
      uci.send(command);
      await new Promise((resolve) => setTimeout(resolve, random.below(8)));
    }
    uci.child.stdin.end();
    expect(await uci.exited).toBe(0);
    expect(uci.bestMoveCount()).toBe(script.filter((command) => command.startsWith('go')).length);
    expect(uci.lines.filter((line) => line === 'readyok')).toHaveLength(script.filter((c) => c === 'isready').length);
    expect(uci.lines.filter((line) => !/^(info|bestmove|readyok)/.test(line))).toEqual([]);
  });
});
