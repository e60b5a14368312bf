"""Hands prompts and answers to the shared trainer."""

from collections.abc import Callable

from examples import Encoded, Examples, cut_batches, shuffled_batches
from trainer import Job, Source


def text_source(job: Job, training: Examples, encode: Callable[[str, str], Encoded]) -> Source:
    size = job["settings"]["batch_size"]
    held_out = [encode(*example) for example in Examples(job["held_out"]).spread(job["validation_positions"])]
    return Source(
        held_out=[{"text": batch} for batch in cut_batches(held_out, size)],
        shuffled=lambda seed: ({"text": batch} for batch in shuffled_batches(training, encode, size, seed)),
    )
