import { readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { ENGINES } from '../../../engines/registry.ts';
import { UciClient } from '../../../protocol/client/client.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { expectRefusal, rookery, rookeryJson } from '../../support/cli.ts';
import { parseConfig } from './config.support.ts';

/** The client refuses an option that the engine does not declare, as lichess-bot does. */
async function expectToPlay(command, options) {
  expect(isAbsolute(command.file)).toBe(true);
  const client = await UciClient.start(command, options);
  onTestFinished(() => client.close());
  expect((await client.search(NEW_GAME, { depth: 1 })).move).toMatch(/^[a-h][12][a-h][34]$/);
}

describe.each(ENGINES)('$name', ({ name }) => {
  test('has a lichess-bot config for five games at once, with matchmaking and no token', () => {
    expect(parseConfig(readFileSync(assetPath(`lichess-bot-config/${name}.yml`), 'utf8'))).toMatchObject({
      token: '',
      engine: { name: `rookery-${name}`, protocol: 'uci' },
      challenge: {
        concurrency: 5,
        accept_bot: true,
        variants: expect.arrayContaining(['standard']),
        modes: ['casual', 'rated'],
      },
      matchmaking: { allow_matchmaking: true, opponent_rating_difference: expect.any(Number) },
    });
  });

  test('plays as its printed lichess-bot config starts it', async () => {
    const { engine } = parseConfig((await rookery(['config', 'lichess-bot', '--engine', name])).stdout);
    await expectToPlay({ file: engine.interpreter, args: [join(engine.dir, engine.name)] }, engine.uci_options);
  });

  test('plays as its printed Cute Chess config starts it', async () => {
    const entry = (await rookeryJson(['config', 'cutechess'])).find((engine) => engine.name === `rookery-${name}`);
    const options = Object.fromEntries(entry.options.map((option) => [option.name, option.value]));
    await expectToPlay({ file: entry.command, args: [] }, options);
  });
});

test('Ponder goes where each client reads it', async () => {
  const flags = ['--engine', 'mlp', '--option', 'ponder=true'];
  const config = parseConfig((await rookery(['config', 'lichess-bot', ...flags])).stdout);
  expect(config).toMatchObject({ engine: { ponder: true }, correspondence: { ponder: true } });
  expect(config.engine.uci_options).not.toHaveProperty('Ponder');
  expect(await rookeryJson(['config', 'cutechess', ...flags])).toMatchObject([{ ponder: true }]);
});

test.each([
  ['cutechess', 'UCI_Opponent=none 1500 human Ann', /Cute Chess takes no UCI_Opponent/],
  ['cutechess', 'uci_showwdl=true', /Cute Chess takes no UCI_ShowWDL/],
  ['cutechess', 'SyzygyPath=tables', /SyzygyPath has no effect on policy/],
  ['lichess-bot', 'UCI_Opponent=none 1500 human Ann', /lichess-bot takes no UCI_Opponent/],
  ['lichess-bot', 'multipv=3', /lichess-bot takes no MultiPV/],
])('config %s refuses %s, which would have no effect', async (client, option, cause) => {
  await expectRefusal(['config', client, '--engine', 'policy', '--option', option], cause);
});

test.each([
  ['policy', true],
  ['potato', false],
])("%s's bot accepts Chess960 only if its model has seen it", async (engine, hasSeen) => {
  const { challenge } = parseConfig((await rookery(['config', 'lichess-bot', '--engine', engine])).stdout);
  expect(challenge.variants.includes('chess960')).toBe(hasSeen);
});
