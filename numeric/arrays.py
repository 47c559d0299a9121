"""What the experiments with large matrices share: the array type, blocks of rows, and the memory check."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import psutil
from numpy.typing import NDArray

from symbolic.language.errors import InputError

Floats: TypeAlias = NDArray[np.float64]

FLOAT_BYTES = 8
BLOCK_ENTRIES = 2**22


def blocks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Blocks of a matrix's rows, each of bounded memory and large enough for BLAS to run at speed."""
    return blocks(rows, max(1, BLOCK_ENTRIES // max(1, columns)))


def available_memory() -> int:
    return int(psutil.virtual_memory().available)


def require_memory(needed: int, purpose: str, remedy: str, available: int | None = None) -> None:
    """Refuse, before anything is allocated, a computation of `needed` bytes that would not fit."""
    available = available_memory() if available is None else available
    if needed > available:
        raise InputError(
            f"{purpose} needs {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is available",
            remedy,
        )
