"""Opens a stored checkpoint of a tiny network as a trainer does, takes one more step, and prints where it stands."""

import json
import sys

import numpy as np

from train_mlp import make_recipe
from trainer import Trainer

SETTINGS = {"hidden": 2, "steps": 10, "batch_size": 1, "learning_rate": 0.002, "seed": 1}
BATCH = {
    "features": np.array([[[0, 1, -1], [2, 3, -1]]], np.int16),
    "material": np.zeros(1, np.float32),
    "score": np.full(1, 100, np.float32),
}

job = {"output": sys.argv[1], "force": False, "features": 4, "max_feature_weight": 1, "settings": SETTINGS}
job["fingerprints"] = {"the input": "any"}
recipe = make_recipe(job)
trainer = Trainer(job, recipe)
trainer.train_step({"positions": BATCH})
optimizer_steps = recipe.optimizers[0].state[recipe.network.feature_weights]["step"].item()
print(json.dumps({"step": trainer.step, "optimizerSteps": optimizer_steps, "best": sorted(trainer.best_weights)}))
