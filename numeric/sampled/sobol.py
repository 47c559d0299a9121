"""Independent scramblings of the Sobol sequence, a block and a coordinate at a time.

Each replicate has its own linear matrix scrambling and digital shift (Matoušek 1998), so every point is
uniform and the replicates' means are independent. `scipy.stats.qmc` does the same, but takes longer to import
than a check takes to run, and can neither add a coordinate nor jump to a block.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from scipy import special

from numeric.sampled.primitives import Array
from symbolic.language.tree import Domain, Normal, Sphere, Uniform

REPLICATES = 16
BLOCK_BITS = 11
BLOCK = 2**BLOCK_BITS
INDEX_BITS = 20
KEPT_BYTES = 96 * 2**20


class Sample:
    """`generated` counts the coordinates of blocks that were computed and not found in the cache."""

    def __init__(self, seed: int, stream: int = 0) -> None:
        self.generated = 0
        self._key = (seed % 2**64, stream)
        self._scramblings: dict[int, tuple[Array, Array]] = {}
        self._kept: dict[tuple[object, ...], Array] = {}
        self._bytes = 0

    def draw(self, law: Domain, columns: range, block: int) -> Array:
        """An array of shape (REPLICATES, BLOCK), with a first axis of coordinates if the law is a vector's."""
        key = (type(law), columns, block)
        if key not in self._kept:
            values = self._drawn(law, columns, block)
            if self._bytes + values.nbytes > KEPT_BYTES:
                self._kept, self._bytes = {}, 0
            self._kept[key] = values
            self._bytes += values.nbytes
        return self._kept[key]

    def uniform(self, column: int, block: int) -> Array:
        if column not in self._scramblings:
            self._scramblings[column] = _scrambled(column, np.random.default_rng((*self._key, column)))
        directions, shift = self._scramblings[column]
        digits = np.empty((REPLICATES, BLOCK), np.uint32)
        high = [BLOCK_BITS + bit for bit in range(block.bit_length()) if block >> bit & 1]
        digits[:, 0] = shift ^ np.bitwise_xor.reduce(directions[:, high], axis=1)
        for bit in range(BLOCK_BITS):
            np.bitwise_xor(
                digits[:, : 2**bit], directions[:, bit, None], out=digits[:, 2**bit : 2 ** (bit + 1)]
            )
        self.generated += 1
        return (digits + 0.5) * 2.0**-32

    def _drawn(self, law: Domain, columns: range, block: int) -> Array:
        if isinstance(law, Uniform):
            return self.uniform(columns[0], block)
        if isinstance(law, Normal):
            return special.ndtri(self.uniform(columns[0], block))
        vectors = np.stack([self.draw(Normal(), range(column, column + 1), block) for column in columns])
        if isinstance(law, Sphere):
            vectors /= np.sqrt(np.einsum("i...,i...->...", vectors, vectors))
        return vectors


def _scrambled(column: int, random: np.random.Generator) -> tuple[Array, Array]:
    """The direction numbers of each replicate, times its own random triangular matrix, and its shift."""
    diagonal = (1 << np.arange(31, 31 - INDEX_BITS, -1)).astype(np.uint32)
    matrix = diagonal | random.integers(0, diagonal, (REPLICATES, 1, INDEX_BITS), np.uint32)
    used = (direction_numbers(column)[:, None] & diagonal) != 0
    return np.bitwise_xor.reduce(matrix * used, axis=2), random.integers(0, 2**32, REPLICATES, np.uint32)


@cache
def direction_numbers(column: int) -> Array:
    """As fractions of 2^32, by the recurrence of Bratley and Fox (1988)."""
    polynomials, starts = _table()
    polynomial = int(polynomials[column])
    degree = polynomial.bit_length() - 1
    numbers = starts[column, :degree].tolist() if column else [1] * INDEX_BITS
    while len(numbers) < INDEX_BITS:
        following = numbers[-degree]
        for lag in range(1, degree + 1):
            following ^= (polynomial >> (degree - lag) & 1) * numbers[-lag] << lag
        numbers.append(following)
    return np.array([number << (31 - place) for place, number in enumerate(numbers)], np.uint32)


@cache
def _table() -> tuple[Array, Array]:
    """The primitive polynomials and initial numbers of Joe and Kuo (2008), which SciPy ships."""
    with (
        (files("scipy") / "stats" / "_sobol_direction_numbers.npz").open("rb") as file,
        np.load(file) as table,
    ):
        return table["poly"], table["vinit"]
