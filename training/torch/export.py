"""Writes networks as ONNX files with Rookery's metadata."""

import io
import math
import warnings
import zlib

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

OPSET = 17
FLOAT = onnx.TensorProto.FLOAT
LARGE_TENSOR = 4096


def serialize(model: onnx.ModelProto, metadata: dict[str, str]) -> bytes:
    model.producer_name = "rookery"
    model.ClearField("producer_version")
    onnx.helper.set_model_props(model, metadata)
    onnx.checker.check_model(model, full_check=True)
    return bytes(model.SerializeToString())


def serialize_graph(graph: onnx.GraphProto, metadata: dict[str, str]) -> bytes:
    """Serialises a graph with a checksum of its weights, for an engine that reads them without ONNX Runtime."""
    model = onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", OPSET)])
    checksum = zlib.crc32(b"".join(tensor.raw_data for tensor in graph.initializer))
    return serialize(model, metadata | {"weights_crc32": str(checksum)})


def halve_weights(graph: onnx.GraphProto) -> None:
    """Stores the large tensors in float16. A runtime widens them once, as it loads the file."""
    large = [each for each in graph.initializer if each.data_type == FLOAT and math.prod(each.dims) >= LARGE_TENSOR]
    widened = {tensor.name: f"{tensor.name}.float32" for tensor in large}
    for node in graph.node:
        node.input[:] = [widened.get(name, name) for name in node.input]
    for tensor in large:
        graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [widened[tensor.name]], to=FLOAT))
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype("float16"), tensor.name))


def trace(
    network: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    free_axes: dict[str, dict[int, str]] | None = None,
    keep_weights: bool = False,
) -> onnx.ModelProto:
    """
    Traces the network on sample `inputs`. The first axis of every tensor is "batch", unless `free_axes` names it. With
    `keep_weights`, nothing is folded into the weights, so that they can be read back by their names.
    """
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs another package.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "batch"} for name in [*inputs, *outputs]} | (free_axes or {}),
            opset_version=OPSET,
            do_constant_folding=not keep_weights,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def export_module(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], metadata: dict[str, str]) -> bytes:
    return serialize(trace(network, inputs, outputs), metadata)
