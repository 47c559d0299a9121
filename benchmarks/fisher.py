"""The leading eigenpairs of the Fisher matrix: speed against a full decomposition, and memory at large width.

Run `python benchmarks/fisher.py`. Times are CPU times on one BLAS thread.
"""

import resource
import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from proofs_check import fisher

DIM = 10
COMPARED_WIDTH = 4000
LARGE_WIDTH = 30_000


def full_decomposition(weights: np.ndarray) -> np.ndarray:
    """What one writes by hand."""
    lengths = np.linalg.norm(weights, axis=0)
    t = np.clip((weights / lengths).T @ (weights / lengths), -1, 1)
    matrix = np.outer(lengths, lengths) * (np.sqrt(1 - t * t) + t * (np.pi - np.arccos(t))) / (2 * np.pi)
    return np.linalg.eigh(matrix).eigenvalues[::-1]


def memory() -> None:
    start = time.process_time()
    result = fisher(DIM, LARGE_WIDTH)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"m = {LARGE_WIDTH}: {seconds:.1f} s, and the process peaked at {peak / 1e9:.2f} GB")
    print(f"  J would take {8 * LARGE_WIDTH**2 / 1e9:.1f} GB")
    print(
        "  cluster means over predicted:", *(f"{each.mean / each.predicted:.4f}" for each in result.clusters)
    )


def speed() -> None:
    start = time.process_time()
    result = fisher(DIM, COMPARED_WIDTH)
    middle = time.process_time()
    expected = full_decomposition(result.weights)[: len(result.eigenvalues)]
    ours, full = middle - start, time.process_time() - middle
    print(f"m = {COMPARED_WIDTH}: {ours:.2f} s against {full:.2f} s with eigh, {full / ours:.1f} times")
    print(f"  eigenvalues differ by a relative {np.abs(result.eigenvalues / expected - 1).max():.0e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        # The peak is that of the whole process, so it is read before the full decomposition raises it.
        memory()
        speed()
