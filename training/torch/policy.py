"""
The policy network, in two stages. A narrow layer ("glance") scores every legal move, and wider layers ("study") then
rescore the likeliest few, and may see the pieces around their squares. A transformer over the squares may come before
both. Saved weights are keyed by these names.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from row_sums import sum_rows
from surroundings import Surroundings
from transformer import TOKEN_WIDTH, SquareTransformer, split_features

CANDIDATES = 8
GLANCE_WIDTH = 48
BOARD_WIDTH = 192
PACE_WIDTH = 64
# The logit of the padding after a position's last move.
NO_MOVE = -1e4

# Ratings are standardised by this mean and spread. Best play is encoded as the highest rating plus a flag.
MIDDLE_RATING = 1700
RATING_SPREAD = 500
LOWEST_RATING = 600
HIGHEST_RATING = 2700


class FactLayer(nn.Linear):
    """A linear layer over standardised facts. The scaling is folded into the weights, so that it costs nothing."""

    mean: Tensor
    spread: Tensor
    # This floor keeps standardisation from giving a rare flag a huge value.
    LEAST_SPREAD = 0.25

    def __init__(self, facts: int, width: int) -> None:
        super().__init__(facts, width)
        self.register_buffer("mean", torch.zeros(facts))
        self.register_buffer("spread", torch.ones(facts))

    def standardize_by(self, facts: Tensor) -> None:
        spread = facts.float().std(0, correction=0).clamp(min=self.LEAST_SPREAD)
        # A layer that was read from a model file has its mean already, and must go on computing what it did.
        if self.mean.any():
            self.weight.data.mul_(spread / self.spread)
        else:
            self.mean.copy_(facts.float().mean(0))
        self.spread.copy_(spread)

    def forward(self, facts: Tensor) -> Tensor:
        weight = self.weight / self.spread
        return functional.linear(facts.float(), weight, self.bias - weight @ self.mean)


class FeatureRows(nn.Module):
    """Sums a row of weights for each feature."""

    def __init__(self, features: int, width: int, spread: float) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.randn(features, width) * spread)

    def forward(self, features: Tensor) -> Tensor:
        return sum_rows(self.rows, features, torch.ones_like(features, dtype=torch.bool))


def describe_level(rating: Tensor) -> Tensor:
    """A rating of 0 asks for best play."""
    is_best = (rating == 0).float()
    level = ((rating + is_best * HIGHEST_RATING).clamp(LOWEST_RATING, HIGHEST_RATING) - MIDDLE_RATING) / RATING_SPREAD
    return torch.stack([level, level.relu(), 2 * is_best], 1)


class ClockLayers(nn.Module):
    """These layers have no effect until they are trained, and none on a position that comes without a clock."""

    def __init__(self, clock_facts: int, width: int) -> None:
        super().__init__()
        self.to_board = nn.Linear(clock_facts, BOARD_WIDTH, bias=False)
        # The last five inputs are the level, and two measures of how obvious the move is.
        self.pace_input = nn.Linear(BOARD_WIDTH + width + clock_facts + 5, PACE_WIDTH)
        self.pace_mix = nn.Linear(PACE_WIDTH + clock_facts, PACE_WIDTH)
        self.pace_output = nn.Linear(PACE_WIDTH, 3)
        for weights in (self.to_board.weight, self.pace_output.weight, self.pace_output.bias):
            nn.init.zeros_(weights)

    def think_time(self, seen: Tensor, clock: Tensor, logits: Tensor) -> Tensor:
        """Returns the mean, the slope and the deviation that `ThinkTime` in core/evaluation describes."""
        logs = logits.detach().log_softmax(1)
        obviousness = torch.stack([logs.max(1).values.exp(), (logs.exp() * logs).sum(1)], 1)
        hidden = self.pace_input(torch.cat([seen, clock, obviousness], 1)).relu()
        hidden = hidden + self.pace_mix(torch.cat([hidden, clock], 1)).relu()
        mean, slope, deviation = self.pace_output(hidden).unbind(1)
        times = torch.stack([mean, slope, functional.softplus(deviation)], 1)
        # No time is learnt without a clock, and the first fact tells whether there is one.
        return torch.cat([times[:, :2] * clock[:, :1], times[:, 2:]], 1)


class SquareLayers(nn.Module):
    """Tells the other layers what the transformer makes of the board, and of the two squares of each move."""

    def __init__(self, blocks: int, width: int) -> None:
        super().__init__()
        self.transformer = SquareTransformer(blocks, BOARD_WIDTH)
        self.to_board = nn.Linear(TOKEN_WIDTH, BOARD_WIDTH, bias=False)
        self.query = nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH)
        self.to_glance = nn.Linear(3 * TOKEN_WIDTH, GLANCE_WIDTH, bias=False)
        self.to_study = nn.Linear(3 * TOKEN_WIDTH, width, bias=False)

    def forward(
        self, board_features: Tensor, context: Tensor, move_features: Tensor, owners: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Returns a summary of each board, and a description of each move. `owners` names each move's board."""
        squares = self.transformer(board_features, context)
        # A move's first two features are for its arrival and its departure.
        ends = 64 * owners[:, None] + split_features(move_features[:, :2])[1]
        target, origin = (squares.flatten(0, 1).index_select(0, end) for end in ends.unbind(1))
        return self.to_board(squares.mean(1)), torch.cat([origin, target, self.query(origin) * target], 1)


class Scores(NamedTuple):
    """Each tensor has a row for each position. The first three have a slot for each move."""

    glanced: Tensor
    logits: Tensor
    is_move: Tensor
    wdl_logits: Tensor
    think_time: Tensor


class PolicyNetwork(nn.Module):
    is_standardized: Tensor

    def __init__(self, sizes: dict[str, int], width: int, blocks: int = 0, channels: int = 0) -> None:
        super().__init__()
        self.register_buffer("is_standardized", torch.tensor(False))
        self.board_rows = FeatureRows(sizes["boardFeatures"], BOARD_WIDTH, 0.05)
        self.board_facts = FactLayer(sizes["boardFacts"], BOARD_WIDTH)
        self.board_level = nn.Linear(3, BOARD_WIDTH, bias=False)
        self.board_mix = nn.Linear(BOARD_WIDTH, BOARD_WIDTH)

        self.glance_facts = FactLayer(sizes["moveFacts"], GLANCE_WIDTH)
        self.glance_rows = FeatureRows(sizes["moveFeatures"], GLANCE_WIDTH, 0.1)
        self.glance_board = nn.Linear(BOARD_WIDTH, 2 * GLANCE_WIDTH)

        self.study_facts = FactLayer(sizes["moveFacts"], width)
        self.study_rows = FeatureRows(sizes["moveFeatures"], width, 0.1)
        self.study_glance = nn.Linear(GLANCE_WIDTH, width, bias=False)
        self.study_board = nn.Linear(BOARD_WIDTH, 2 * width)
        self.overview = nn.Linear(BOARD_WIDTH + width, width)
        self.compare = nn.Linear(width, width)
        self.compare_overview = nn.Linear(width, 2 * width)
        self.plan_rows = FeatureRows(sizes["moveFeatures"], BOARD_WIDTH, 0.01)
        self.wdl = nn.Linear(width, 3)
        self.squares = SquareLayers(blocks, width) if blocks else None
        self.surroundings = Surroundings(channels, width) if channels else None
        self.clock = ClockLayers(sizes["clockFacts"], width)
        self.register_load_state_dict_pre_hook(PolicyNetwork.add_clock_layers)  # type: ignore[no-untyped-call]

    def add_clock_layers(self, weights: dict[str, Tensor], *_: Any) -> None:
        """Migrates the saved weights of a version 1 network, which had no clock layers."""
        for name, untrained in self.clock.state_dict(prefix="clock.").items():
            weights.setdefault(name, untrained)

    def standardize_by(self, board_facts: Tensor, move_facts: Tensor) -> None:
        """Sets the input scaling from the first batch that a network ever sees. Later calls do nothing."""
        if self.is_standardized:
            return
        self.board_facts.standardize_by(board_facts)
        self.glance_facts.standardize_by(move_facts)
        self.study_facts.standardize_by(move_facts)
        self.is_standardized.fill_(True)

    def score(
        self,
        board_features: Tensor,
        board_facts: Tensor,
        rating: Tensor,
        move_count: Tensor,
        move_features: Tensor,
        move_facts: Tensor,
        clock_facts: Tensor,
    ) -> Scores:
        counts = move_count.long()
        slots = torch.arange(counts.max().clamp(min=CANDIDATES), device=counts.device)  # type: ignore[call-overload]
        is_move = slots < counts[:, None]
        owners = is_move.nonzero()[:, 0]
        # Padding repeats the position's last move.
        places = (counts.cumsum(0) - counts)[:, None] + torch.minimum(slots, counts[:, None] - 1)

        level = describe_level(rating.float())
        board = self.board_rows(board_features) + self.board_facts(board_facts)
        board = (board + self.board_level(level) + self.clock.to_board(clock_facts)).relu()
        glance = self.glance_facts(move_facts) + self.glance_rows(move_features)
        if self.squares:
            summary, ends = self.squares(board_features, board, move_features, owners)
            board, glance = board + summary, glance + self.squares.to_glance(ends)
        board = board + self.board_mix(board).relu()

        bias, query = (part.index_select(0, owners) for part in self.glance_board(board).chunk(2, 1))
        glance = (glance + bias).relu()
        glanced = ((glance * query).sum(1) / GLANCE_WIDTH**0.5)[places].masked_fill(~is_move, NO_MOVE)

        chosen = glanced.topk(CANDIDATES, 1).indices
        candidates = places.gather(1, chosen).flatten()
        features, facts, glance = (moves.index_select(0, candidates) for moves in (move_features, move_facts, glance))
        moves = self.study_facts(facts) + self.study_glance(glance)
        if self.squares:
            moves = moves + self.squares.to_study(ends.index_select(0, candidates))
        if self.surroundings:
            moves = moves + self.surroundings(board_features, features.view(-1, CANDIDATES, 3)).flatten(0, 1)
        gains, overview = self.study(board, features, moves)
        is_chosen = (chosen[:, :, None] == slots).float()
        logits = glanced + (is_chosen * gains[:, :, None]).sum(1)
        think_time = self.clock.think_time(torch.cat([board, overview, level], 1), clock_facts, logits)
        return Scores(glanced, logits, is_move, self.wdl(overview), think_time)

    def study(self, board: Tensor, features: Tensor, moves: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the amount to add to each candidate's logit, and a summary of the position."""
        width = self.compare.in_features
        bias, gate = self.study_board(board)[:, None].chunk(2, 2)
        rows = self.study_rows(features).view(-1, CANDIDATES, width)
        moves = (moves.view(-1, CANDIDATES, width) + bias + rows * (1 + gate)).relu()
        overview = self.overview(torch.cat([board, moves.max(1).values], 1)).relu()
        bias, query = self.compare_overview(overview)[:, None].chunk(2, 2)
        moves = moves + (self.compare(moves) + bias).relu()
        plans = self.plan_rows(features).view(-1, CANDIDATES, BOARD_WIDTH)
        gains = (moves * query).sum(2) / width**0.5 + (plans * board[:, None]).sum(2) / BOARD_WIDTH**0.5
        return gains, overview

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns a logit for each move, in the order given, and each position's WDL probabilities and think time."""
        scores = self.score(*inputs)
        return scores.logits[scores.is_move], scores.wdl_logits.softmax(1), scores.think_time
