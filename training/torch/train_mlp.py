"""Fits the mlp network to the batch stream. `rookery train mlp` starts it."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from batches import Batch
from mlp import ZONE_WEIGHT_LIMIT, Mlp, export_onnx, import_onnx
from ranks import DEVICE
from trainer import Job, Recipe, run_recipe

# Scores are compared as expected results, sigmoid(centipawns / scale), so that errors count most in level positions.
RESULT_SCALE = 200.0
# That sigmoid is flat once a game is won, so a wider one with a small weight teaches the network to make progress.
WIDE_SCALE = 800.0
WIDE_WEIGHT = 0.25

WEIGHT_DECAY = 0.01
# A king zone's own weights see a small part of the data, and would overfit without stronger decay.
ZONE_WEIGHT_DECAY = 0.1


def batch_loss(network: Mlp, batch: Batch, result_weight: float) -> Tensor:
    """`result_weight` is the share of the target that a game's result has, in the positions that come with one."""
    material, score = (torch.from_numpy(batch[name]).to(DEVICE) for name in ("material", "score"))
    predicted = network(batch["features"]) + material
    target = torch.sigmoid(score / RESULT_SCALE)
    if result_weight:
        result = torch.from_numpy(batch["result"]).to(DEVICE)
        target = torch.where(result.isnan(), target, target.lerp((result + 1) / 2, result_weight))
    wide_error = mse_loss(torch.sigmoid(predicted / WIDE_SCALE), torch.sigmoid(score / WIDE_SCALE))
    return mse_loss(torch.sigmoid(predicted / RESULT_SCALE), target) + WIDE_WEIGHT * wide_error


def make_recipe(job: Job) -> Recipe:
    settings = job["settings"]
    network = Mlp(job["features"], settings["hidden"], settings.get("zones", 1), settings.get("buckets", 1)).to(DEVICE)

    def clamp_weights() -> None:
        """Clamps the first layer's weights, since the engine's accumulators have 16 bits."""
        limit = job["max_feature_weight"]
        if network.zone_weights is None:
            network.feature_weights.data.clamp_(-limit, limit)
        else:
            network.feature_weights.data.clamp_(ZONE_WEIGHT_LIMIT - limit, limit - ZONE_WEIGHT_LIMIT)
            network.zone_weights.data.clamp_(-ZONE_WEIGHT_LIMIT, ZONE_WEIGHT_LIMIT)
        network.feature_bias.data.clamp_(-limit, limit)

    groups: list[dict[str, Any]] = [{"params": [p for p in network.parameters() if p is not network.zone_weights]}]
    if network.zone_weights is not None:
        groups.append({"params": [network.zone_weights], "weight_decay": ZONE_WEIGHT_DECAY})
    return Recipe(
        network,
        [torch.optim.AdamW(groups, settings["learning_rate"], weight_decay=WEIGHT_DECAY, fused=True)],
        measure=lambda batches: {"loss": batch_loss(network, batches["positions"], settings.get("result_weight", 0))},
        export=lambda: export_onnx(network, job["metadata"]),
        import_onnx=lambda path: import_onnx(network, path),
        after_step=clamp_weights,
    )


if __name__ == "__main__":
    run_recipe(make_recipe)
