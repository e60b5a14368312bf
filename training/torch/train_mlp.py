"""Fits the mlp network to the batch stream. `rookery train mlp` starts it."""

import copy
import math
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from batches import Batch, stream_batches
from checkpoint import Checkpoint, write_atomically
from job import UserError, emit, run_job
from mlp import Mlp, SparseInput, export_onnx

# Scores are compared as expected results, sigmoid(centipawns / scale), so that errors count most in level positions.
RESULT_SCALE = 200.0
# That curve is flat once a game is won. A little of a wider one teaches the network to go on making progress.
WIDE_SCALE = 800.0
WIDE_WEIGHT = 0.25

WEIGHT_DECAY = 0.01
WARM_UP_SHARE = 0.005
FINAL_RATE_SHARE = 0.005
VALIDATIONS = 25
MAX_VALIDATION_POSITIONS = 400_000
STEPS_PER_EVENT = 100


def batch_loss(network: Mlp, batch: Batch) -> Tensor:
    correction = network(SparseInput(batch["features"], len(network.feature_weights)))
    predicted = correction + torch.from_numpy(batch["material"]).to(correction.device)
    target = torch.from_numpy(batch["score"]).to(correction.device)

    def squared_error(scale: float) -> Tensor:
        return (torch.sigmoid(predicted / scale) - torch.sigmoid(target / scale)).square().mean()

    return squared_error(RESULT_SCALE) + WIDE_WEIGHT * squared_error(WIDE_SCALE)


def rate_share(progress: float) -> float:
    """A short warm-up, then a cosine down to nearly nothing."""
    cosine = (1 + math.cos(math.pi * progress)) / 2
    return min(1.0, progress / WARM_UP_SHARE) * (FINAL_RATE_SHARE + (1 - FINAL_RATE_SHARE) * cosine)


class Trainer:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.settings = job["settings"]
        torch.manual_seed(self.settings["seed"])
        self.network = Mlp(job["features"], self.settings["hidden"]).to("cuda" if torch.cuda.is_available() else "cpu")
        self.optimizer = torch.optim.AdamW(self.network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
        self.step = 0
        self.best_loss = math.inf
        self.best_weights: dict[str, Tensor] = {}
        self.checkpoint = Checkpoint(Path(job["output"]), self.settings)
        if saved := self.checkpoint.load(job["force"]):
            self.network.load_state_dict(saved["network"])
            self.optimizer.load_state_dict(saved["optimizer"])
            self.step, self.best_loss, self.best_weights = saved["step"], saved["best_loss"], saved["best_weights"]
        with closing(stream_batches([*job["stream"], "--split=validation"])) as batches:
            self.held_out = list(islice(batches, math.ceil(MAX_VALIDATION_POSITIONS / self.settings["batch_size"])))

    def fit(self) -> None:
        steps = self.settings["steps"]
        steps_per_validation = math.ceil(steps / VALIDATIONS)
        self.validate(training_loss=None)
        # A resumed run takes a new order, or it would see its first batches twice.
        seed = (self.settings["seed"] + self.step) % 2**32
        losses: list[float] = []
        with closing(stream_batches([*self.job["stream"], "--epochs=0", f"--seed={seed}"])) as batches:
            for batch in islice(batches, steps - self.step):
                losses.append(self.learn(batch))
                if self.step % steps_per_validation == 0 or self.step == steps:
                    self.validate(sum(losses) / len(losses))
                    losses.clear()
                elif self.step % STEPS_PER_EVENT == 0:
                    emit(step=self.step)

    def learn(self, batch: Batch) -> float:
        self.step += 1
        rate = self.settings["learning_rate"] * rate_share(self.step / self.settings["steps"])
        self.optimizer.param_groups[0]["lr"] = rate
        loss = batch_loss(self.network, batch)
        self.optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self.optimizer.step()
        # The engine sums these in 16 bits.
        limit = self.job["max_feature_weight"]
        self.network.feature_weights.data.clamp_(-limit, limit)
        self.network.feature_bias.data.clamp_(-limit, limit)
        return loss.item()

    @torch.no_grad()
    def validate(self, training_loss: float | None) -> None:
        total = sum(batch_loss(self.network, batch).item() * len(batch["score"]) for batch in self.held_out)
        loss = total / sum(len(batch["score"]) for batch in self.held_out)
        if not math.isfinite(loss):
            raise UserError("the loss is no longer a number: lower --learning-rate")
        if loss < self.best_loss:
            self.best_loss, self.best_weights = loss, copy.deepcopy(self.network.state_dict())
        self.checkpoint.save(
            {
                "step": self.step,
                "network": self.network.state_dict(),
                "optimizer": self.optimizer.state_dict(),
                "best_loss": self.best_loss,
                "best_weights": self.best_weights,
            }
        )
        emit(step=self.step, losses={"training": training_loss, "validation": loss, "best": self.best_loss})


def train(job: dict[str, Any]) -> None:
    torch.set_num_threads(job["threads"])
    # Adam's averages for rare features decay into denormal numbers, which CPUs handle many times slower.
    torch.set_flush_denormal(True)
    trainer = Trainer(job)
    trainer.fit()
    write_atomically(Path(job["output"]), export_onnx(trainer.best_weights, job["metadata"]))
    trainer.checkpoint.path.unlink()


if __name__ == "__main__":
    run_job(train)
