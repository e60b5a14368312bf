"""Muon: momentum whose step is made orthogonal. PyTorch's own works in bfloat16, which most CPUs only emulate."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
# These published Newton-Schulz coefficients drive every singular value to about 1 in five rounds.
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ROUNDS = 5
# Scaling by this times the root of a matrix's longer side matches Adam's step size, so one learning rate serves both.
ADAM_STEP_SIZE = 0.2


def orthogonalize(matrices: Tensor) -> Tensor:
    """Takes a stack of matrices, since a GPU needs as long for one as for many."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(ROUNDS):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=cubic, alpha=quintic), matrices, beta=linear)
    return matrices


class Muon(torch.optim.Optimizer):
    """Optimises the weights of hidden layers only. A convolution counts as a matrix with a row for each filter."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
            for matrix in group["params"]:
                if matrix.grad is not None:
                    by_shape[matrix.shape].append(matrix)
            for matrices in by_shape.values():
                directions = orthogonalize(torch.stack([self.momentum_of(matrix).flatten(1) for matrix in matrices]))
                rate = group["lr"] * ADAM_STEP_SIZE * max(directions.shape[1:]) ** 0.5
                for matrix, direction in zip(matrices, directions, strict=True):
                    matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(direction.view_as(matrix), alpha=rate)

    def momentum_of(self, matrix: Tensor) -> Tensor:
        """Updates the gradient's running average, and looks one step ahead along it, as Nesterov's method does."""
        assert matrix.grad is not None
        if not self.state[matrix]:
            self.state[matrix]["average"] = torch.zeros_like(matrix)
        return matrix.grad.lerp(self.state[matrix]["average"].lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)
