#!/usr/bin/env bash
# Makes policy.onnx in the current folder. The folder must hold the inputs below, and models/policy.md says where they
# come from. Stockfish 15.1 and torchrun must be on the PATH, and ROOKERY_PYTHON must name torchrun's Python. A rerun goes
# on from where the last one stopped.
set -euo pipefail

root=$(dirname "$0")/../..
rookery() { node "$root/dist/rookery.js" "$@"; }
# Prints the games that pass an awk condition, in which NR counts the games from 1 and `rating` is the players' mean.
games() {
  gzip -dc "${@:2}" | awk -v RS= -v ORS='\n\n' '
    function elo(side) { return substr(tags, index(tags, side "Elo") + 10, 4) + 0 }
    { tags = $0; getline moves; NR--; rating = (elo("White") + elo("Black")) / 2 }
    '"$1"' { print tags; print moves }'
}
label() { [ -f "$2" ] || rookery data label "$@"; }
# Has the Maia of a rating label the games of a range of ratings.
ask_maia() {
  games "rating >= $2 && rating < $3 && kept++ < 4800" lichess-{nonbullet,under-1400}.pgn.gz >"people-$1.pgn"
  label "people-$1.pgn" "maia-$1.rkd" --engine policy --option "Model=maia-$1.pb.gz" --keep-move --lines 16 --skip-plies 6
}

sha256sum --check <<END
e05d5faad3070525a316d891e0350cfbd31a00952d6d6edb1ca23df86f960cff  lichess-bullet.pgn.gz
85ae45ff7a47b2cd7373a0550a17aae52770806f9966f05140c65d7e0ce03c80  lichess-clocks.pgn.gz
4d5fea4d9ecd0af3a830b0bb2dc528a77dec24c1516fd05ff0722d24e9e35ad2  lichess-clocks-seen.pgn.gz
fae65c1b52bfa09baedf0f46a90ac2ef7aac6b5dd7615314bd99d97a03d3c223  lichess-nonbullet.pgn.gz
b95c5a89db2aaf1614db384289d6dff38c18e833c99cb96ce03d1797a768ed2d  lichess-under-1400.pgn.gz
ee0abe8da5637edb884315d70fdb53c6a80b684f179777c21a9b1c63705ad6e4  masters-1.pgn.gz
93fdb039bbd5fb804838a8665c45f99f4547d2421266f627134a683eb15b06a8  masters-2.pgn.gz
5564d18571dde3c4e0094ea53f07130e54301e80c08499a4fdfbfc4e008068f5  lichess-puzzles-solver-to-move.csv.gz
57fe78cbfe2afbf41ef9d03268de906e0016f805603ea1d6fa3cfa35766fee38  lichess-puzzles.csv.gz
e1cf1cd0c96b8a4fa6a275f4b9fd54ed1ffebf9fe44641b9fceded310e9619c4  maia-1100.pb.gz
ead4ba953f233ae732999ebc1e2b675378148527ebcfad2f0acbc5e4c224d98e  maia-1200.pb.gz
36195f87bf4761834baa0bf87472b18509a7261a9d7d6f1a8443261369a733f2  maia-1300.pb.gz
d5353ea6766356dad2d28920c6692f37a5f30963767f1a3105d33b4d0af011e8  maia-1400.pb.gz
35ab6f20421d59e1df3b17c5a5016947af4c6761368ef84044a9a9c7619a9a00  maia-1500.pb.gz
d2c9e5948581acf4b9fc0b1e720c5dc0fe64ce80cfc4a239d3f8a42e1176c876  maia-1600.pb.gz
d277eacd792d340a30abb464dc65127254e65cac57abca17facc469889b96478  maia-1700.pb.gz
0031ad7c4256b1fd09fbebd28418d644d68b26cd2a45df4967ccf5c7ec9c4965  maia-1800.pb.gz
e2f565f42d7cd9f122557e6dc4eb84e5bbaedceda1d404dc485d3611c7c97a12  maia-1900.pb.gz
284dc0280faef11f78b9ccd62b51cc6861afc4d8de646fe3d32039cc1432ba8b  maia-2200.pb.gz
END

games 'NR % 3 == 0' lichess-clocks.pgn.gz >held-out.pgn
games 'NR % 3 != 0' lichess-clocks.pgn.gz >recent.pgn
# Nearly all of this file's games above 2600 are by one player.
games 'tags !~ /Elo "(2[6-9]|3[0-9])[0-9][0-9]"/' lichess-clocks-seen.pgn.gz >older.pgn

ask_maia 1100 950 1150
for rating in 1{2..8}00; do ask_maia "$rating" $((rating - 50)) $((rating + 50)); done
ask_maia 1900 1850 2050
ask_maia 2200 2050 2400
[ -f maia.rkd ] || rookery data convert maia-*.rkd maia.rkd --policy-moves 16

judge=(--lines 4 --temperature 40 --skip-plies 8)
label lichess-bullet.pgn.gz middlegames-1.rkd "${judge[@]}" --depth 5 --positions-per-game 1 --phase middlegame
label lichess-nonbullet.pgn.gz middlegames-2.rkd "${judge[@]}" --depth 5 --positions-per-game 1 --phase middlegame
label lichess-bullet.pgn.gz endgames-1.rkd "${judge[@]}" --depth 5 --positions-per-game 4 --phase endgame
label lichess-nonbullet.pgn.gz endgames-2.rkd "${judge[@]}" --depth 6 --positions-per-game 1 --phase endgame
[ -f judged.rkd ] || rookery data convert {middle,end}games-[12].rkd judged.rkd
npx --prefix "$root" tsx "$root/scripts/random-endings.ts" Q,R,Q,R,QP,RP,QQ,RR,QR,P 12000 1 >bare.epd
label bare.epd bare.rkd --depth 7 --lines 4 --temperature 20
[ -f chess960.pgn ] || rookery match stockfish mlp --chess960 --depth 6 --games 1920 --max-plies 40 --pgn chess960.pgn

# Puzzles stay in CSV, because a position then comes with the moves that led to it.
gzip -dc lichess-puzzles.csv.gz | awk 'NR == 1 || NR % 30 == 0' >held-out.csv
gzip -dc lichess-puzzles.csv.gz | awk 'NR % 30 != 0' >puzzles.csv
for name in lichess-nonbullet lichess-under-1400 masters-1 masters-2; do
  [ -f $name.rkd ] || rookery data convert $name.pgn.gz $name.rkd
done

torchrun --nproc-per-node 2 --no-python node "$root/dist/rookery.js" train policy \
  maia.rkd lichess-{nonbullet,under-1400}.rkd recent.pgn older.pgn masters-1.rkd \
  --best masters-2.rkd puzzles.csv lichess-puzzles-solver-to-move.csv.gz judged.rkd bare.rkd chess960.pgn \
  --weights 72,40,8,4,8,7,18,11,17,12,1,2 --soft-labels 0.75 --channels 64 --steps 14000 --reuse 2 --output policy.onnx
