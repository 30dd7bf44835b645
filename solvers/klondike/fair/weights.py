"""The shipped networks: which one serves which rules, and their files.

bench/klondike_train.py rebuilds them. A file holds one byte a weight, and a scale for each row.
"""

import functools
from pathlib import Path

import numpy as np

from winnable.rules.klondike import Rules
from winnable.solvers.core.arrays import Floats
from winnable.solvers.klondike.fair.network import blank_table

FOLDER = Path(__file__).parent
FORMAT = 1  # changes with the features or the layers


def network_for(rules: Rules) -> str:
    """The name of the network that plays under these rules."""
    if rules.vegas:
        return "money"
    if rules.passes is None:
        return "unlimited-single" if rules.draw == 1 else "unlimited-packets"
    if rules.draw == 1:
        return "limited-single"
    return "limited-packets" if rules.fan else "limited-squared"


def write_weights(file: Path, weights: Floats) -> None:
    scales = (np.abs(weights).max(axis=1, keepdims=True) / 127).astype(np.float32)
    steps = np.rint(weights / np.where(scales, scales, 1)).astype(np.int8)
    np.savez_compressed(file, format=FORMAT, steps=steps, scales=scales)


def read_weights(file: Path) -> Floats:
    weights: Floats = blank_table()
    with np.load(file) as stored:
        if stored["format"] != FORMAT:
            raise RuntimeError(f"{file} has format {stored['format']}, not {FORMAT}")
        weights[:] = stored["steps"] * stored["scales"]
    return weights


@functools.cache
def shipped(name: str) -> Floats:
    return read_weights(FOLDER / f"{name}.npz")
