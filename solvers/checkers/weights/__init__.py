"""The fitted networks, and their files."""

from pathlib import Path

import numpy as np

from winnable.rules.checkers import Variant
from winnable.rules.errors import InputError
from winnable.solvers.checkers.features import (
    FIRST_BALANCE,
    INPUTS,
    KING_CASES,
    PHASES,
    PIECES_A_STAGE,
    SQUARE_INPUTS,
    STAGES,
)
from winnable.solvers.checkers.network import FIRST_OUTPUT, HIDDEN, ROWS, Network
from winnable.solvers.learn.files import read_arrays, write_arrays

FORMAT = 2
MATERIAL_ONLY = "material"

# Format 1 had one phase, no inputs but the pieces, and fewer units and stages.
_OLD_HIDDEN, _OLD_PIECES_A_STAGE, _OLD_STAGES = 128, 4, 7


def load(variant: Variant, source: str | Path | None = None) -> Network:
    """The variant's usual network, or a file's, or for `material` one that corrects nothing."""
    network = np.zeros((ROWS, HIDDEN), np.int16)
    if source != MATERIAL_ONLY:
        path = Path(source or Path(__file__).with_name(f"{_relative(variant)}.npz"))
        try:
            read_arrays(path, FORMAT, {"rows": network})
        except InputError:
            _read_format_1(path, network)
    return network


def _read_format_1(path: Path, network: Network) -> None:
    """Fill part of an empty network, so that it gives the scores that the file always gave."""
    inputs, biases, outputs = (
        np.zeros((*rows, _OLD_HIDDEN), np.int16) for rows in ([SQUARE_INPUTS], [], [_OLD_STAGES])
    )
    read_arrays(path, 1, {"inputs": inputs, "biases": biases, "outputs": outputs})
    phases = network[:FIRST_OUTPUT].reshape(PHASES, INPUTS, HIDDEN)[:, :, :_OLD_HIDDEN]
    phases[:, :SQUARE_INPUTS], phases[:, FIRST_BALANCE:] = inputs, biases
    pieces = np.arange(STAGES) // KING_CASES * PIECES_A_STAGE
    network[FIRST_OUTPUT:, :_OLD_HIDDEN] = outputs[pieces // _OLD_PIECES_A_STAGE]


def _relative(variant: Variant) -> str:
    """The variant whose network this one plays with."""
    if variant.men_capture_backwards:
        return "russian"
    return "casual" if variant.flying_kings else "english"


def save(network: Network, path: Path) -> None:
    write_arrays(path, FORMAT, {"rows": network})
