"""Between NumPy arrays and bytes. It is imported on first use, because NumPy takes longer to load than all the rest."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import PatternError


def states_of(array: ArrayLike, dimensions: tuple[int, ...]) -> NDArray[np.uint8]:
    """The array with a byte for each state, if it has one of these numbers of dimensions."""
    given = np.asarray(array)
    if given.ndim not in dimensions:
        raise PatternError(f"an array of states has {' or '.join(map(str, dimensions))} dimensions, not {given.ndim}")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"an array of states holds numbers or booleans, not {given.dtype}")
    with np.errstate(invalid="ignore"):
        states = given.view(np.uint8) if given.dtype == np.bool_ else given.astype(np.uint8, copy=False)
    if given.dtype not in (np.uint8, np.bool_) and not np.array_equal(states, given):
        raise PatternError("a state is a whole number from 0 to 255")
    return states


def pack_states(array: ArrayLike) -> tuple[bytes, int, int]:
    """A byte for each state, row after row, and the height and the width."""
    states = states_of(array, (2,))
    return states.tobytes(), states.shape[0], states.shape[1]


def unpack(data: bytearray, dtype: str, rows: int, columns: int) -> NDArray[Any]:
    return np.frombuffer(data, dtype=dtype).reshape(rows, columns)


def pack_cells(array: object) -> tuple[bytes, int] | None:
    """The rows of an array of cells as int64, and its columns, unless it holds anything else."""
    if isinstance(array, np.ndarray) and array.shape[1:] in ((2,), (3,)) and np.can_cast(array.dtype, np.int64):
        states = array[:, 2:]
        if np.all((states >= 0) & (states < 256)):
            return array.astype(np.int64, copy=False).tobytes(), array.shape[1]
    return None
