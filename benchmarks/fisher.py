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
    ratios = ", ".join(f"{each.mean / each.predicted:.4f}" for each in result.clusters)
    print(
        f"| {LARGE_WIDTH} | {seconds:.0f} s, peak {peak / 1e9:.2f} GB "
        f"| J alone takes {8 * LARGE_WIDTH**2 / 1e9:.1f} GB | cluster means over predicted: {ratios} |"
    )


def speed() -> None:
    start = time.process_time()
    result = fisher(DIM, COMPARED_WIDTH)
    middle = time.process_time()
    expected = full_decomposition(result.weights)[: len(result.eigenvalues)]
    ours, full = middle - start, time.process_time() - middle
    print(
        f"| {COMPARED_WIDTH} | {ours:.2f} s | {full:.1f} s, {full / ours:.0f} times as long "
        f"| eigenvalues agree to {np.abs(result.eigenvalues / expected - 1).max():.0e} |"
    )


if __name__ == "__main__":
    print("| m | `fisher` | building J, then `numpy.linalg.eigh` | check |")
    print("|---|---|---|---|")
    with threadpool_limits(1):
        # The peak is that of the whole process, so it is read before the full decomposition raises it.
        memory()
        speed()
