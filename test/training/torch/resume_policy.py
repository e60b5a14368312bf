"""Saves a checkpoint without the clock layers and their optimiser, as release 0.1.0 did, and resumes it: JOB"""

import json
import sys

import torch

from train_policy import make_recipe
from trainer import Trainer

job = json.loads(sys.argv[1]) | {"force": False, "fingerprints": {}, "settings": {"width": 8, "learning_rate": 0.1}}
first = Trainer(job, make_recipe(job))
first.step = 7
first.save()
saved = torch.load(first.checkpoint.path)
state = saved["state"]
state["network"] = {name: weights for name, weights in state["network"].items() if not name.startswith("clock.")}
state["optimizers"] = state["optimizers"][:2]
torch.save(saved, first.checkpoint.path)

second = Trainer(job, make_recipe(job))
weights = [trainer.recipe.network.wdl.weight for trainer in (first, second)]
print(json.dumps({"step": second.step, "sameWeights": torch.equal(*weights)}))
