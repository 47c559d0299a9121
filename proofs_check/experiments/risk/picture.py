"""Risk against the sample size, as `risk` and `figures` draw it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from proofs_check.experiments.risk.result import Risk, Spread

# The min-norm risk at n = p has no finite mean, so its peak is left to run off the top.
HIGHEST_SHOWN = 12.0
LOWEST_SHOWN = 1e-6


def draw_risk(result: Risk) -> Figure:
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.subplots()
    title = f"{result.model.upper()} on {result.target[:50]}, d = {result.dim}, N = {result.width}"
    axes.set_title(title, parse_math=False)
    for place, ridge in enumerate(dict.fromkeys(row.ridge for row in result.rows)):
        rows = sorted((row for row in result.rows if row.ridge == ridge), key=lambda row: row.samples)
        risks = [Spread(row.mean, row.sd) for row in rows]
        draw_curve(axes, [row.samples for row in rows], risks, ridge_label(ridge), f"C{place}")
    draw_level(axes, result.population, "black", "population risk")
    if result.limit:
        axes.axhline(
            result.limit, color="red", linestyle="-.", label=f"limit of Theorem {result.theorem.number}"
        )
    finish(axes, [result.population.mean, result.limit or 1, *(row.mean for row in result.rows)])
    return figure


def ridge_label(ridge: float) -> str:
    return f"λ = {ridge:g}" if ridge else "min-norm"


def draw_curve(axes: Axes, samples: Sequence[int], risks: Sequence[Spread], label: str, colour: str) -> None:
    """The means, in a band of one standard deviation."""
    means, deviations = np.array([[each.mean, each.sd or 0] for each in risks]).T
    axes.plot(samples, means, marker="o", markersize=3.5, color=colour, label=label)
    # A logarithmic axis cannot show a band that reaches 0.
    lower = np.maximum(means - deviations, means / 4)
    axes.fill_between(samples, lower, means + deviations, color=colour, alpha=0.18, linewidth=0)


def draw_level(axes: Axes, risk: Spread, colour: str, label: str | None) -> None:
    axes.axhline(risk.mean, color=colour, linestyle="--", linewidth=1.1, label=label)
    axes.axhspan(risk.mean - (risk.sd or 0), risk.mean + (risk.sd or 0), color=colour, alpha=0.1, linewidth=0)


def finish(axes: Axes, risks: Sequence[float], quantity: str = "risk") -> None:
    """Scales that fit `risks`, labels and a legend."""
    axes.axhline(1, color="grey", linestyle=":", label="trivial predictor")
    low, high = max(LOWEST_SHOWN, min(1, *risks)) / 1.4, min(HIGHEST_SHOWN, max(1, *risks) * 1.4)
    axes.set(xscale="log", yscale="log", ylim=(low, high), xlabel="samples n", ylabel=f"{quantity} / ‖f‖²")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 3000 else (1,)))
    axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.25)
    axes.legend(fontsize="small")
