"""Prints the attacks that the transformer finds in each position of a stream's first batch: COMMAND..."""

import json
import sys

import torch

from batches import stream_batches
from transformer import TOKEN_WIDTH, SquareTransformer

with stream_batches(sys.argv[1:]) as batches:
    batch = next(batches)
network = SquareTransformer(0, TOKEN_WIDTH)
found = []
network.attacks.register_forward_hook(lambda _module, _inputs, attacks: found.extend(attacks))
network(torch.from_numpy(batch["board_features"]), torch.zeros(len(batch["rating"]), TOKEN_WIDTH))
results = zip(batch["rating"].tolist(), found, strict=True)
print(json.dumps([{"rating": rating, "attacks": attacks.nonzero().tolist()} for rating, attacks in results]))
