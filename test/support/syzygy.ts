import { parseFen } from '../../core/chess/fen.ts';
import { Random } from '../../core/random.ts';
import { assetPath } from '../../runtime/os/paths.ts';

export const TABLES = assetPath('test/core/syzygy/fixtures');

/** Gives legal positions of an ending such as `KRvK`, with either side as the first and either side to move. */
export function randomEndings(name, count, seed = 1) {
  const random = new Random(seed);
  const positions = [];
  while (positions.length < count) {
    const [white, black] = random.shuffle(name.split('v'));
    const squares = random.shuffle([...(white + black.toLowerCase()).padEnd(64, '1')]);
    try {
      positions.push(parseFen(`${squares.join('').match(/.{8}/g).join('/')} ${random.pick(['w', 'b'])} - - 0 1`));
    } catch {
      // The position is illegal.
    }
  }
  return positions;
}
