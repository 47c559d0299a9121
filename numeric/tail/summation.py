"""The sum of a ₃F₂(1, a, b; c, e; z) with 0 <= z <= 1, however slowly its terms fall.

Its terms are (a)_n (b)_n / ((c)_n (e)_n) z^n. Let s = c + e - b. Gauss's theorem writes

    (b)_n / ((c)_n (e)_n) = Σ_j w_j / (s + j)_n,
    w_j = Γ(c) Γ(e) / (Γ(b) Γ(s)) (c - b)_j (e - b)_j / (j! (s)_j),

with weights that are positive and add up to 1. So the sum is the mean of G(s + j) under these weights, where
G(x) = ₂F₁(1, a; x; z) falls towards 1 as x grows and obeys (1 - z) G(x) = 1 - z (x - a) / x G(x + 1).
The weights fall geometrically for about b steps, and b is made large by adding the first terms one by one.
"""

from dataclasses import dataclass

from flint import arb, ctx, fmpq


@dataclass(frozen=True)
class Series:
    """The parameters are positive, b < c, b < e and c + e > a + b + 1, so that it converges at z = 1."""

    a: fmpq
    b: fmpq
    c: fmpq
    e: fmpq

    def __post_init__(self) -> None:
        if not (self.a > 0 and 0 < self.b < min(self.c, self.e) and self.c + self.e > self.a + self.b + 1):
            raise ValueError(f"{self} is outside the range that can be summed")

    def after(self, count: int) -> "Series":
        """What is left after so many terms, divided by its first term."""
        return Series(self.a + count, self.b + count, self.c + count, self.e + count)

    def value(self, z: arb, bits: int) -> arb:
        """A ball that holds the sum, and has about `bits` right bits if the working precision allows."""
        count = max(0, 2 * (bits + int((self.c + self.e - self.a - self.b).ceil())) - int(self.b.floor()))
        total, term = arb(0), arb(1)
        for n in range(count):
            total += term
            term *= z * ((self.a + n) * (self.b + n) / ((self.c + n) * (self.e + n)))
        return total + term * self.after(count)._as_a_mean(z, bits)

    def _as_a_mean(self, z: arb, bits: int) -> arb:
        b, c, e = self.b, self.c, self.e
        s = c + e - b
        weight = (arb(c).lgamma() + arb(e).lgamma() - arb(b).lgamma() - arb(s).lgamma()).exp()
        values = _gauss_sums(self.a, s, z, bits)
        total, unspent = arb(0), arb(1)
        for j, value in enumerate(values[:-1]):
            total += weight * value
            unspent -= weight
            weight *= (c - b + j) * (e - b + j) / ((j + 1) * (s + j))
        return total + unspent * values[-1].union(1)


def _gauss_sums(a: fmpq, s: fmpq, z: arb, bits: int) -> list[arb]:
    """G(s + j) for j = 0, ..., bits, by the recurrence, in the direction in which it is stable."""
    if (1 - z) * s > 2 * z * (s - a + bits):
        # Each step down halves the error at least, so any enclosure will do for a start:
        # the sums that it leaves vague have next to no weight.
        values = [(1 / (1 - z)).union(1)]
        for j in reversed(range(bits)):
            values.append((1 - z * values[-1] * ((s + j - a) / (s + j))) / (1 - z))
        return values[::-1]
    values = [_gauss_sum(a, s, z.lower()).union(_gauss_sum(a, s, min(z.upper(), arb(1))))]  # G grows with z
    for j in range(bits):
        values.append((1 - (1 - z) * values[-1]) / z * ((s + j) / (s + j - a)))
    return values


def _gauss_sum(a: fmpq, x: fmpq, z: arb) -> arb:
    """G at an exact z in (1/2, 1]."""
    if z == 1:
        return arb((x - 1) / (x - a - 1))
    # Arb expands around z = 1, where terms as large as z^-x cancel. Short of bits, it integrates, slowly.
    with ctx.workprec(2 * ctx.prec + int(float(-2 * x * z.log()))):
        return z.hypgeom_2f1(1, a, x)
