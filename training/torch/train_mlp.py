"""Fits the mlp network to the batch stream. `rookery train mlp` starts it."""

import torch
from torch import Tensor

from batches import Batch
from mlp import Mlp, SparseInput, export_onnx
from trainer import DEVICE, Job, Recipe, run_recipe

# Scores are compared as expected results, sigmoid(centipawns / scale), so that errors count most in level positions.
RESULT_SCALE = 200.0
# That curve is flat once a game is won. A little of a wider one teaches the network to go on making progress.
WIDE_SCALE = 800.0
WIDE_WEIGHT = 0.25

WEIGHT_DECAY = 0.01


def batch_loss(network: Mlp, batch: Batch) -> Tensor:
    correction = network(SparseInput(batch["features"], len(network.feature_weights)))
    predicted = correction + torch.from_numpy(batch["material"]).to(correction.device)
    target = torch.from_numpy(batch["score"]).to(correction.device)

    def squared_error(scale: float) -> Tensor:
        return (torch.sigmoid(predicted / scale) - torch.sigmoid(target / scale)).square().mean()

    return squared_error(RESULT_SCALE) + WIDE_WEIGHT * squared_error(WIDE_SCALE)


def make_recipe(job: Job) -> Recipe:
    settings = job["settings"]
    network = Mlp(job["features"], settings["hidden"]).to(DEVICE)

    def clamp_weights() -> None:
        """The engine sums these in 16 bits."""
        limit = job["max_feature_weight"]
        network.feature_weights.data.clamp_(-limit, limit)
        network.feature_bias.data.clamp_(-limit, limit)

    return Recipe(
        network,
        [torch.optim.AdamW(network.parameters(), settings["learning_rate"], weight_decay=WEIGHT_DECAY, fused=True)],
        measure=lambda batches: {"loss": batch_loss(network, batches["positions"])},
        export=lambda: export_onnx(network.state_dict(), job["metadata"]),
        after_step=clamp_weights,
    )


if __name__ == "__main__":
    run_recipe(make_recipe)
