"""Prints the checksums of a new network's model file, with and without compiling: JOB"""

import json
import sys
import zlib

import torch

from train_policy import make_recipe

checksums = {}
for name in ("plain", "compiled"):
    torch.manual_seed(1)
    recipe = make_recipe(json.loads(sys.argv[1]) | {"compile": name == "compiled"})
    checksums[name] = zlib.crc32(recipe.export())
print(json.dumps(checksums))
