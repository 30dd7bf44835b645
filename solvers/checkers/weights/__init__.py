"""The fitted networks. A file is NumPy's .npz, holding `format` and the fields of NETWORK."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from winnable.rules.checkers import Variant
from winnable.rules.errors import InputError
from winnable.solvers.checkers.network import NETWORK
from winnable.solvers.core.arrays import Records

FORMAT = 1
MATERIAL_ONLY = "material"
MAX_BYTES = 1 << 20

_FIELDS = NETWORK.names or ()


def load(variant: Variant, source: str | Path | None = None) -> Records:
    """The variant's usual network, or a file's, or for `material` one that corrects nothing."""
    network = np.zeros(1, NETWORK)
    if source == MATERIAL_ONLY:
        return network
    path = Path(source or Path(__file__).with_name(f"{_relative(variant)}.npz"))
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError
        with np.load(path) as saved:
            if saved["format"] != FORMAT:
                raise ValueError
            for name in _FIELDS:
                if saved[name].shape != network[name][0].shape or saved[name].dtype != np.int16:
                    raise ValueError
                network[name] = saved[name]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path} is not a weights file from `winnable fit`") from None
    return network


def _relative(variant: Variant) -> str:
    """The variant whose network this one plays with."""
    if variant.men_capture_backwards:
        return "russian"
    return "casual" if variant.flying_kings else "english"


def save(network: Records, path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, format=FORMAT, **{name: network[name][0] for name in _FIELDS})
