"""Names for array types."""

import sys
from typing import Any

from numpy.typing import NDArray

# These are for the reader: numpy's stubs infer the wrong element type too often to enforce it.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]

EPSILON = sys.float_info.epsilon
