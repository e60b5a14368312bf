#!/usr/bin/env bash
# Makes convnet.onnx in the current folder, which must hold the inputs below. models/convnet.md says where they come from.
# A rerun goes on from where the last one stopped.
set -euo pipefail

rookery() { node "$(dirname "$0")/../../dist/rookery.js" "$@"; }

sha256sum --check <<END
e05d5faad3070525a316d891e0350cfbd31a00952d6d6edb1ca23df86f960cff  lichess-bullet.pgn.gz
fae65c1b52bfa09baedf0f46a90ac2ef7aac6b5dd7615314bd99d97a03d3c223  lichess-nonbullet.pgn.gz
ee0abe8da5637edb884315d70fdb53c6a80b684f179777c21a9b1c63705ad6e4  masters-1.pgn.gz
57fe78cbfe2afbf41ef9d03268de906e0016f805603ea1d6fa3cfa35766fee38  lichess-puzzles.csv.gz
5564d18571dde3c4e0094ea53f07130e54301e80c08499a4fdfbfc4e008068f5  lichess-puzzles-solver-to-move.csv.gz
END

[ -f quiet.rkd ] ||
  rookery data generate quiet.rkd --engine mlp --games lichess-nonbullet.pgn.gz masters-1.pgn.gz --roots-per-game 4 --sample 8
[ -f judged.rkd ] ||
  rookery data label lichess-nonbullet.pgn.gz lichess-bullet.pgn.gz judged.rkd --engine mlp --option Hash=1 \
    --positions-per-game 2 --skip-plies 8 --depth 4 --lines 1
[ -f masters.rkd ] || rookery data convert masters-1.pgn.gz masters.rkd
[ -f puzzles.rkd ] || rookery data convert lichess-puzzles.csv.gz lichess-puzzles-solver-to-move.csv.gz puzzles.rkd

train() { rookery train convnet quiet.rkd judged.rkd masters.rkd puzzles.rkd --weights 62,11,20,7 --validation 0.004 "$@"; }
[ -f first.onnx ] || train --steps 44000 --save-weights first.pt --output first.onnx
train --steps 48000 --learning-rate 0.003 --start-from first.pt --output convnet.onnx
