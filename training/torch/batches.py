"""Reads the frames of `rookery data batches`. That command does all the parsing, encoding and shuffling."""

import json
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BufferedReader
from itertools import islice
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from job import UserError

Batch = dict[str, NDArray[Any]]
Item = TypeVar("Item")

# A pipe holds less than one batch, so without reading ahead the stream and the trainer would take turns.
FRAMES_AHEAD = 16
# Each read from the pipe interrupts the training loop.
PIPE_BYTES = 2**18
# A batch that came again at once would teach little. The batches in between stay in memory.
REPEAT_GAP = 500


def read_array(stream: BufferedReader, shape: list[int], dtype: str) -> NDArray[Any]:
    """Reads straight into the array, which leaves Python's lock to the training loop."""
    array = np.empty(shape, dtype)
    if stream.readinto(array.data) < array.nbytes:
        raise EOFError
    return array


def read_frame(stream: BufferedReader) -> Batch:
    header = read_array(stream, read_array(stream, [1], "<u4").tolist(), "uint8")
    tensors = json.loads(header.tobytes())["tensors"]
    return {tensor["name"]: read_array(stream, tensor["shape"], tensor["dtype"]) for tensor in tensors}


@contextmanager
def stream_batches(command: list[str]) -> Iterator[Iterator[Batch]]:
    """The command starts at once, so that several of them fill their pools side by side."""
    with (
        tempfile.TemporaryFile() as messages,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages, pipesize=PIPE_BYTES) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        stream = cast(BufferedReader, process.stdout)
        frames = deque(reader.submit(read_frame, stream) for _ in range(FRAMES_AHEAD))

        def batches() -> Iterator[Batch]:
            try:
                while True:
                    frames.append(reader.submit(read_frame, stream))
                    yield frames.popleft().result()
            except EOFError:
                if process.wait() != 0:
                    messages.seek(0)
                    reason = messages.read().decode(errors="replace").strip().removeprefix("rookery: ")
                    raise UserError(reason or "the batch stream was killed") from None

        try:
            yield batches()
        finally:
            process.kill()


def repeat_later(items: Iterator[Item], times: int) -> Iterator[Item]:
    """Yields each item that many times, with `REPEAT_GAP` new items between one time and the next."""
    recent: deque[Item] = deque(maxlen=(times - 1) * REPEAT_GAP + 1)
    for item in items:
        recent.appendleft(item)
        yield from islice(recent, 0, None, REPEAT_GAP)
