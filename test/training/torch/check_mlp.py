"""Prints how far the fast network and its ONNX graph are from the same network written plainly."""

import json

import numpy as np
import onnx
import torch
from onnx.reference import ReferenceEvaluator

from mlp import OUTPUT_SCALE, Mlp, SparseInput, export_onnx


def relative_error(value, expected):
    return ((value - expected).abs().max() / expected.abs().max()).item()


torch.manual_seed(1)
network = Mlp(768, 32, zones=4, buckets=8)
# Large enough that some units are clipped at each end.
network.feature_weights.data *= 5
for own in (network.zone_weights, network.bucket_weights, network.output_bias):
    own.data.normal_(0, 0.05)
padded = np.random.default_rng(1).integers(0, 3072, (31, 2, 32), dtype=np.int16)
for row in range(31):
    padded[row, :, row + 2 :] = -1
dense = torch.nn.functional.one_hot(torch.from_numpy(padded).long() + 1, 3073).sum(2)[..., 1:].float()
buckets = [(pieces - 1) // 4 for pieces in range(2, 33)]

first_layer = network.feature_weights.repeat(4, 1) + network.zone_weights.flatten(0, 1)
activations = (dense @ first_layer + network.feature_bias).clamp(0, 1).square().flatten(1)
output_weights = network.output_weights + network.bucket_weights[buckets]
plain = OUTPUT_SCALE * ((activations * output_weights).sum(1) + network.output_bias[buckets])
fast = network(SparseInput(padded, 3072))
gradients = [torch.autograd.grad(output.square().sum(), list(network.parameters())) for output in (fast, plain)]
graph = ReferenceEvaluator(onnx.load_from_string(export_onnx(network, {})))
exported = torch.from_numpy(graph.run(None, {"features": dense.numpy()})[0][:, 0])

errors = {"gradientError": max(map(relative_error, *gradients)), "exportError": relative_error(exported, plain)}
print(json.dumps(errors))
