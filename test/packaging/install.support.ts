import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** npm hands this project's own settings to the scripts that it runs, and a user's install would not have them. */
export const USERS_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|INIT_CWD|NODE_ENV|ROOKERY_|ONNXRUNTIME_)/.test(name),
  ),
);

export function run(command, cwd, input = '', env = {}) {
  return execSync(command, {
    cwd,
    env: { ...USERS_ENV, ...env },
    input,
    encoding: 'utf8',
    stdio: ['pipe', 'pipe', 'inherit'],
  });
}

/** Makes the folder a project with these packages, and gives all that npm printed. */
export function install(project, ...sources) {
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  return run(`npm install --no-audit --no-fund ${sources.map((source) => `"${source}"`).join(' ')} 2>&1`, project);
}
