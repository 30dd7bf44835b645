"""The types of the arrays that kernels take."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Words: TypeAlias = NDArray[np.int64]
Ints: TypeAlias = NDArray[np.int32]
Bytes: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Records: TypeAlias = NDArray[np.void]  # a structured array
# One element of a structured array. Kernels read its fields as attributes, which no type describes.
Record: TypeAlias = Any
