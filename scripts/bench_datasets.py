"""The python-chess side of bench-datasets.ts: `bench_datasets.py records|planes IN.pgn OUT`. Prints one JSON line."""

import json
import struct
import sys
import time
from collections.abc import Callable
from pathlib import Path

import chess
import chess.pgn
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

COMPASS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
CODES = {step: code for code, step in enumerate([(n * x, n * y) for n in range(1, 8) for x, y in COMPASS] + JUMPS)}


def visit_moves(source: str, visit: Callable[[chess.Board, chess.Move], object]) -> int:
    """A visitor builds no game tree and plays each move once, which is python-chess's fastest way."""
    count = 0

    class Visitor(chess.pgn.BaseVisitor[bool]):
        def visit_move(self, board: chess.Board, move: chess.Move) -> None:
            nonlocal count
            count += 1
            visit(board, move)

        def result(self) -> bool:
            return True

    with Path(source).open(encoding="utf-8") as games:
        while chess.pgn.read_game(games, Visitor=Visitor):
            pass
    return count


def write_records(source: str, target: str) -> int:
    """Dumps the bitboards as they are, which is less work than packing a training record."""
    with Path(target).open("wb") as output:

        def write(board: chess.Board, move: chess.Move) -> None:
            pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
            output.write(
                struct.pack("<7Q3B", *pieces, board.occupied_co[0], board.turn, move.from_square, move.to_square)
            )

        return visit_moves(source, write)


def move_index(move: chess.Move) -> int:
    rank, file = divmod(move.from_square, 8)
    to_rank, to_file = divmod(move.to_square, 8)
    return 64 * CODES[to_file - file, to_rank - rank] + 8 * (7 - rank) + file


def write_planes(source: str, target: str) -> int:
    """The dataset project's faster method: a board from each FEN, one pass over its pieces, one over its moves."""
    rows: list[tuple[str, chess.Move]] = []
    visit_moves(source, lambda board, move: rows.append((board.fen(), move)))
    planes = np.zeros((len(rows), 77 * 64), dtype=bool)
    for cells, (fen, _) in zip(planes, rows, strict=True):
        board = chess.Board(fen)
        for square, piece in board.piece_map().items():
            cells[64 * (2 * (piece.piece_type - 1) + (not piece.color)) + (square ^ 56)] = True
        cells[12 * 64 : 13 * 64] = board.turn
        cells[[13 * 64 + move_index(move) for move in board.legal_moves]] = True
    offsets = np.arange(len(rows) + 1, dtype=np.int32) * planes.shape[1]
    columns = {
        "board": pa.ListArray.from_arrays(offsets, planes.ravel()),
        "best": [move_index(move) for _, move in rows],
        "fen_original": [fen for fen, _ in rows],
        "best_uci": [move.uci() for _, move in rows],
    }
    pq.write_table(pa.table(columns), target, compression="gzip")
    return len(rows)


wall, cpu = time.perf_counter(), time.process_time()
positions = {"records": write_records, "planes": write_planes}[sys.argv[1]](*sys.argv[2:])
print(json.dumps({"positions": positions, "wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}))
