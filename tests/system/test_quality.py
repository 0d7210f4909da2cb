"""The figures in the README and the docs, held by floors on what tools/score measures."""

import json
import os
import subprocess

import pytest
from instance import BIN, TOP

pytestmark = pytest.mark.skipif(
    "AKIN_SANITIZED" in os.environ, reason="sanitizers change no score, and are slow"
)

# The least and the most that each figure may be: within 0.005 of the documented one.
BOUNDS = {
    "similar wang": {"p20": (0.875, 1), "map": (0.699, 1)},
    "similar holidays": {"map": (0.870, 1)},
    "copies originals --seed 131": {
        "recall": (0.995, 1),
        "false": (0, 0),
        "lookalikes": (0, 0),
        "plain_found": (1, 1),
    },
    "copies originals --seed 131 --reverse": {"recall": (0.995, 1), "false": (0, 0)},
    "dupes originals --seed 131": {
        "recall": (0.992, 1),
        "precision": (1, 1),
        "original_first": (0.972, 1),
    },
    "scenes holidays": {"called_copies": (0, 0.006)},
}


# Vectors differ a little from one kind of processor to another, so these are within 0.015.
BOUNDS_WITH_MEANING = {
    "similar objects": {"map": (0.68, 1)},
    "words objects": {"map": (0.91, 1)},
}


def check_score(shared_data, command, bounds, *more):
    measure, folder, *options = command.split()
    output = subprocess.check_output(
        [TOP / "tools/score", measure, shared_data / folder, *options, *more],
        env={**os.environ, "AKIN": str(BIN / "akin")},
    )
    score = json.loads(output.splitlines()[-1])
    for name, (least, most) in bounds.items():
        assert least <= score[name] <= most, f"{name} in {score}"


@pytest.mark.parametrize("command", BOUNDS)
def test_the_score_is_as_documented(shared_data, command):
    check_score(shared_data, command, BOUNDS[command])


@pytest.mark.parametrize("command", BOUNDS_WITH_MEANING)
def test_the_score_with_meaning_is_as_documented(shared_data, real_model, command):
    check_score(shared_data, command, BOUNDS_WITH_MEANING[command], "--meaning", real_model)
