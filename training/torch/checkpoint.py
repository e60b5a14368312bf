"""A run's state, kept as `OUT.partial` until the run is complete."""

import io
import pickle
from pathlib import Path
from typing import Any

import torch

from job import UserError

CHECKPOINT_VERSION = 2
UNREADABLE = (RuntimeError, EOFError, LookupError, TypeError, pickle.UnpicklingError)


def write_atomically(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the old file whole."""
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(data)
    draft.replace(path)


def write_tensors(path: Path, contents: object) -> None:
    data = io.BytesIO()
    torch.save(contents, data)
    write_atomically(path, data.getvalue())


def save_weights(network: torch.nn.Module, path: Path) -> None:
    write_tensors(path, network.state_dict())


def load_weights(network: torch.nn.Module, path: Path) -> None:
    try:
        network.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
    except UNREADABLE:
        raise UserError(f"{path} is not what --save-weights wrote for a network of this kind and size") from None


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one optimiser, and kept neither the time spent nor the measurements."""
    return state | {"optimizers": [state["optimizer"]], "seconds": 0.0, "history": []}


class Checkpoint:
    def __init__(self, output: Path, settings: dict[str, Any]) -> None:
        self.path = output.with_name(output.name + ".partial")
        self.settings = settings

    def load(self, force: bool) -> dict[str, Any] | None:
        """The state to go on from, if any. `force` allows discarding one that this run cannot use."""
        if not self.path.exists():
            return None
        try:
            saved = torch.load(self.path, map_location="cpu", weights_only=True)
            if saved["version"] <= CHECKPOINT_VERSION and saved["settings"] == self.settings:
                return upgrade(saved["state"]) if saved["version"] == 1 else dict(saved["state"])
            fault = "is from a run with other settings: repeat those, or"
        except UNREADABLE:
            fault = "is not a checkpoint that can be read:"
        if force:
            return None
        raise UserError(f"{self.path} {fault} discard it with --force")

    def save(self, state: dict[str, Any]) -> None:
        write_tensors(self.path, {"version": CHECKPOINT_VERSION, "settings": self.settings, "state": state})
