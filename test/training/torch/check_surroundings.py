"""Prints how far the surroundings and their gradient are from a plain sum over each piece and each past square."""

import json

import torch

from surroundings import MARKS, Surroundings

torch.manual_seed(1)
layer = Surroundings(3, 5).double()
boards = torch.randint(1, 1 + 52 * 64, (4, 9)) * (torch.rand(4, 9) > 0.2)
boards[0] = 0
moves = torch.randint(384, (4, 2, 3)) + torch.tensor([1, 385, 769])
kernels = layer.rows.view(12, MARKS, 15, 15, -1)


def seen_from(board, end):
    kernel, centre = divmod(end - 1, 64)
    total = torch.zeros(3)
    for plane, square in (divmod(feature - 1, 64) for feature in board if feature):
        mark = plane % 12 if plane < 48 else plane - 36
        total = total + kernels[kernel, mark, 7 + square // 8 - centre // 8, 7 + square % 8 - centre % 8]
    return total.double().relu()


pairs = zip(boards.tolist(), moves.tolist(), strict=True)
plain = [torch.cat([seen_from(board, end) for end in move[:2]]) for board, own in pairs for move in own]
outputs = [layer(boards, moves), layer.to_study(torch.stack(plain)).view(4, 2, 5)]
gradients = [torch.autograd.grad(output.square().sum(), layer.rows)[0] for output in outputs]
errors = [((found - expected).norm() / expected.norm()).item() for found, expected in (outputs, gradients)]
print(json.dumps(errors))
