"""The mlp engine's network, (768 -> H)x2 -> 1 with a squared clipped ReLU. It learns a correction to material."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from export import serialize_graph

# Centipawns for an output of 1. It keeps both layers' weights at a size that suits one learning rate.
OUTPUT_SCALE = 400.0


@dataclass
class Bags:
    """Lists of row numbers laid end to end, with the start of each list."""

    members: Tensor
    starts: Tensor

    @staticmethod
    def of(members: NDArray[Any], sizes: NDArray[Any]) -> "Bags":
        starts = np.cumsum(sizes) - sizes
        return Bags(torch.from_numpy(members.astype(np.int32)), torch.from_numpy(starts.astype(np.int32)))

    def sum_rows(self, table: Tensor) -> Tensor:
        return embedding_bag(self.members.to(table.device), table, self.starts.to(table.device), mode="sum")


class SparseInput:
    """A batch's active features, listed by view for the forward pass and by feature for the backward pass."""

    def __init__(self, padded: NDArray[np.int16], feature_count: int) -> None:
        views = padded.reshape(-1, padded.shape[-1])
        is_active = views >= 0
        features = views[is_active]
        sizes = is_active.sum(axis=1)
        owners = np.repeat(np.arange(len(views), dtype=np.int32), sizes)
        self.by_view = Bags.of(features, sizes)
        order = np.argsort(features, kind="stable")
        self.by_feature = Bags.of(owners[order], np.bincount(features, minlength=feature_count))


class SparseLinear(torch.autograd.Function):
    """The gradient is itself a sum of rows, which runs twice as fast as embedding_bag's own backward pass."""

    @staticmethod
    def forward(context: Any, weight: Tensor, inputs: SparseInput) -> Tensor:
        context.inputs = inputs
        return inputs.by_view.sum_rows(weight.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.inputs.by_feature.sum_rows(gradient), None


class OutputLayer(torch.autograd.Function):
    """Bias, activation and output weights in one. It works in place, since passes over memory are its whole cost."""

    @staticmethod
    def forward(context: Any, sums: Tensor, bias: Tensor, weight: Tensor) -> Tensor:
        context.clipped = sums.detach().add_(bias).clamp_(0, 1).view(-1, len(weight))
        context.squared = context.clipped.square()
        context.weight = weight.detach()
        return torch.mv(context.squared, weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weight_gradient = gradient @ context.squared
        # frac turns exactly 1 into 0: a saturated unit has no slope.
        slopes = context.clipped.frac_().mul_(2 * context.weight).mul_(gradient[:, None])
        by_view = slopes.view(2 * len(gradient), -1)
        return by_view, by_view.sum(0), weight_gradient


class Mlp(nn.Module):
    def __init__(self, features: int, hidden: int) -> None:
        super().__init__()
        self.feature_weights = nn.Parameter(torch.randn(features, hidden) * 0.04)
        self.feature_bias = nn.Parameter(torch.full((hidden,), 0.1))
        self.output_weights = nn.Parameter(torch.randn(2 * hidden) * 0.02)
        self.output_bias = nn.Parameter(torch.zeros(1))

    def forward(self, inputs: SparseInput) -> Tensor:
        """Centipawns to add to material, for the side to move."""
        sums = SparseLinear.apply(self.feature_weights, inputs)  # type: ignore[no-untyped-call]
        output: Tensor = OutputLayer.apply(sums, self.feature_bias, self.output_weights)  # type: ignore[no-untyped-call]
        return OUTPUT_SCALE * (output + self.output_bias)


def export_onnx(state: dict[str, Tensor], metadata: dict[str, str]) -> bytes:
    """A graph that any ONNX runtime can run, from dense features. The engine reads only its four named weights."""
    weights = {name: tensor.cpu().numpy() for name, tensor in state.items()}
    weights["output_weights"] = weights["output_weights"][:, None] * OUTPUT_SCALE
    weights["output_bias"] = weights["output_bias"] * OUTPUT_SCALE
    bounds = {"zero": np.array(0, np.float32), "one": np.array(1, np.float32)}
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["features", "feature_weights"], ["sums"]),
            helper.make_node("Add", ["sums", "feature_bias"], ["accumulators"]),
            helper.make_node("Clip", ["accumulators", "zero", "one"], ["clipped"]),
            helper.make_node("Mul", ["clipped", "clipped"], ["squared"]),
            helper.make_node("Flatten", ["squared"], ["both_views"]),
            helper.make_node("Gemm", ["both_views", "output_weights", "output_bias"], ["correction"]),
        ],
        "mlp",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["batch", 2, len(weights["feature_weights"])])],
        [helper.make_tensor_value_info("correction", TensorProto.FLOAT, ["batch", 1])],
        [numpy_helper.from_array(array, name) for name, array in (weights | bounds).items()],
    )
    return serialize_graph(graph, metadata)
