"""The training loop for every kind of network. Each kind supplies a `Recipe`, and `training/trainer.ts` the job."""

import copy
import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from batches import Batch, repeat_later, stream_batches
from checkpoint import Checkpoint, load_weights, save_weights, write_atomically
from job import UserError, emit, run_job
from ranks import DEVICE, IS_FIRST, RANK, RANKS, average_gradients, broadcast, process_group

WARM_UP_SHARE = 0.005
FINAL_RATE_SHARE = 0.005
VALIDATIONS = 25
SECONDS_PER_EVENT = 0.5

Job = dict[str, Any]
# One batch from each of the job's streams, by the stream's name.
Batches = dict[str, Batch]
# Each metric is a mean over a batch. The one called "loss" is minimised, and the others are only reported.
Metrics = dict[str, Tensor]


def cosine_schedule(progress: float) -> float:
    """Warms the learning rate up briefly, then decays it along a cosine to nearly zero."""
    cosine = (1 + math.cos(math.pi * progress)) / 2
    return min(1.0, progress / WARM_UP_SHARE) * (FINAL_RATE_SHARE + (1 - FINAL_RATE_SHARE) * cosine)


@dataclass
class Source:
    """Batches that a recipe makes itself, in place of the job's streams."""

    held_out: list[Batches]
    # Yields batches for ever, in an order that the seed determines.
    shuffled: Callable[[int], Iterator[Batches]]


@dataclass
class Recipe:
    # The network is already on DEVICE. It is in training mode for a step, and in evaluation mode otherwise.
    network: nn.Module
    # Each group's learning rate is taken as its peak.
    optimizers: list[torch.optim.Optimizer]
    measure: Callable[[Batches], Metrics]
    # Returns the model file's bytes. By then the network holds its best weights, and is on the CPU.
    export: Callable[[], bytes]
    # Gives the network the weights of a model file, for the kinds of network that can start from one.
    import_onnx: Callable[[Path], None] | None = None
    after_step: Callable[[], None] = lambda: None
    # Maps the share of the run that is done to the share of the peak learning rate.
    schedule: Callable[[float], float] = cosine_schedule
    source: Source | None = None
    # The metrics that the validation data must yield, each with the error to show if it does not.
    needs: dict[str, str] = field(default_factory=dict)


def to_tensors(batch: Batch) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(DEVICE) for name, array in batch.items()}


def count_positions(batches: Batches) -> int:
    return sum(len(next(iter(batch.values()))) for batch in batches.values())


def mean_of(weighted: Iterable[tuple[dict[str, float], int]]) -> dict[str, float]:
    """NaN stands for a batch without the metric's label, and is passed over, unless it is the loss."""
    sums: dict[str, tuple[float, int]] = {}
    for metrics, weight in weighted:
        for name, value in metrics.items():
            if name == "loss" or math.isfinite(value):
                total, count = sums.get(name, (0.0, 0))
                sums[name] = (total + value * weight, count + weight)
    return {name: total / count for name, (total, count) in sums.items()}


class Trainer:
    def __init__(self, job: Job, recipe: Recipe) -> None:
        self.job = job
        self.settings = job["settings"]
        self.recipe = recipe
        self.peak_rates = [group["lr"] for group in self.groups()]
        self.step = 0
        # The seconds of CPU time that this process has spent on training, without validation.
        self.seconds = 0.0
        self.history: list[dict[str, Any]] = []
        self.best_loss = math.inf
        self.best_weights: dict[str, Tensor] = {}
        self.checkpoint = Checkpoint(Path(job["output"]), self.settings, job["fingerprints"])
        if saved := broadcast(self.checkpoint.load(job["force"]) if IS_FIRST else None):
            self.restore(saved)
        elif "start_from" in self.settings:
            self.start_from(Path(self.settings["start_from"]))

    def start_from(self, path: Path) -> None:
        if self.recipe.import_onnx and path.suffix.lower() == ".onnx":
            self.recipe.import_onnx(path)
        else:
            load_weights(self.recipe.network, path)

    def groups(self) -> list[dict[str, Any]]:
        return [group for optimizer in self.recipe.optimizers for group in optimizer.param_groups]

    def restore(self, saved: dict[str, Any]) -> None:
        self.recipe.network.load_state_dict(saved["network"])
        for optimizer, state in zip(self.recipe.optimizers, saved["optimizers"], strict=False):
            optimizer.load_state_dict(state)
        self.step, self.seconds, self.history = saved["step"], saved["seconds"], saved["history"]
        self.best_loss, self.best_weights = saved["best_loss"], saved["best_weights"]

    def save(self) -> None:
        self.checkpoint.save(
            {
                "step": self.step,
                "seconds": self.seconds,
                "history": self.history,
                "network": self.recipe.network.state_dict(),
                "optimizers": [optimizer.state_dict() for optimizer in self.recipe.optimizers],
                "best_loss": self.best_loss,
                "best_weights": self.best_weights,
            }
        )

    def progress(self) -> float:
        """The share of the run that is done."""
        if "minutes" in self.settings:
            return float(min(1.0, self.seconds / 60 / self.settings["minutes"]))
        return float(self.step / self.settings["steps"])

    def read_held_out(self) -> list[Batches]:
        """A stream that runs out before the others starts again."""
        limit = math.ceil(self.job["validation_positions"] / self.settings["batch_size"])
        streams = {}
        for name, command in self.job["streams"].items():
            with stream_batches([*command, "--split=validation"]) as batches:
                streams[name] = list(islice(batches, limit))
        longest = max(map(len, streams.values()))
        return [{name: batches[at % len(batches)] for name, batches in streams.items()} for at in range(longest)]

    @contextmanager
    def training_batches(self) -> Iterator[Iterator[Batches]]:
        # A resumed run takes a new order, or it would see its first batches twice.
        seed = (self.settings["seed"] + self.step) % 2**32
        if self.recipe.source:
            yield islice(self.recipe.source.shuffled(seed), RANK, None, RANKS)
            return
        count = self.job["loaders"]
        flags = ["--epochs=0", f"--seed={seed}", f"--shards={RANKS * count}"]
        with ExitStack() as stack:
            loaders = [
                {
                    name: stack.enter_context(stream_batches([*command, *flags, f"--shard={shard}"]))
                    for name, command in self.job["streams"].items()
                }
                for shard in range(RANK * count, (RANK + 1) * count)
            ]
            fresh = ({name: next(stream) for name, stream in streams.items()} for streams in cycle(loaders))
            yield repeat_later(fresh, self.settings.get("reuse", 1))

    def fit(self) -> None:
        source = self.recipe.source
        validations = self.job.get("validations", VALIDATIONS)
        recent: list[tuple[dict[str, float], int]] = []
        reported_at = -math.inf
        with self.training_batches() as batches:
            held_out = [] if not IS_FIRST else source.held_out if source else self.read_held_out()
            self.validate(held_out, training=None)
            while self.progress() < 1:
                stage = int(self.progress() * validations)
                started_at = time.process_time()
                recent.append((self.train_step(next(batches)), 1))
                self.seconds += time.process_time() - started_at
                if "minutes" in self.settings:
                    # Elapsed time sets the learning rate and the end of this run, so the ranks must agree on it.
                    self.seconds = broadcast(self.seconds)
                if int(self.progress() * validations) > stage:
                    self.validate(held_out, mean_of(recent))
                    recent.clear()
                elif time.monotonic() > reported_at + SECONDS_PER_EVENT:
                    reported_at = time.monotonic()
                    emit(step=self.step, seconds=self.seconds)

    def measure(self, batches: Batches) -> Metrics:
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=self.settings.get("bf16", False)):
            return self.recipe.measure(batches)

    def train_step(self, batches: Batches) -> dict[str, float]:
        self.step += 1
        share = self.recipe.schedule(self.progress())
        for group, peak in zip(self.groups(), self.peak_rates, strict=True):
            group["lr"] = peak * share
        metrics = self.measure(batches)
        self.recipe.network.zero_grad()
        metrics["loss"].backward()  # type: ignore[no-untyped-call]
        average_gradients(self.recipe.network)
        for optimizer in self.recipe.optimizers:
            optimizer.step()
        self.recipe.after_step()
        return {name: value.item() for name, value in metrics.items()}

    @torch.no_grad()
    def validate(self, held_out: list[Batches], training: dict[str, float] | None) -> None:
        if not IS_FIRST:
            return
        network = self.recipe.network.eval()
        validation = mean_of(
            ({name: value.item() for name, value in self.measure(batches).items()}, count_positions(batches))
            for batches in held_out
        )
        network.train()
        if not all(math.isfinite(metrics["loss"]) for metrics in (validation, training) if metrics):
            raise UserError("the loss is no longer a number: lower --learning-rate")
        for name, message in self.recipe.needs.items():
            if name not in validation:
                raise UserError(message)
        if validation["loss"] < self.best_loss:
            self.best_loss, self.best_weights = validation["loss"], copy.deepcopy(network.state_dict())
        measurement = {"step": self.step, "seconds": self.seconds, "training": training, "validation": validation}
        if not self.history or self.history[-1]["step"] < self.step:
            self.history.append(measurement)
        self.save()
        emit(**measurement)

    def finish(self) -> None:
        network = self.recipe.network.cpu().eval()
        network.load_state_dict(self.best_weights)
        if "save_weights" in self.job:
            save_weights(network, Path(self.job["save_weights"]))
        write_atomically(Path(self.job["output"]), self.recipe.export())
        self.checkpoint.path.unlink()
        emit(step=self.step, seconds=self.seconds, history=self.history)


def run_recipe(make_recipe: Callable[[Job], Recipe]) -> None:
    """Runs a training script from start to finish."""

    def train(job: Job) -> None:
        torch.set_num_threads(job["threads"])
        # Adam's averages for rare features decay into denormal numbers, which CPUs handle many times slower.
        torch.set_flush_denormal(True)
        # Every rank starts with the same weights, since it draws them from the same seed.
        torch.manual_seed(job["settings"]["seed"])
        with process_group():
            trainer = Trainer(job, make_recipe(job))
            trainer.fit()
        if IS_FIRST:
            trainer.finish()

    run_job(train)
