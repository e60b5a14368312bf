"""Exports a value network that knows nothing of Rookery. Train your own in its place.

python examples/value_net.py value-net.onnx
rookery move --engine convnet --option Model=value-net.onnx --option Encoding=planes-12
"""

import sys

import torch
from torch import nn

# The input is planes-12: [batch, plane, rank, file], with White's pawn to king and then Black's.
# The output is from -1 to 1 for White, and Rookery reads it as tanh(centipawns / 600).
layer = nn.Linear(12 * 8 * 8, 1, bias=False)
network = nn.Sequential(nn.Flatten(), layer, nn.Tanh())

# In place of training: material, and 10 centipawns for each rank that a pawn has advanced.
white = torch.tensor([100.0, 320, 330, 500, 900, 0])[:, None, None].repeat(1, 8, 8)
white[0] += 10 * (torch.arange(8)[:, None] - 1)
layer.weight.data = torch.cat([white, -white.flip(1)]).reshape(1, -1) / 600

torch.onnx.export(
    network,
    (torch.zeros(1, 12, 8, 8),),
    sys.argv[1],
    input_names=["board"],
    output_names=["value"],
    dynamic_axes={"board": {0: "batch"}, "value": {0: "batch"}},
    dynamo=False,
)
