import { join } from 'node:path';
import { test } from 'vitest';
import { assetPath } from '../../../runtime/os/paths.ts';
import { expectRefusal, scratchFolder } from '../../support/cli.ts';
import { dataset, fensOf, first } from './policy.support.ts';

test('refuses flags that do not fit', async () => {
  const args = [
    'train',
    'policy',
    dataset('rated.csv', fensOf(1), first),
    '--output',
    join(scratchFolder(), 'net.onnx'),
  ];
  await expectRefusal([...args, '--hidden', 2], /--hidden is for --arch blundernet/);
  await expectRefusal(
    [...args, '--arch', 'blundernet', '--compile'],
    /--compile and --channels are for --arch move-facts/,
  );
  const shipped = ['--start-from', assetPath('models/policy.onnx')];
  await expectRefusal([...args, ...shipped, '--blocks', 3], /cannot start from .*: it has --blocks \d/);
  await expectRefusal([...args, ...shipped, '--channels', 3], /cannot start from .*: it has --channels \d/);
  await expectRefusal([...args, '--weights', '1,2'], /--weights needs one number for each/);
});
