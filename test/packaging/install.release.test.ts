/**
 * Installs Rookery as a user would, from `npm pack`'s tarball and from a git URL, and uses each install from a project
 * outside the checkout. It needs the npm registry. The git URL is of a snapshot of the working tree.
 */
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ENGINES } from '../../engines/registry.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { expectEveryEnginePlays, visit } from '../api/browser.support.ts';
import { scratchFolder } from '../support/cli.ts';
import { testWithChromium } from '../support/needs.ts';
import { serveFolder } from '../support/static-host.ts';
import { expectLegal } from '../support/uci.ts';
import { install, run, USERS_ENV } from './install.support.ts';

/** The compiler must find the marked mistake, which shows that the package's types are real and not `any`. */
const PLUGIN = `import { defineEvaluator, type PositionView } from 'rookery';

// @ts-expect-error
const wrong: number = (undefined as unknown as PositionView)?.turn;
export default defineEvaluator({ name: 'typed', evaluate: (position) => (position.pieceAt('h4') ? -77 : (wrong ?? 0)) });
`;

/** The script plays with each engine, and must end by itself. */
const SCRIPT = `import { type EngineName, openEngine } from 'rookery';

export async function mistakes(): Promise<void> {
  // @ts-expect-error
  await openEngine('mlp', { Hash: '64' });
  // @ts-expect-error
  await openEngine('human', { Evaluator: 'material' });
  // @ts-expect-error
  await (await openEngine('convnet', { Search: 'mcts' })).play({}, { moveTime: 5 });
  await openEngine('stockfish', { 'Skill Level': 3 });
}
for (const name of ${JSON.stringify(ENGINES.map(({ name }) => name))} satisfies EngineName[]) {
  const engine = await openEngine(name);
  const { move, score, notices } = await engine.play({ moves: [] }, { depth: 2 });
  console.log(JSON.stringify({ move, cp: score && 'cp' in score && score.cp, notices }));
  await engine.close();
}
`;
const MOST_INSTALLED_BYTES = 150e6;

function snapshot(folder: string): string {
  const files = run('git ls-files -z --cached --others --exclude-standard', assetPath('.')).split('\0');
  for (const file of files.filter((name) => name && existsSync(assetPath(name))))
    cpSync(assetPath(file), join(folder, file));
  run('git init --quiet && git add --all', folder);
  run('git -c user.name=snapshot -c user.email=snapshot@invalid commit --quiet --message snapshot', folder);
  return `git+${pathToFileURL(folder)}`;
}

function expectEveryEnginePlaysFromScript(project) {
  const results = run('node script.js', project).trim().split('\n');
  expect(results).toHaveLength(ENGINES.length);
  for (const result of results) expectLegal(JSON.parse(result).move);
  expect(results.join()).not.toContain('error:');
  expect(results.join()).toContain('proposer gguf');
}

function expectInstallWorks(project) {
  const files = readdirSync(join(project, 'node_modules'), { recursive: true });
  const bytes = files.reduce((sum, file) => sum + lstatSync(join(project, 'node_modules', file)).size, 0);
  expect(bytes).toBeLessThan(MOST_INSTALLED_BYTES);
  for (const { name } of ENGINES) {
    const replies = run(`npx --no rookery-${name}`, project, 'uci\nisready\nposition startpos\ngo depth 2\n');
    expect(replies, name).not.toMatch(/error:|failed/);
    expectLegal(/^bestmove (\S+)/m.exec(replies)?.[1] ?? 'none');
  }
  writeFileSync(join(project, 'typed.ts'), PLUGIN);
  writeFileSync(join(project, 'script.ts'), SCRIPT);
  const tsc = [
    assetPath('node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    'typed.ts',
    'script.ts',
  ];
  execFileSync(process.execPath, tsc, { cwd: project, stdio: 'inherit' });
  expectEveryEnginePlaysFromScript(project);
  const { move } = JSON.parse(run('npx --no rookery move --plugin typed.js --depth 1', project));
  expect(move).toBe('h2h4');
}

test('installed from a git URL, every engine plays, from the command line and from a typed script', () => {
  const project = scratchFolder();
  expect(install(project, snapshot(scratchFolder()))).not.toMatch(/install-scripts/);
  expectInstallWorks(project);
});

// These tests share one installation, and each builds on the one before.
describe("installed from npm pack's tarball", () => {
  const project = mkdtempSync(join(tmpdir(), 'rookery install '));
  const installed = (path) => join(project, 'node_modules/rookery', path);
  let output;
  beforeAll(() => {
    const packed = run(`npm pack --loglevel error --pack-destination "${project}"`, assetPath('.'));
    output = install(project, join(project, packed.trim().split('\n').at(-1)));
  });
  afterAll(() => rmSync(project, { recursive: true }));

  test("npm warns of nothing, every engine plays, and the README's links lead to files", () => {
    expect(output).not.toMatch(/warn/i);
    expectInstallWorks(project);
    const links = [...readFileSync(installed('README.md'), 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)];
    expect(links.map(([, file]) => file).filter((file) => !existsSync(installed(file)))).toEqual([]);
  });

  test('rookery package makes an executable of a plugin', () => {
    run('npx --no rookery package --plugin typed.js', project, '', { ROOKERY_CACHE: join(project, 'cache') });
    const reply = run(join('release', 'typed'), project, 'go depth 1\n', { ROOKERY_CACHE: join(project, 'cache') });
    expect(reply).toContain('bestmove h2h4');
  });

  test('on a platform that the tarball has no ONNX Runtime for, networks run in WebAssembly', () => {
    rmSync(installed('dist/onnxruntime/bin'), { recursive: true });
    expect(run('npx --no rookery-policy', project, 'isready\n')).toMatch(
      /npm install onnxruntime-node.*in WebAssembly/,
    );
    expectEveryEnginePlaysFromScript(project);
  });

  describe('and bundled with no configuration', () => {
    const EXPOSE = "import * as rookery from 'rookery';\nwindow.rookery = rookery;\n";
    beforeAll(() => {
      const { devDependencies } = JSON.parse(readFileSync(installed('examples/vite-app/package.json'), 'utf8'));
      run(`npm install --no-audit --no-fund vite@${devDependencies.vite} webpack@5 webpack-cli@6`, project);
      const example = (name) => readFileSync(installed(`examples/vite-app/${name}`), 'utf8');
      writeFileSync(join(project, 'index.html'), example('index.html'));
      writeFileSync(join(project, 'main.js'), EXPOSE + example('main.js'));
    });

    /** The example's analysis is ended by a bad move, so that it does not take a core from the other engines. */
    async function expectExampleAndEnginesWork(url) {
      const page = await visit(url);
      await page.getByRole('listitem').nth(2).waitFor();
      await page.getByRole('textbox').fill('e5');
      await page.getByText('illegal move').waitFor();
      await expectEveryEnginePlays(page);
    }

    testWithChromium('by Vite', async () => {
      run('npx --no vite build --outDir by-vite', project);
      await expectExampleAndEnginesWork((await serveFolder(join(project, 'by-vite'), { path: '/' })).url);
    });

    testWithChromium("by Vite's development server", async () => {
      const vite = spawn(process.execPath, ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0'], {
        cwd: project,
        env: { ...USERS_ENV, NO_COLOR: '1' },
        stdio: ['pipe', 'pipe', 'inherit'],
      });
      onTestFinished(() => void vite.kill());
      let url;
      for await (const line of createInterface({ input: vite.stdout })) {
        url = /http:\/\/127\S+/.exec(line)?.[0];
        if (url) break;
      }
      await expectExampleAndEnginesWork(url);
    });

    testWithChromium('by webpack', async () => {
      expect(run('npx --no webpack ./main.js --mode production --output-path by-webpack', project)).not.toMatch(
        /Critical|ERROR/,
      );
      cpSync(join(project, 'index.html'), join(project, 'by-webpack/index.html'));
      const page = join(project, 'by-webpack/index.html');
      writeFileSync(page, readFileSync(page, 'utf8').replace('type="module"', 'defer'));
      await expectExampleAndEnginesWork((await serveFolder(join(project, 'by-webpack'))).url);
    });
  });
});
