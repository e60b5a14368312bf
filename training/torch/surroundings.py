"""Tells the policy network which pieces stand where, as seen from the two squares of a move."""

import torch
from torch import Tensor, nn

from row_sums import sum_rows
from transformer import NO_OFFSET, OFFSETS, PIECE_PLANES, PLANES, place_of, split_features

PIECE_TYPES = 6
# A mark is one of the 12 pieces, or one of the squares of the last two moves.
MARKS = 12 + PLANES - PIECE_PLANES


class Surroundings(nn.Module):
    """
    A convolution whose kernel spans the whole board, with a kernel for each type of piece that arrives or departs. It
    is computed only at the squares of the candidate moves, as a sum of one row for each mark on the board.
    """

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.randn(2 * PIECE_TYPES * MARKS * OFFSETS, channels) * 0.02)
        self.to_study = nn.Linear(2 * channels, width, bias=False)

    def forward(self, board_features: Tensor, move_features: Tensor) -> Tensor:
        """Takes the moves' features as [batch, move, slot], and returns [batch, move, width]."""
        plane, square = split_features(board_features)
        mark = torch.where(plane > PIECE_PLANES, plane - PIECE_PLANES + 11, (plane + 11) % 12)
        # A move's first two features are for its arrival and its departure, and have a plane for each piece type.
        kernel, end = split_features(move_features[:, :, :2])
        centres = (kernel - 1) * MARKS * OFFSETS + NO_OFFSET - place_of(end)
        rows = centres[..., None] + (mark * OFFSETS + place_of(square))[:, None, None]
        sums = sum_rows(self.rows, rows, (plane > 0)[:, None, None])
        seen: Tensor = self.to_study(sums.relu().flatten(2))
        return seen
