"""Files of weights: NumPy's .npz, holding `format` and the network's named arrays."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from winnable.rules.errors import InputError
from winnable.solvers.core.arrays import Floats
from winnable.solvers.learn.lanes import aligned_rows

_HEADER_BYTES = 4096  # more than the format and the arrays' headers take
_MOST_STEPS = 127  # of a weight from zero, in a byte


def write_arrays(file: Path, version: int, arrays: Mapping[str, Any]) -> None:
    """`version` is the network's own, and changes with its features or layers."""
    with file.open("wb") as stream:
        np.savez_compressed(stream, format=version, **arrays)


def read_arrays(file: Path, version: int, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Fill `arrays` from a file whose arrays have the same names, shapes and types."""
    most = sum(array.nbytes for array in arrays.values()) + _HEADER_BYTES
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > most:
                raise ValueError
        with np.load(file) as stored:
            if stored["format"].tolist() != version:
                raise ValueError
            for name, array in arrays.items():
                found = stored[name]
                if (found.shape, found.dtype) != (array.shape, array.dtype):
                    raise ValueError
                array[...] = found
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror or error}") from None
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{file} is not a weights file of this network") from None


def write_rows(file: Path, version: int, weights: Floats) -> None:
    """Store a table as one byte a weight, and a scale for each row."""
    scales = np.abs(weights).max(axis=1, keepdims=True) / np.float32(_MOST_STEPS)
    steps = np.rint(weights / np.where(scales > 0, scales, 1)).astype(np.int8)
    write_arrays(file, version, {"steps": steps, "scales": scales})


def read_rows(file: Path, version: int, rows: int, width: int) -> Floats:
    """The table that `write_rows` stored, aligned for `lanes`."""
    steps, scales = np.empty((rows, width), np.int8), np.empty((rows, 1), np.float32)
    read_arrays(file, version, {"steps": steps, "scales": scales})
    weights = aligned_rows(rows, width)
    np.multiply(steps, scales, out=weights)
    return weights
