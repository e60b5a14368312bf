// A UCI engine without MultiPV. It answers each search with the move in its first argument, and no score.
import { createInterface } from 'node:readline';

const REPLIES = { uci: 'id name Scripted\nuciok', isready: 'readyok', go: `bestmove ${process.argv[2]}` };

for await (const line of createInterface({ input: process.stdin })) {
  const reply = REPLIES[line.split(' ')[0]];
  if (reply) console.log(reply);
  if (line === 'quit') process.exit();
}
