"""The coefficients of one part by quadrature, on nodes that all its degrees share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import mul
from typing import NamedTuple

from flint import arb, ctx

from numeric.spectrum.gauss import Logs, Planner, Weight, panel_nodes
from numeric.spectrum.moments import LOST_BITS_PER_DEGREE, zonal_sums
from numeric.spectrum.normal_form import V
from numeric.spectrum.parts import Part
from numeric.spectrum.pieces import Piece, between_singularities, pieces_of
from numeric.spectrum.program import Program
from numeric.spectrum.sphere import density_at_zero, multiplicity
from numeric.spectrum.tanh_sinh import TanhSinh, end_precision
from symbolic.language.errors import InputError
from symbolic.language.tree import ZERO

LARGEST_LOGARITHM = 1e12
_GUARD_BITS = 16
_SAMPLED_SHARES = (2**-12, 2**-9, 2**-7, 2**-5, 0.07, 0.15, 0.3, 0.55, 0.8, 0.95)

Function = Callable[[arb], arb]


@dataclass(frozen=True)
class Integrals:
    """E f(R t) zonal(k, d, t) for the degrees k of one parity, in order, and E f(R t)².

    Unless `converged`, the rule gave up short of its tolerance, and more precision would not help.
    """

    coefficients: Sequence[arb]
    mean_square: arb
    rigorous: bool
    converged: bool = True


class _Tolerances(NamedTuple):
    coefficient: arb
    square: arb


class Quadrature:
    """Aims at an error of 2^-bits times the size of f, in the coefficients of the polynomials of norm 1.

    The mean square suffers no cancellation, and needs only `square_bits`.
    """

    def __init__(self, dim: int, radius_squared: int, top: int, bits: int, square_bits: int) -> None:
        self._dim, self._radius_squared, self._top = dim, radius_squared, top
        self._bits, self._square_bits = bits, square_bits
        self._precision = bits + int(LOST_BITS_PER_DEGREE * top) + dim.bit_length() + _GUARD_BITS

    def of_part(self, part: Part) -> Integrals:
        """By Gauss–Legendre where every piece is analytic. Otherwise the singular pieces go by tanh-sinh."""
        with ctx.workprec(self._precision):
            pieces = [piece for piece in pieces_of(part, self._radius()) if piece.tree != ZERO]
            tolerance = self._tolerance([(each.start, each.end, Program(each.tree, [V])) for each in pieces])
            if found := self._by_gauss(pieces, tolerance):
                return found
            with ctx.workprec(end_precision()):
                pieces = [
                    each for piece in pieces_of(part, self._radius()) for each in between_singularities(piece)
                ]
                functions = [Program(piece.tree, [V]) for piece in pieces]
            summands = [
                self._by_gauss([piece], tolerance) or self._by_tanh_sinh(piece.start, piece.end, f, tolerance)
                for piece, f in zip(pieces, functions, strict=True)
            ]
            return _total(summands)

    def of_function(self, make: Callable[[], Function]) -> Integrals:
        """For a part that is analytic between 0 and the radius, and that `make` builds at any precision."""
        with ctx.workprec(self._precision):
            with ctx.workprec(end_precision()):
                span = arb(0), self._radius(), make()
            return self._by_tanh_sinh(*span, self._tolerance([span]))

    def _radius(self) -> arb:
        return arb(self._radius_squared).sqrt()

    def _tolerance(self, spans: list[tuple[arb, arb, Function]]) -> _Tolerances:
        """From rough lower estimates of E |f| and E f². They steer the effort, and enter no bound."""
        radius, samples = self._radius(), []
        for start, end, function in spans:
            for share in _SAMPLED_SHARES:
                place = start + (end - start) * share
                density = (1 - place * place / self._radius_squared).sqrt() ** (self._dim - 2)
                value = function(place).abs_upper()
                mass = (value * density * (end - start) * min(share, 1 - share) / radius).abs_upper()
                if mass.is_finite() and mass > 0:
                    samples.append((mass, (mass * value).mid()))
        size, square = map(max, zip(*samples or [(arb(1), arb(1))], strict=True))
        if abs(size.log()) > LARGEST_LOGARITHM:
            raise InputError("its values are too large, or too small, to work with")
        peak = density_at_zero(self._dim)
        return _Tolerances(size * peak / 2**self._bits, square * peak / 2**self._square_bits)

    def _by_gauss(self, pieces: list[Piece], tolerance: _Tolerances) -> Integrals | None:
        radius, weight = self._radius(), Weight(self._dim, self._top)
        logs = Logs(*(float(each.log()) for each in tolerance))
        nodes: list[arb] = []
        masses: list[arb] = []
        square, error, square_error = arb(0), arb(0), arb(0)
        for piece in pieces:
            start, end = _angle(piece.start / radius), _angle(piece.end / radius)
            planner = Planner(piece.tree, radius, weight, logs, self._bits)
            if (panels := planner.panels(float(start), float(end))) is None:
                return None
            function = Program(piece.tree, [V])
            for panel in panels:
                places, weights = panel_nodes(panel, start, end, self._dim)
                values = [function(radius * place) for place in places]
                weighted = list(map(mul, weights, values))
                nodes += places
                masses += weighted
                square += sum(map(mul, weighted, values))
                error += arb(panel.errors.coefficient).exp()
                square_error += arb(panel.errors.square).exp()
        factor = 2 * density_at_zero(self._dim)
        sums = zonal_sums(nodes, masses, self._dim, self._top)
        norms = (arb(multiplicity(self._dim, k)).sqrt() for k in range(self._top % 2, self._top + 1, 2))
        coefficients = [
            factor * total + arb(0, error / norm) for total, norm in zip(sums, norms, strict=True)
        ]
        return Integrals(
            coefficients, factor * square + arb(0, square_error), all(each.certain for each in pieces)
        )

    def _by_tanh_sinh(self, start: arb, end: arb, function: Function, tolerance: _Tolerances) -> Integrals:
        factor = 2 * density_at_zero(self._dim)
        with ctx.workprec(end_precision()):
            radius = self._radius()
            rule = TanhSinh(function, start / radius, end / radius, radius, self._dim)
        coefficients, square, converged = rule.integrals(self._top, tolerance.coefficient / factor)
        return Integrals([factor * each for each in coefficients], factor * square, False, converged)


def _angle(t: arb) -> arb:
    return t.asin() if t < 1 else arb.pi() / 2


def _total(summands: list[Integrals]) -> Integrals:
    return Integrals(
        [sum(column) for column in zip(*(each.coefficients for each in summands), strict=True)],
        sum(each.mean_square for each in summands),
        all(each.rigorous for each in summands),
        all(each.converged for each in summands),
    )
