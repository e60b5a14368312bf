"""
A transformer with a token for each square, for the policy network. It reads the features of `move-facts`, in which
the mover's first rank has the squares 0 to 7.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from attack_planes import BLACK_PAWN, DIAGONALS, JUMPS, STRAIGHTS, WHITE_PAWN, reach_of, squares_between

TOKEN_WIDTH = 128
HEADS = 4
HEAD_WIDTH = TOKEN_WIDTH // HEADS
# Each of the 12 pieces has a plane for being attacked or not and defended or not. The last two moves have 4 more.
PIECE_STATES = 4
PIECE_PLANES = 12 * PIECE_STATES
PLANES = PIECE_PLANES + 4
OFFSETS = 15 * 15
NO_OFFSET = OFFSETS // 2
# The biases of attention must grow to several units, which would otherwise take thousands of steps.
BIAS_GAIN = 5


def split_features(features: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the plane and the square of each feature. Planes count from 1, since the feature 0 stands for none."""
    shifted = features.long() + 63
    return shifted // 64, shifted % 64


def place_of(squares: Tensor) -> Tensor:
    """Numbers the squares on a board of 15 files, so that each offset is a different difference of two places."""
    return 15 * (squares // 8) + squares % 8


def one_hot(indices: Tensor, first: int, count: int) -> Tensor:
    return (indices[..., None] == torch.arange(first, first + count, device=indices.device)).float()


class Attacks(nn.Module):
    """Works out whether the piece on one square attacks or defends another square, as [batch, origin, target]."""

    reaches: Tensor
    between: Tensor

    def __init__(self) -> None:
        super().__init__()
        lines = STRAIGHTS + DIAGONALS
        pieces = [reach_of(JUMPS), reach_of(DIAGONALS, 7), reach_of(STRAIGHTS, 7), reach_of(lines, 7), reach_of(lines)]
        # The mover's pawns go towards the higher squares, as Black's do in attack_planes.
        reaches = [reach_of(BLACK_PAWN), *pieces, reach_of(WHITE_PAWN), *pieces]
        self.register_buffer("reaches", torch.stack(reaches, 1))
        self.register_buffer("between", squares_between().flatten(1))

    def forward(self, pieces: Tensor) -> Tensor:
        on_empty_board = (pieces.transpose(0, 1) @ self.reaches).transpose(0, 1)
        blockers = (pieces.sum(2) @ self.between).view(-1, 64, 64)
        return torch.relu(on_empty_board - blockers)


class Block(nn.Module):
    """
    Attention has a learnt bias for each offset between two squares. Two more heads follow the attacks, one in each
    direction, which attention would be slow to learn.
    """

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(TOKEN_WIDTH)
        self.project = nn.Linear(TOKEN_WIDTH, 3 * TOKEN_WIDTH + 2 * HEAD_WIDTH)
        self.offset_bias = nn.Parameter(torch.randn(HEADS, OFFSETS) / BIAS_GAIN)
        self.merge = nn.Linear(TOKEN_WIDTH + 2 * HEAD_WIDTH, TOKEN_WIDTH)
        self.feed_forward_norm = nn.LayerNorm(TOKEN_WIDTH)
        self.widen = nn.Linear(TOKEN_WIDTH, 2 * TOKEN_WIDTH)
        self.narrow = nn.Linear(2 * TOKEN_WIDTH, TOKEN_WIDTH)

    def forward(self, tokens: Tensor, attacks: Tensor, offsets: Tensor) -> Tensor:
        projected = self.project(self.attention_norm(tokens))
        *parts, to_attackers, to_targets = projected.split([TOKEN_WIDTH] * 3 + [HEAD_WIDTH] * 2, 2)
        query, key, value = (part.view(-1, 64, HEADS, HEAD_WIDTH).transpose(1, 2) for part in parts)
        bias = BIAS_GAIN * self.offset_bias.index_select(1, offsets).view(1, HEADS, 64, 64)
        attended = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        # A piece has several times as many targets as a square has attackers.
        messages = [attended, attacks @ to_attackers / 4, attacks.transpose(1, 2) @ to_targets]
        tokens = tokens + self.merge(torch.cat(messages, 2))
        output: Tensor = tokens + self.narrow(self.widen(self.feed_forward_norm(tokens)).relu())
        return output


class SquareTransformer(nn.Module):
    offsets: Tensor

    def __init__(self, blocks: int, context_width: int) -> None:
        super().__init__()
        self.plane_rows = nn.Parameter(torch.randn(PLANES, TOKEN_WIDTH) * 0.2)
        self.piece_rows = nn.Parameter(torch.randn(12, TOKEN_WIDTH) * 0.7)
        self.square_rows = nn.Parameter(torch.randn(64, TOKEN_WIDTH) * 0.4)
        self.context = nn.Linear(context_width, TOKEN_WIDTH)
        self.attacks = Attacks()
        self.blocks = nn.ModuleList(Block() for _ in range(blocks))
        self.norm = nn.LayerNorm(TOKEN_WIDTH)
        places = place_of(torch.arange(64))
        self.register_buffer("offsets", (places[:, None] - places + NO_OFFSET).flatten())

    def forward(self, board_features: Tensor, context: Tensor) -> Tensor:
        """Returns [batch, square, channel]. Every square is told the context, which describes the whole position."""
        plane, square = split_features(board_features)
        planes = one_hot(square, 0, 64).transpose(1, 2) @ one_hot(plane, 1, PLANES)
        pieces = planes[..., :PIECE_PLANES].reshape(-1, 64, PIECE_STATES, 12).sum(2).to(planes.dtype)
        tokens = planes @ self.plane_rows + pieces @ self.piece_rows + self.context(context)[:, None]
        tokens = tokens + self.square_rows
        attacks = self.attacks(pieces)
        for block in self.blocks:
            tokens = block(tokens, attacks, self.offsets)
        squares: Tensor = self.norm(tokens)
        return squares
