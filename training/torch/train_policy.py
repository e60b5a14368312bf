"""Fits the policy engine's own network. `rookery train policy` starts it."""

import torch
from torch import Tensor, nn

from export import halve_weights, serialize, trace
from policy import PolicyNetwork, Scores
from policy_fitting import cross_entropy, make_optimizers, measure_outputs, schedule
from policy_import import import_onnx
from ranks import DEVICE
from trainer import Batches, Job, Metrics, Recipe, run_recipe, to_tensors

INPUTS = ["board_features", "board_facts", "rating", "move_count", "move_features", "move_facts", "clock_facts"]
# The first stage has a loss of its own, so that it learns to pick the candidates without help from the second.
GLANCE_WEIGHT = 0.2
TIME_WEIGHT = 0.2


def time_losses(scores: Scores, target: Tensor, times: Tensor) -> Tensor:
    """Returns the negative log-likelihood of each time that is known, under a normal distribution."""
    is_known = ~times.isnan()
    surprise = -(scores.logits.detach().log_softmax(1) * target).sum(1)[is_known]
    mean, slope, deviation = scores.think_time[is_known].float().unbind(1)
    return nn.functional.gaussian_nll_loss(mean + slope * surprise, times[is_known], deviation**2, reduction="none")


def make_recipe(job: Job) -> Recipe:
    sizes = job["sizes"]
    shape = [job["settings"].get(name, 0) for name in ("width", "blocks", "channels")]
    network = PolicyNetwork(sizes, *shape).to(DEVICE)
    if job.get("compile") and network.squares:
        for block in network.squares.transformer.blocks:
            block.compile()

    def measure(batches: Batches) -> Metrics:
        batch = to_tensors(batches["positions"])
        if network.training:
            network.standardize_by(batch["board_facts"], batch["move_facts"])
        scores = network.score(*(batch[name] for name in INPUTS))
        target = torch.zeros_like(scores.is_move, dtype=torch.float32).masked_scatter(scores.is_move, batch["target"])
        metrics = measure_outputs(scores.logits, target, scores.wdl_logits, batch["wdl"], batch["rating"] > 0)
        times = time_losses(scores, target, batch["think_time"])
        others = GLANCE_WEIGHT * cross_entropy(scores.glanced, target) + TIME_WEIGHT * times.sum() / len(target)
        return metrics | {"loss": metrics["loss"] + others, "time loss": times.mean()}

    def export() -> bytes:
        examples = [
            torch.zeros(2, sizes["boardSlots"], dtype=torch.int32),
            torch.zeros(2, sizes["boardFacts"], dtype=torch.int8),
            torch.zeros(2),
            torch.tensor([3, 9], dtype=torch.int32),
            torch.ones(12, sizes["moveSlots"], dtype=torch.int32),
            torch.zeros(12, sizes["moveFacts"], dtype=torch.int8),
            torch.zeros(2, sizes["clockFacts"]),
        ]
        free_axes = {name: {0: "moves"} for name in ("move_features", "move_facts", "policy")}
        inputs = dict(zip(INPUTS, examples, strict=True))
        # A compiled block cannot be traced.
        uncompiled = PolicyNetwork(sizes, *shape)
        uncompiled.load_state_dict(network.state_dict())
        model = trace(uncompiled, inputs, ["policy", "wdl", "think_time"], free_axes, keep_weights=True)
        halve_weights(model.graph)
        return serialize(model, job["metadata"])

    if job["settings"].get("only_clocks"):
        network.requires_grad_(False).clock.requires_grad_(True)
    rate = job["settings"]["learning_rate"]
    trunk = nn.ModuleList(layer for layer in network.children() if layer is not network.clock)
    layers = [layer for layer in trunk.modules() if isinstance(layer, nn.Linear)]
    hidden: list[Tensor] = [layer.weight for layer in layers if layer not in (network.board_level, network.wdl)]
    # The clock layers' optimiser comes last, since the checkpoint of a version 1 network has no state for it.
    optimizers = [*make_optimizers(trunk, hidden, rate), torch.optim.Adam(network.clock.parameters(), rate)]
    return Recipe(network, optimizers, measure, export, lambda path: import_onnx(network, path), schedule=schedule)


if __name__ == "__main__":
    run_recipe(make_recipe)
