"""
The mlp network's forward and backward passes on a CPU, fused and compiled by Numba.

Nearly all the work is adding up rows of the first layer, so those rows and their gradients are 16-bit integers here.
The units are cut into tiles of LANES, and a whole batch goes through one tile before the next, so that the tile's rows
stay in the CPU's cache. A matrix is read as rows of LANES numbers, so a tile's part of its row r is `r * tiles + tile`.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from simd import LANES, load, splat, store, to_floats, to_shorts, total, where_less

# The engine holds the first layer in integers, of which this one stands for 1. Training rounds in the same way.
ACTIVATION_ONE = 255
# This integer stands for the steepest slope that a unit can have in a batch. Typical slopes are far smaller, so they
# keep only a few bits. The rounding adds about 3% of noise to a gradient, and finer steps would let its sums saturate.
STEEPEST_SLOPE = 512
# A larger batch has its integer gradients summed in parts, for the same reason.
POSITIONS_PER_SUM = 16384

Floats = NDArray[np.float32]
Shorts = NDArray[np.int16]


class Positions(NamedTuple):
    # Each position has a list of features for each perspective, of which the first `pieces` are in use.
    features: Shorts
    pieces: NDArray[np.int64]
    buckets: NDArray[np.int64]


class Weights(NamedTuple):
    """The network's weights, or their gradients."""

    features: Floats
    bias: Floats
    # Each bucket has a row for each perspective.
    outputs: Floats


@njit(nogil=True, cache=True)
def forward_tile(
    tile: int, positions: Positions, weights: Weights, rows: Shorts, accumulators: Shorts, outputs: Floats
) -> None:
    features, pieces, buckets = positions
    tiles = len(weights.bias) // LANES
    zero, one = splat(0), splat(1)
    for row in range(len(rows)):
        store(rows, row, to_shorts(load(weights.features, row * tiles + tile) * splat(ACTIVATION_ONE)))
    bias = to_shorts(load(weights.bias, tile) * splat(ACTIVATION_ONE))
    output_weights = weights.outputs
    for position in range(len(features)):
        output = np.float32(0)
        for perspective in range(2):
            sums = bias
            for piece in range(pieces[position]):
                sums = sums + load(rows, features[position, perspective, piece])
            store(accumulators, 2 * position + perspective, sums)
            value = to_floats(sums) * splat(1 / ACTIVATION_ONE)
            value = where_less(zero, value, value, zero)
            value = where_less(value, one, value, one)
            output += total(value * value * load(output_weights, (2 * buckets[position] + perspective) * tiles + tile))
        outputs[position] = output


@njit(nogil=True, cache=True)
def backward_tile(
    tile: int,
    positions: Positions,
    accumulators: Shorts,
    errors: Floats,
    slopes: Floats,
    scales: Floats,
    rows: Shorts,
    gradients: Weights,
) -> None:
    """`slopes` are twice the output weights, in integer units that `scales` turns back into gradients."""
    features, pieces, buckets = positions
    feature_gradient, bias_gradient, output_gradient = gradients
    tiles = len(scales) // LANES
    zero, one = splat(0), splat(1)
    rows[:] = 0
    for position in range(len(features)):
        error = splat(errors[position])
        for perspective in range(2):
            value = to_floats(load(accumulators, 2 * position + perspective)) * splat(1 / ACTIVATION_ONE)
            value = where_less(zero, value, value, zero)
            clipped = where_less(value, one, value, one)
            at = (2 * buckets[position] + perspective) * tiles + tile
            store(output_gradient, at, load(output_gradient, at) + error * clipped * clipped)
            # A unit that is clipped at 1 has no slope.
            slope = error * load(slopes, at) * where_less(value, one, value, zero)
            store(bias_gradient, tile, load(bias_gradient, tile) + slope)
            rounded = to_shorts(slope)
            for piece in range(pieces[position]):
                feature = features[position, perspective, piece]
                store(rows, feature, load(rows, feature) + rounded)
        if (position + 1) % POSITIONS_PER_SUM == 0 or position + 1 == len(features):
            for row in range(len(rows)):
                at = row * tiles + tile
                store(
                    feature_gradient, at, load(feature_gradient, at) + to_floats(load(rows, row)) * load(scales, tile)
                )
            rows[:] = 0
    store(bias_gradient, tile, load(bias_gradient, tile) * load(scales, tile))


def aligned_shorts(*shape: int) -> Shorts:
    """PyTorch aligns its memory to cache lines, and NumPy does not."""
    return torch.empty(shape, dtype=torch.int16).numpy()


def for_each_tile(weights: Weights, work: Callable[[int, Shorts], None]) -> None:
    """Calls `work` with each tile's number, and room for its rows of the first layer."""

    def run(tile: int) -> None:
        work(tile, aligned_shorts(len(weights.features), LANES))

    tiles = range(len(weights.bias) // LANES)
    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        list(threads.map(run, tiles) if torch.get_num_threads() > 1 else map(run, tiles))


class FusedNetwork(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, positions: Positions, *tensors: Tensor) -> Tensor:
        weights = Weights(*(tensor.detach().contiguous().numpy() for tensor in tensors))
        tiles, size = len(weights.bias) // LANES, len(positions.features)
        accumulators = aligned_shorts(tiles, size, 2, LANES)
        outputs = np.empty((tiles, size), np.float32)
        for_each_tile(
            weights, lambda at, rows: forward_tile(at, positions, weights, rows, accumulators[at], outputs[at])
        )
        context.saved = positions, weights, accumulators
        return torch.from_numpy(outputs.sum(axis=0))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        positions, weights, accumulators = context.saved
        errors = gradient.contiguous().numpy()
        steepest = 2 * np.abs(errors).max() * np.abs(weights.outputs).max(axis=0)
        scales = np.maximum(steepest / STEEPEST_SLOPE, np.float32(1e-30))
        slopes = 2 * weights.outputs / scales
        tensors = [torch.zeros(array.shape) for array in weights]
        gradients = Weights(*(tensor.numpy() for tensor in tensors))
        for_each_tile(
            weights,
            lambda at, rows: backward_tile(at, positions, accumulators[at], errors, slopes, scales, rows, gradients),
        )
        return None, *tensors


def fused_outputs(positions: Positions, weights: Tensor, bias: Tensor, output_weights: Tensor) -> Tensor:
    """Gives each position's output before the output bias. `output_weights` has a row for each bucket."""
    tensors = [weights, bias, output_weights.reshape(-1, len(bias))]
    if spare_lanes := -len(bias) % LANES:
        tensors = [pad(tensor, (0, spare_lanes)) for tensor in tensors]
    # Neighbours with the same king buckets read the same rows, and with as many pieces they take the same branches.
    king_buckets = positions.features[:, :, 0] // 768
    order = np.lexsort((positions.pieces.astype(np.int16), *king_buckets.T))
    in_order = Positions(positions.features.take(order, axis=0), positions.pieces[order], positions.buckets[order])
    outputs: Tensor = FusedNetwork.apply(in_order, *tensors)  # type: ignore[no-untyped-call]
    return torch.empty_like(outputs).index_put((torch.from_numpy(order),), outputs)
