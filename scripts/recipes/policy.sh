#!/usr/bin/env bash
# Teaches the policy network of release 0.1.0 the clocks, and makes policy.onnx in the current folder. The folder must
# hold the inputs below, with that network as base.onnx. models/policy.md says where they come from.
set -euo pipefail

rookery() { node "$(dirname "$0")/../../dist/rookery.js" "$@"; }
# Prints the games that pass an awk condition, in which NR counts the games from 1.
games() { gzip -dc "$1" | awk -v RS= -v ORS='\n\n' '{ tags = $0; getline moves; NR-- } '"$2"' { print tags; print moves }'; }

sha256sum --check <<END
a623454ab539bc96e72a576a73b7cbfb95605c128f2f1d82052d49c759ccb525  base.onnx
85ae45ff7a47b2cd7373a0550a17aae52770806f9966f05140c65d7e0ce03c80  lichess-clocks.pgn.gz
4d5fea4d9ecd0af3a830b0bb2dc528a77dec24c1516fd05ff0722d24e9e35ad2  lichess-clocks-seen.pgn.gz
END

games lichess-clocks.pgn.gz 'NR % 3 == 0' >held-out.pgn
games lichess-clocks.pgn.gz 'NR % 3 != 0' >recent.pgn
# Nearly all of this file's games above 2600 are by one player.
games lichess-clocks-seen.pgn.gz 'tags !~ /Elo "(2[6-9]|3[0-9])[0-9][0-9]"/' >older.pgn

rookery train policy recent.pgn older.pgn --weights 2,1 --start-from base.onnx --only-clocks --steps 2400 \
  --learning-rate 0.002 --validation 0.03 --output policy.onnx
