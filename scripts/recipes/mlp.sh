#!/usr/bin/env bash
# Makes mlp.onnx in the current folder, which must hold the inputs below. models/mlp.md says where they come from.
# A rerun goes on from where the last one stopped.
set -euo pipefail

rookery() { node "$(dirname "$0")/../../dist/rookery.js" "$@"; }
generate() { [ -f "$1" ] || rookery data generate "$@" --network nn-5af11540bbfe.nnue --sample 4; }

sha256sum --check <<END
908401c8ff5e13351579261c08620e5e0ffe27c6eebb5309e628578df548b4bc  chesscom.pgn.gz
e05d5faad3070525a316d891e0350cfbd31a00952d6d6edb1ca23df86f960cff  lichess-bullet.pgn.gz
fae65c1b52bfa09baedf0f46a90ac2ef7aac6b5dd7615314bd99d97a03d3c223  lichess-nonbullet.pgn.gz
b95c5a89db2aaf1614db384289d6dff38c18e833c99cb96ce03d1797a768ed2d  lichess-under-1400.pgn.gz
ee0abe8da5637edb884315d70fdb53c6a80b684f179777c21a9b1c63705ad6e4  masters-1.pgn.gz
93fdb039bbd5fb804838a8665c45f99f4547d2421266f627134a683eb15b06a8  masters-2.pgn.gz
62d0d3304879ab0a82feb9c6f15f09414d6f0c3c16b3584a35f7a89a6894cf15  masters-3.pgn.gz
57fe78cbfe2afbf41ef9d03268de906e0016f805603ea1d6fa3cfa35766fee38  lichess-puzzles.csv.gz
5564d18571dde3c4e0094ea53f07130e54301e80c08499a4fdfbfc4e008068f5  lichess-puzzles-solver-to-move.csv.gz
8e0f89040831179731103db3b010eb3f59f12e0adac47df2417b1ffa56660f1b  endgames.epd.gz
d3176bdb4895e761a10104141328c9165e3d63456ee72512425f49bbbe49b37d  FRC_openings.epd.gz
58eac9f74ed229fc2a333d2710abe3b542d860bb28a89817a61506ebc1c019aa  UHO_4060_v4.epd.gz
5af11540bbfefcb54e38c5dd000cab4b469dfa7599a1d55be5d2722c20a8929b  nn-5af11540bbfe.nnue
END

games=({chesscom,lichess-bullet,lichess-nonbullet,lichess-under-1400,masters-1,masters-2,masters-3}.pgn.gz)
generate human.rkd --games "${games[@]}" --roots-per-game 40
generate puzzles.rkd --starts lichess-puzzles.csv.gz lichess-puzzles-solver-to-move.csv.gz --plies 12
generate endgames.rkd --starts endgames.epd.gz --plies 36
generate openings.rkd --starts FRC_openings.epd.gz UHO_4060_v4.epd.gz --plies 32 --positions 16000000
[ -f starts.rkd ] || rookery data convert "${games[@]}" starts.rkd --positions-per-game 1 --skip-plies 16
generate continued.rkd --starts starts.rkd --plies 12

sha256sum --check <<END
8748c34b53e167ac28ed5e7fd62b4f225927f5c3474a67fe2fa7f7a301ad3c8a  human.rkd
582dcb11203ec738cf4afca25d125a096f9fa74a568143d355209259898fb4f3  puzzles.rkd
8cb2805ee7b0cb8e8b908009f59887f551f9d2574a16d423d601c0f32ab6370b  endgames.rkd
fcad910e9839979039f11087911a0aa73dc68c2fd4a57796791c87ec9eb85368  openings.rkd
20ab45e30c614ce02dd854d8d39d727f90ccc426db389a712cf2ad6139e42769  continued.rkd
END

data=(human.rkd puzzles.rkd endgames.rkd openings.rkd continued.rkd)
[ -f first.onnx ] ||
  rookery train mlp "${data[@]}" --output first.onnx --hidden 512 --steps 51732 --batch-size 16384 --learning-rate 0.004
[ -f second.onnx ] ||
  rookery train mlp "${data[@]}" --output second.onnx --start-from first.onnx --steps 16000 --batch-size 16384 \
    --learning-rate 0.001 --seed 2

# The last stage doubles the width, and learns new positions from the same sources.
generate human-2.rkd --games "${games[@]}" --roots-per-game 40 --seed 2
generate puzzles-2.rkd --starts lichess-puzzles.csv.gz lichess-puzzles-solver-to-move.csv.gz --plies 12 --seed 2
generate endgames-2.rkd --starts endgames.epd.gz --plies 36 --seed 2
generate openings-2.rkd --starts FRC_openings.epd.gz UHO_4060_v4.epd.gz --plies 32 --positions 16000000 --seed 2
[ -f starts-2.rkd ] || rookery data convert "${games[@]}" starts-2.rkd --positions-per-game 2 --skip-plies 16 --seed 2
generate continued-2.rkd --starts starts-2.rkd --plies 12 --seed 2
[ -f mixed.rkd ] || rookery data shuffle {human,puzzles,endgames,openings,continued}-2.rkd mixed.rkd

sha256sum --check <<END
443fe65a33a70f502d67859d071b4473719bf230d86d8bed193f13d08d1e6e9d  mixed.rkd
END

rookery train mlp mixed.rkd --output mlp.onnx --start-from second.onnx --hidden 1024 --steps 46000 --batch-size 16384 \
  --learning-rate 0.003 --seed 3
