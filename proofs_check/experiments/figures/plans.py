"""What each of Ghorbani's figures shows, at each size, as a list of independent points.

The paper gives the dimensions, the activation, the repeats of Figures 1 to 4 and N = 8d for Figures 5 to 7.
The sample sizes, the ridges and the other widths are ours.
"""

from dataclasses import dataclass, replace

from numeric.risk.draws import WeightLaw
from numeric.risk.models import MODELS
from proofs_check.experiments.risk.inputs import SHIFTED_RELU


@dataclass(frozen=True)
class Point:
    """One task: a fit to `samples` for each ridge or, without `samples`, the population risk.

    It holds every setting that its result depends on.
    """

    model: str
    target: str
    activation: str
    law: WeightLaw
    dim: int
    width: int
    samples: int | None
    ridges: tuple[float, ...]
    seed: int
    repeat: int


@dataclass(frozen=True)
class Plan:
    """A panel for each dimension, and a curve in it for each width and ridge."""

    title: str
    model: str
    target: str
    dims: tuple[int, ...]
    widths_per_dim: tuple[float, ...]
    samples_per_parameter: tuple[float, ...]
    ridges: tuple[float, ...] = (0,)
    law: WeightLaw = "sphere"
    repeats: int = 10

    def points(self, seed: int) -> list[Point]:
        return [
            Point(self.model, self.target, SHIFTED_RELU, self.law, dim, width, samples, ridges, seed, repeat)
            for dim in self.dims
            for width in (round(ratio * dim) for ratio in self.widths_per_dim)
            for samples, ridges in self._fits(MODELS[self.model].size_at(dim, width))
            for repeat in range(self.repeats)
        ]

    def _fits(self, parameters: int) -> list[tuple[int | None, tuple[float, ...]]]:
        fits = [(round(ratio * parameters), self.ridges) for ratio in self.samples_per_parameter]
        return [(None, ()), *fits] if self.law == "sphere" else [*fits]


_TO_4 = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4)
_TO_16 = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 3 / 2, 2, 4, 8, 16)
_TO_64 = (*_TO_16, 32, 64)
_RF_RIDGES = (0, 1, 10, 100)
_NT_RIDGES = (0, 10, 100, 1000)

PAPER = {
    1: Plan("Random features, quadratic target", "rf", "f2", (20, 30, 50, 100), (2, 4, 8), _TO_64),
    2: Plan("Neural tangent, quadratic target", "nt", "f2", (30, 50), (1 / 2, 1, 2), _TO_16),
    3: Plan("Neural tangent, cubic target", "nt", "f3", (30, 50), (1 / 2, 1, 2), _TO_16),
    4: Plan(
        "Weights on the axes, cubic target", "rf", "f3", (30, 50), (2, 8, 32), _TO_16, law="axes", repeats=50
    ),
    5: Plan("Random features with ridge, quadratic target", "rf", "f2", (30, 50), (8,), _TO_64, _RF_RIDGES),
    6: Plan("Neural tangent with ridge, quadratic target", "nt", "f2", (30, 50), (8,), _TO_4, _NT_RIDGES),
    7: Plan("Neural tangent with ridge, cubic target", "nt", "f3", (30, 50), (8,), _TO_4, _NT_RIDGES),
}

QUICK = {
    1: replace(PAPER[1], dims=(10, 20, 30, 50), samples_per_parameter=_TO_16, repeats=3),
    2: replace(PAPER[2], dims=(10, 16), repeats=3),
    3: replace(PAPER[3], dims=(10, 16), repeats=3),
    4: replace(PAPER[4], dims=(10, 16), repeats=3),
    5: replace(PAPER[5], dims=(20, 30), repeats=3),
    6: replace(PAPER[6], dims=(10, 14), widths_per_dim=(4,), repeats=3),
    7: replace(PAPER[7], dims=(10, 14), widths_per_dim=(4,), repeats=3),
}

PLANS: dict[str, dict[int, Plan]] = {"quick": QUICK, "paper": PAPER}
