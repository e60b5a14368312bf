/** Fixed work for measuring speed: openings, middlegames and endgames, with castling, en passant and promotion among them. */
export const BENCH_POSITIONS: readonly string[] = [
  'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1',
  'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1',
  'r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9',
  'rn1qk2r/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/R3KB1R b KQkq - 2 9',
  'r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2N1BP2/PP2B1PP/R2QNRK1 b - - 1 11',
  'r3r1k1/pp2qppp/2p1bn2/3p4/1P1P4/2NBP3/P1Q2PPP/1R3RK1 w - - 3 17',
  '2r2rk1/1b3ppp/p3p3/1p1nP1q1/3N4/P2B4/1P2QPPP/2RR2K1 w - - 4 22',
  '3r2k1/p4pp1/1pq4p/3P4/4Q3/6P1/P4P1P/3R2K1 b - - 2 29',
  '8/p3kpp1/1p2p2p/3n4/3P4/1B3PP1/PP3K1P/8 w - - 1 33',
  '8/5pk1/R5p1/P6p/r6P/6P1/5PK1/8 b - - 3 44',
  '8/8/1p2k1p1/1P1p1p1p/3P1P1P/4K1P1/2P5/8 w - - 0 48',
  '8/1P4k1/5qp1/7p/2Q4P/6PK/p7/8 w - - 0 57',
];
