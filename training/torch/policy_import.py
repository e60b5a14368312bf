"""Reads the weights of an exported policy network back into PyTorch."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import nn

from policy import FactLayer, PolicyNetwork


def import_onnx(network: PolicyNetwork, path: Path) -> None:
    graph = onnx.load(path).graph
    tensors = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    # The exporter stores equal tensors once.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]]
    weights = {name: tensors.get(name, untrained) for name, untrained in network.state_dict().items()}

    # In older files a transposed or scaled weight has lost its name, but the node that reads it has the layer's.
    read_by = {node.name: name for node in graph.node for name in node.input if name.startswith("onnx::MatMul")}
    for name, layer in network.named_modules():
        folded = read_by.get(f"/{name.split('.')[-1]}/MatMul")
        if isinstance(layer, nn.Linear) and folded in tensors:
            weights[f"{name}.weight"] = tensors[folded] if isinstance(layer, FactLayer) else tensors[folded].T
    network.load_state_dict(weights)
