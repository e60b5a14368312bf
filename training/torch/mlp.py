"""The mlp engine's network, (N -> H)x2 -> 1 with a squared clipped ReLU. It learns a correction to material."""

from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from export import serialize_graph
from mlp_kernels import ACTIVATION_ONE, Positions, fused_outputs

# An output of 1 is this many centipawns, which keeps both layers' weights at a size that suits one learning rate.
OUTPUT_SCALE = 400.0
MAX_PIECES = 32
ZONE_WEIGHT_LIMIT = 1.25


def plain_outputs(positions: Positions, weights: Tensor, bias: Tensor, output_weights: Tensor) -> Tensor:
    """Computes what `fused_outputs` does, on any device."""
    features = torch.from_numpy(positions.features).to(weights.device).flatten(0, 1).long()
    is_active = (features >= 0).to(weights.dtype)
    sums = embedding_bag(features.clamp(min=0), weights, mode="sum", per_sample_weights=is_active)
    activations = (sums + bias).clamp(0, 1).square().view(len(positions.features), -1)
    buckets = torch.from_numpy(positions.buckets).to(weights.device)
    return (activations @ output_weights.T).gather(1, buckets[:, None])[:, 0]


class Mlp(nn.Module):
    """King zones and output buckets learn only an offset from shared weights, so that rare ones start well."""

    def __init__(self, features: int, hidden: int, zones: int = 1, buckets: int = 1) -> None:
        super().__init__()
        self.input_count = zones * features
        self.feature_weights = nn.Parameter(torch.randn(features, hidden) * 0.04)
        self.feature_bias = nn.Parameter(torch.full((hidden,), 0.1))
        self.output_weights = nn.Parameter(torch.randn(2 * hidden) * 0.02)
        self.output_bias = nn.Parameter(torch.zeros(buckets))
        self.zone_weights = nn.Parameter(torch.zeros(zones, features, hidden)) if zones > 1 else None
        self.bucket_weights = nn.Parameter(torch.zeros(buckets, 2 * hidden)) if buckets > 1 else None

    def first_layer(self) -> Tensor:
        """Returns the feature transformer's weights, with a row for each input."""
        if self.zone_weights is None:
            return self.feature_weights
        return (self.feature_weights + self.zone_weights).flatten(0, 1)

    def output_layers(self) -> Tensor:
        """Returns the output weights, with a row for each bucket."""
        if self.bucket_weights is None:
            return self.output_weights[None]
        return self.output_weights + self.bucket_weights

    def forward(self, features: NDArray[np.int16]) -> Tensor:
        """Returns the centipawns to add to material, for the side to move. The lists of features are padded with -1."""
        # A piece sets one feature in each perspective. The kernels check no index, so padding must never be counted.
        pieces = np.count_nonzero(np.minimum(features[:, 0], features[:, 1]) >= 0, axis=1)
        positions = Positions(features, pieces, (pieces - 1) * len(self.output_bias) // MAX_PIECES)
        compute = fused_outputs if self.output_bias.is_cpu else plain_outputs
        outputs = compute(positions, self.first_layer(), self.feature_bias, self.output_layers())
        return OUTPUT_SCALE * (outputs + self.output_bias[torch.from_numpy(positions.buckets)])


@torch.no_grad()
def import_onnx(network: Mlp, path: Path) -> None:
    """
    Takes over a model's weights. A wider network repeats the model's units, and shares each one's output weights out
    among its copies at random, so that they drift apart. Fresh units would find nothing left to explain, and die.
    """
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    weights = {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}
    width = len(weights["feature_bias"])
    originals = torch.arange(len(network.feature_bias)) % width
    first_layer = weights["feature_weights"] * weights.get("feature_scale", 1)
    by_zone = first_layer.view(-1, len(network.feature_weights), width)[..., originals]
    # The shared weights are the zones' mean, as far as the limit on a zone's own weights allows.
    shared = by_zone.mean(0).clamp(by_zone.amax(0) - ZONE_WEIGHT_LIMIT, by_zone.amin(0) + ZONE_WEIGHT_LIMIT)
    network.feature_weights.copy_(shared)
    if network.zone_weights is not None:
        network.zone_weights.copy_(by_zone - shared)
    network.feature_bias.copy_(weights["feature_bias"][originals])

    whole = weights["output_weights"].T.reshape(-1, 2, width) / OUTPUT_SCALE
    parts = torch.empty(len(whole), 2, len(originals)).uniform_(0.1, 1)
    totals = torch.zeros_like(whole).index_add(2, originals, parts)
    by_bucket = (whole[..., originals] * (parts / totals[..., originals])).flatten(1)
    network.output_weights.copy_(by_bucket.mean(0))
    if network.bucket_weights is not None:
        network.bucket_weights.copy_(by_bucket - by_bucket.mean(0))
    network.output_bias.copy_(weights["output_bias"] / OUTPUT_SCALE)


def export_onnx(network: Mlp, metadata: dict[str, str]) -> bytes:
    """Exports a graph on dense features that any ONNX runtime can run. The engine reads only its four weights."""
    weights = {
        "feature_weights": (network.first_layer() * ACTIVATION_ONE).round().short(),
        "feature_bias": network.feature_bias,
        "output_weights": network.output_layers().T.contiguous() * OUTPUT_SCALE,
        "output_bias": network.output_bias * OUTPUT_SCALE,
    }
    buckets = len(network.output_bias)
    constants = {"zero": 0, "one": 1, "two": 2, "buckets_per_feature": buckets / (2 * MAX_PIECES)}
    constants["feature_scale"] = 1 / ACTIVATION_ONE
    arrays = {name: tensor.detach().cpu().numpy() for name, tensor in weights.items()}
    arrays |= {name: np.array(value, np.float32) for name, value in constants.items()}
    graph = helper.make_graph(
        [
            helper.make_node("Cast", ["feature_weights"], ["integer_weights"], to=TensorProto.FLOAT),
            helper.make_node("Mul", ["integer_weights", "feature_scale"], ["real_weights"]),
            helper.make_node("MatMul", ["features", "real_weights"], ["sums"]),
            helper.make_node("Add", ["sums", "feature_bias"], ["accumulators"]),
            helper.make_node("Clip", ["accumulators", "zero", "one"], ["clipped"]),
            helper.make_node("Mul", ["clipped", "clipped"], ["squared"]),
            helper.make_node("Flatten", ["squared"], ["both_views"]),
            helper.make_node("Gemm", ["both_views", "output_weights", "output_bias"], ["outputs"]),
            # Each piece sets one feature in each perspective.
            helper.make_node("Flatten", ["features"], ["all_features"]),
            helper.make_node("ReduceL1", ["all_features"], ["feature_count"], axes=[1]),
            helper.make_node("Sub", ["feature_count", "two"], ["but_one_piece"]),
            helper.make_node("Mul", ["but_one_piece", "buckets_per_feature"], ["fractional_bucket"]),
            helper.make_node("Cast", ["fractional_bucket"], ["bucket"], to=TensorProto.INT64),
            helper.make_node("GatherElements", ["outputs", "bucket"], ["correction"], axis=1),
        ],
        "mlp",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["batch", 2, network.input_count])],
        [helper.make_tensor_value_info("correction", TensorProto.FLOAT, ["batch", 1])],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    return serialize_graph(graph, metadata)
