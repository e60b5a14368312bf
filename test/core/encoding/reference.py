"""The encodings worked out again from their descriptions, on python-chess. Reads FENs; writes a JSON line for each."""

import json
import sys

import chess
import numpy as np

COMPASS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
STEPS = [(far * x, far * y) for far in range(1, 8) for x, y in COMPASS] + JUMPS

NAMES = [file + rank for file in "abcdefgh" for rank in "12345678"]
MOVES_4272 = [origin + target for origin in NAMES for target in NAMES] + [
    f"{chess.FILE_NAMES[file]}{ranks[0]}{chess.FILE_NAMES[target]}{ranks[1]}{piece}"
    for file in range(8)
    for target in (file, file - 1, file + 1)
    if 0 <= target < 8
    for piece in "qrbn"
    for ranks in ("78", "21")
]
INDEX_4272 = {name: index for index, name in enumerate(MOVES_4272)}


def index_4096(move: chess.Move) -> int:
    rank, file = divmod(move.from_square, 8)
    to_rank, to_file = divmod(move.to_square, 8)
    return 64 * STEPS.index((to_file - file, to_rank - rank)) + 8 * (7 - rank) + file


def describe(board: chess.Board) -> dict[str, object]:
    def plane(piece: int, color: bool) -> object:
        return np.reshape(board.pieces(piece, color).tolist(), (8, 8))

    rights = [
        has(color)
        for color in chess.COLORS
        for has in (board.has_kingside_castling_rights, board.has_queenside_castling_rights)
    ]
    pieces = np.array([plane(piece, color) for color in chess.COLORS for piece in chess.PIECE_TYPES])
    constants = [np.full((8, 8), value) for value in (board.turn, *rights, board.fullmove_number / 200)]
    legal = np.zeros(4096)
    legal[[index_4096(move) for move in board.legal_moves]] = 1
    from_rank_8 = np.array([plane(piece, color) for piece in chess.PIECE_TYPES for color in chess.COLORS])[:, ::-1]
    passed = [board.has_legal_en_passant() and (board.ep_square or 0) % 8 == file for file in range(8)]
    inputs = {
        "planes-12": pieces,
        "planes-18": np.stack([*pieces, *constants], axis=-1),
        "planes-77": np.r_[from_rank_8.ravel(), [board.turn] * 64, legal],
        "features-782": np.r_[
            pieces.ravel(), 1 if board.turn else -1, rights, passed, min(board.halfmove_clock, 150) / 150
        ],
    }
    return {
        **{name: values.astype("<f4").tobytes().hex() for name, values in inputs.items()},
        "moves-4096": {move.uci(): index_4096(move) for move in board.legal_moves},
        "moves-4272": {move.uci(): INDEX_4272[move.uci()] for move in board.legal_moves},
    }


for line in sys.stdin:
    fen, chess960 = json.loads(line)
    print(json.dumps(describe(chess.Board(fen, chess960=chess960))))
