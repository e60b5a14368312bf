"""Prints how far the network's two forward passes and its ONNX graph are from the same network written plainly."""

import json
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.reference import ReferenceEvaluator

import mlp
import mlp_kernels
from mlp import OUTPUT_SCALE, Mlp, export_onnx, import_onnx


def relative_error(value, expected):
    return ((value - expected).norm() / expected.norm()).item()


torch.manual_seed(1)
torch.set_num_threads(2)
# The batch is summed in several parts, and the width is a tile and a half.
mlp_kernels.POSITIONS_PER_SUM = 8
network = Mlp(768, 96, zones=4, buckets=8)
# Large enough that some units are clipped at each end.
network.feature_weights.data *= 5
for own in (network.zone_weights, network.bucket_weights, network.output_bias):
    own.data.normal_(0, 0.05)
# The weights are on the engine's grid. The bias is a hair off it, so that no unit lies on the very edge of its range.
for weights in (network.feature_weights, network.zone_weights, network.feature_bias):
    weights.data.mul_(255).round_().div_(255)
network.feature_bias.data += 1e-5
padded = np.random.default_rng(1).integers(0, 3072, (31, 2, 32), dtype=np.int16)
for row in range(31):
    padded[row, :, row + 2 :] = -1
dense = torch.nn.functional.one_hot(torch.from_numpy(padded).long() + 1, 3073).sum(2)[..., 1:].float()
buckets = [(pieces - 1) // 4 for pieces in range(2, 33)]

first_layer = network.feature_weights.repeat(4, 1) + network.zone_weights.flatten(0, 1)
activations = (dense @ first_layer + network.feature_bias).clamp(0, 1).square().flatten(1)
output_weights = network.output_weights + network.bucket_weights[buckets]
expected = OUTPUT_SCALE * ((activations * output_weights).sum(1) + network.output_bias[buckets])


def gradients(output):
    return torch.autograd.grad(output.square().sum(), list(network.parameters()), retain_graph=True)


def errors_of(output):
    gradient_error = max(map(relative_error, gradients(output), gradients(expected)))
    return {"output": relative_error(output, expected), "gradient": gradient_error}


exported = export_onnx(network, {})
graph = ReferenceEvaluator(onnx.load_from_string(exported))
wider = Mlp(768, 128, zones=4, buckets=8)
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "net.onnx"
    path.write_bytes(exported)
    import_onnx(wider, path)
errors = {
    "fused": errors_of(network(padded)),
    "exported": relative_error(torch.from_numpy(graph.run(None, {"features": dense.numpy()})[0][:, 0]), expected),
    "imported": relative_error(wider(padded), expected),
}
# A GPU takes the other path.
mlp.fused_outputs = mlp.plain_outputs
print(json.dumps(errors | {"plain": errors_of(network(padded))}))
