"""A run's state, kept as `OUT.partial` until the run is complete."""

import io
import pickle
from pathlib import Path
from typing import Any

import torch

from job import UserError

CHECKPOINT_VERSION = 1


def write_atomically(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the old file whole."""
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(data)
    draft.replace(path)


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
            if saved["version"] == CHECKPOINT_VERSION and saved["settings"] == self.settings:
                return dict(saved["state"])
            fault = "is from a run with other settings: repeat those, or"
        except (RuntimeError, EOFError, LookupError, pickle.UnpicklingError):
            fault = "is not a checkpoint that can be read:"
        if force:
            return None
        raise UserError(f"{self.path} {fault} discard it with --force")

    def save(self, state: dict[str, Any]) -> None:
        data = io.BytesIO()
        torch.save({"version": CHECKPOINT_VERSION, "settings": self.settings, "state": state}, data)
        write_atomically(self.path, data.getvalue())
