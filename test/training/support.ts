import { execFileSync } from 'node:child_process';
import { assetPath } from '../../runtime/paths.ts';
import { PYTHON, testWithPython } from '../support/needs.ts';

export const testWithTorch = testWithPython('torch', 'onnx', 'numpy');

/** Runs a script of test/training/torch beside the trainers' modules, and parses the JSON that it prints. */
export function runCheck(script, ...args) {
  const env = { ...process.env, PYTHONPATH: assetPath('training/torch') };
  return JSON.parse(
    execFileSync(PYTHON, ['-B', assetPath(`test/training/torch/${script}`), ...args], { env, encoding: 'utf8' }),
  );
}
