"""`spectrum` beside one quadrature per degree, in mpmath and in Arb: d = 100, degrees 0..50, 30 digits.

Run it with `python benchmarks/spectrum.py`. Times are CPU times, the best of some repeats. `spectrum` keeps
its parsed and derived trees between repeats, and no number: even its Gauss–Legendre nodes are made anew.
The peers get every advantage. They keep their nodes, skip the degrees that are 0, integrate one half of a
symmetric integrand, start at the kink, and run at the least precision that gives 30 digits.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath
from flint import acb, acb_poly, arb, ctx, fmpq

from numeric.precise.polynomials import explicit
from numeric.spectrum.gauss import legendre_rule
from proofs_check import spectrum

DIM, TOP, DIGITS = 100, 50, 30


@dataclass(frozen=True)
class Case:
    """The eigenvalue is the square of `copies` times the integral of `function` from t = `start` to 1."""

    name: str
    function: Callable[[Any, Any], Any]
    degrees: range
    copies: int = 2
    start: str = "0"


CASES = (
    Case("tanh", lambda u, m: m.tanh(u), range(1, TOP + 1, 2)),
    Case("gelu", lambda u, m: u * m.erf(u * m.sqrt(0.5)) / 2, range(0, TOP + 1, 2)),
    Case("shifted_relu", lambda u, m: u - 0.5, range(TOP + 1), 1, "0.05"),
    Case("relu", lambda u, m: u, range(0, TOP + 1, 2), 1),
)


class Balls:
    tanh, erf = acb.tanh, acb.erf

    @staticmethod
    def sqrt(x: float) -> Any:
        return arb(x).sqrt()


def in_squares(k: int) -> list[Any]:
    """The coefficients of zonal(k, d, t) / t^(k % 2) as a polynomial in t². Both peers use Horner's rule."""
    return list(explicit("zonal", k, fmpq(DIM)).coeffs()[k % 2 :: 2])


def by_mpmath(case: Case, digits: int) -> list[Any]:
    """In the angle, where the integrand is analytic."""
    with mpmath.workdps(digits):
        half = mpmath.mpf(DIM) / 2
        radius, start = mpmath.sqrt(DIM), mpmath.asin(mpmath.mpf(case.start))
        density = mpmath.gamma(half) / mpmath.gamma(half - 0.5) / mpmath.sqrt(mpmath.pi)
        values = []
        for k in case.degrees:
            coefficients = [mpmath.mpf(int(c.p)) / int(c.q) for c in reversed(in_squares(k))]

            def integrand(angle: Any, k: int = k, coefficients: list[Any] = coefficients) -> Any:
                cosine, t = mpmath.cos_sin(angle)
                zonal = mpmath.polyval(coefficients, t * t) * t ** (k % 2)
                return case.function(radius * t, mpmath) * zonal * cosine ** (DIM - 2)

            integral = mpmath.quad(integrand, [start, mpmath.pi / 2], method="gauss-legendre")
            values.append((case.copies * density * integral) ** 2)
        return values


def by_arb(case: Case, digits: int) -> list[Any]:
    with ctx.workdps(digits):
        half = arb(DIM) / 2
        radius, start = arb(DIM).sqrt(), arb(case.start).asin()
        density = half.gamma() / (half - 0.5).gamma() / arb.const_sqrt_pi()
        values = []
        for k in case.degrees:
            polynomial = acb_poly(in_squares(k))

            def integrand(angle: Any, _: bool, k: int = k, polynomial: Any = polynomial) -> Any:
                t, cosine = angle.sin_cos()
                zonal = polynomial(t * t) * t if k % 2 else polynomial(t * t)
                return case.function(radius * t, Balls) * zonal * cosine ** (DIM - 2)

            integral = acb.integral(integrand, start, arb.pi() / 2).real
            values.append(((case.copies * density * integral) ** 2).mid())
        return values


def by_spectrum(case: Case, digits: int) -> list[Any]:
    legendre_rule.cache_clear()
    result = spectrum(case.name, dim=DIM, degrees=range(TOP + 1), digits=digits)
    return [result[k].eigenvalue for k in case.degrees]


def least_digits(method: Callable[[Case, int], list[Any]], case: Case) -> int:
    """The least working precision at which a method has 30 digits of every eigenvalue, by bisection."""
    with mpmath.workdps(2 * DIGITS):
        truth = [mpmath.mpf(str(each)) for each in by_spectrum(case, 2 * DIGITS)]
        low, high = DIGITS - 10, DIGITS + 44
        while high - low > 1:
            middle = (low + high) // 2
            values = [mpmath.mpf(each) for each in method(case, middle)]
            right = all(abs(a / b - 1) < 10**-DIGITS for a, b in zip(values, truth, strict=True))
            low, high = (low, middle) if right else (middle, high)
    if high == DIGITS + 44:
        raise SystemExit(f"{method.__name__} never agrees with spectrum on {case.name}")
    return high


def seconds(method: Callable[[Case, int], list[Any]], case: Case, digits: int, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        method(case, digits)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    print(f"{'':14}{'spectrum':>10}{'mpmath.quad':>32}{'acb.integral':>32}")
    for case in CASES:
        precisions = {method: least_digits(method, case) for method in (by_mpmath, by_arb)}
        ours = seconds(by_spectrum, case, DIGITS, 15)
        cells = []
        for method, digits in precisions.items():
            theirs = seconds(method, case, digits, 3)
            cells.append(f"{theirs * 1000:.0f} ms at {digits} digits, {theirs / ours:.0f}x")
        print(f"{case.name:14}{ours * 1000:7.1f} ms{cells[0]:>32}{cells[1]:>32}", flush=True)


if __name__ == "__main__":
    main()
