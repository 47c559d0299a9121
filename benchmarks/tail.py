"""The time of `tail`, with its five default remainders, and the digits that `mpmath.nsum` gets of the sum.

Run `python benchmarks/tail.py`. Times are CPU times, after the paper's claim file has been read.
"""

import time

import mpmath

from proofs_check import tail


def digits_of_nsum(at: str) -> int:
    """Of 50, with the default settings."""
    with mpmath.workdps(50):
        t = mpmath.mpf(at)

        def term(n: mpmath.mpf) -> mpmath.mpf:
            return mpmath.binomial(2 * n, n) / 4**n * t ** (2 * n + 2) / ((2 * n + 1) * (2 * n + 2))

        total = mpmath.nsum(term, [1, mpmath.inf]) / (2 * mpmath.pi)
        return int(min(50, -mpmath.log10(abs(total / mpmath.mpf(str(tail(at, digits=60).value)) - 1))))


def seconds(at: str, digits: int) -> str:
    start = time.process_time()
    tail(at, digits=digits)
    return f"{time.process_time() - start:.2f} s"


if __name__ == "__main__":
    tail(0)
    print("| t | 50 digits | 500 digits | right digits of `mpmath.nsum`, of 50 |")
    print("|---|---|---|---|")
    for at in ("0.5", "0.9", "0.999999", "1"):
        print(f"| {at} | {seconds(at, 50)} | {seconds(at, 500)} | {digits_of_nsum(at)} |")
