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
network = Mlp(768, 32)
# Large enough that some units are clipped at each end.
network.feature_weights.data *= 5
padded = np.random.default_rng(1).integers(0, 768, (16, 2, 32), dtype=np.int16)
padded[::2, :, 20:] = -1
dense = torch.nn.functional.one_hot(torch.from_numpy(padded).long() + 1, 769).sum(2)[..., 1:].float()

activations = (dense @ network.feature_weights + network.feature_bias).clamp(0, 1).square().flatten(1)
plain = OUTPUT_SCALE * (activations @ network.output_weights + network.output_bias)
fast = network(SparseInput(padded, 768))
gradients = [torch.autograd.grad(output.square().sum(), list(network.parameters())) for output in (fast, plain)]
graph = ReferenceEvaluator(onnx.load_from_string(export_onnx(network.state_dict(), {})))
exported = torch.from_numpy(graph.run(None, {"features": dense.numpy()})[0][:, 0])

errors = {"gradientError": max(map(relative_error, *gradients)), "exportError": relative_error(exported, plain)}
print(json.dumps(errors))
