/** The start positions of Chess960. */

export const CHESS_960_STARTS = 960;

/** The knights take these two of the five squares that the bishops and the queen leave. */
const KNIGHT_PLACES = ['01', '02', '03', '04', '12', '13', '14', '23', '24', '34'];

/** `number` runs from 0 to 959 in Scharnagl's order, in which the usual start is 518. */
export function chess960Fen(number: number): string {
  const rank: string[] = Array(8).fill('');
  const emptyFiles = (): number[] => [...rank.keys()].filter((file) => rank[file] === '');
  rank[2 * (number % 4) + 1] = 'b';
  rank[2 * ((number >> 2) % 4)] = 'b';
  rank[emptyFiles()[(number >> 4) % 6]] = 'q';
  const five = emptyFiles();
  for (const place of KNIGHT_PLACES[Math.floor(number / 96)]) rank[five[Number(place)]] = 'n';
  const [queenside, king, kingside] = emptyFiles();
  [rank[queenside], rank[king], rank[kingside]] = 'rkr';
  const black = rank.join('');
  const rights = 'abcdefgh'[kingside] + 'abcdefgh'[queenside];
  return `${black}/pppppppp/8/8/8/8/PPPPPPPP/${black.toUpperCase()} w ${rights.toUpperCase()}${rights} - 0 1`;
}
