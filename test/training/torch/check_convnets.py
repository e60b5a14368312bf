"""Prints the networks' sizes, and the attack planes of the positions whose piece planes it is given."""

import json
import sys

import torch

from attack_planes import AttackPlanes
from blundernet import Blundernet
from caissa import Caissa


def count(network):
    return sum(parameter.numel() for parameter in network.parameters())


occupied = json.loads(sys.argv[1])
pieces = torch.zeros(len(occupied), 12 * 64)
for row, cells in enumerate(occupied):
    pieces[row, cells] = 1
attacks = AttackPlanes()(pieces.view(-1, 12, 64)).flatten(1).int().tolist()
blundernet = Blundernet()
sizes = {"caissa": count(Caissa()), "blundernet": count(blundernet) - count(blundernet.value)}
print(json.dumps({"sizes": sizes, "attacks": attacks}))
