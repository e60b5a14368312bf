"""Prints what PyTorch makes of the first batch of a stream: ARCHITECTURE WEIGHTS JOB COMMAND..."""

import json
import sys
from pathlib import Path

import torch

import train_blundernet
import train_policy
from batches import stream_batches
from checkpoint import load_weights
from export import LARGE_TENSOR

architecture, weights, job, *command = sys.argv[1:]
trainer = train_blundernet if architecture == "blundernet" else train_policy
network = trainer.make_recipe(json.loads(job)).network.cpu().eval()
load_weights(network, Path(weights))
with stream_batches(command) as batches:
    batch = {name: torch.from_numpy(array) for name, array in next(batches).items()}

if architecture == "blundernet":
    logits, wdl = train_blundernet.WithWdlSoftmax(network)(batch["input"])
    rows = [row[legal[legal >= 0].long()] for row, legal in zip(logits, batch["legal"], strict=True)]
else:
    # The model file holds these tensors in float16.
    for tensor in network.parameters():
        if tensor.numel() >= LARGE_TENSOR:
            tensor.data = tensor.data.half().float()
    logits, wdl, _ = network(*(batch[name] for name in train_policy.INPUTS))
    rows = logits.split(batch["move_count"].tolist())
ratings = batch["ratings"][:, 0] if architecture == "blundernet" else batch["rating"]
results = zip(ratings.tolist(), rows, wdl.tolist(), strict=True)
print(json.dumps([{"rating": rating, "priors": row.softmax(0).tolist(), "wdl": wdl} for rating, row, wdl in results]))
