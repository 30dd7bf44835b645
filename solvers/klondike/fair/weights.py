"""The shipped networks: which one serves which rules, and their files.

bench/klondike_train.py rebuilds them.
"""

import functools
from pathlib import Path

from winnable.rules.klondike import Rules
from winnable.solvers.core.arrays import Floats
from winnable.solvers.klondike.fair.network import ROWS, WIDTH
from winnable.solvers.learn.files import read_rows, write_rows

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
    write_rows(file, FORMAT, weights)


def read_weights(file: Path) -> Floats:
    return read_rows(file, FORMAT, ROWS, WIDTH)


@functools.cache
def shipped(name: str) -> Floats:
    return read_weights(FOLDER / f"{name}.npz")
