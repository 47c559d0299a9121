"""A figure's points, averaged over their repeats: the rows of its CSV file."""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace

from proofs_check.experiments.figures.plans import Point
from proofs_check.experiments.figures.store import Outcome
from proofs_check.experiments.risk.result import Spread


@dataclass(frozen=True)
class Row:
    """Risks over ‖f‖². `mean` and `sd` are those drawn: the exact risk, or else the held-out one."""

    model: str
    target: str
    dim: int
    width: int
    samples: int
    ridge: float
    repeats: int
    mean: float
    sd: float | None
    held_out_mean: float
    held_out_sd: float | None
    population_mean: float | None
    population_sd: float | None


def rows_of(points: Sequence[Point], outcomes: Mapping[Point, Outcome]) -> tuple[Row, ...]:
    repeats: dict[Point, list[Outcome]] = defaultdict(list)
    for point in points:
        repeats[replace(point, repeat=0)].append(outcomes[point])
    rows = []
    for point, draws in repeats.items():
        if point.samples is None:
            continue
        least = [exact for ((exact, _),) in repeats.get(replace(point, samples=None, ridges=()), [])]
        population = astuple(Spread.of(least)) if least else (None, None)
        for ridge, risks in zip(point.ridges, zip(*draws, strict=True), strict=True):
            exact, held_out = zip(*risks, strict=True)
            spreads = *astuple(Spread.of(exact if least else held_out)), *astuple(Spread.of(held_out))
            settings = point.model, point.target, point.dim, point.width, point.samples, ridge, len(draws)
            rows.append(Row(*settings, *spreads, *population))
    return tuple(rows)


def to_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(each.name for each in fields(Row))
    for row in rows:
        writer.writerow(f"{cell:.6g}" if isinstance(cell, float) else cell for cell in astuple(row))
    return text.getvalue().encode()
