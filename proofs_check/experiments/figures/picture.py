"""One figure: a panel for each dimension."""

from collections.abc import Sequence
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from proofs_check.experiments.figures.curves import Row
from proofs_check.experiments.figures.plans import Plan
from proofs_check.experiments.risk.picture import draw_curve, draw_level, finish, ridge_label
from proofs_check.experiments.risk.result import Spread


def draw_figure(number: int, plan: Plan, rows: Sequence[Row]) -> Figure:
    columns = min(2, len(plan.dims))
    lines = ceil(len(plan.dims) / columns)
    figure = Figure(figsize=(1.4 + 4.8 * columns, 0.6 + 3.8 * lines), layout="constrained")
    spread = f"mean ± standard deviation of {plan.repeats} draws" if plan.repeats > 1 else "one draw"
    figure.suptitle(f"Figure {number}. {plan.title}\n{spread}")
    quantity = "exact risk" if plan.law == "sphere" else "held-out risk"
    risks = [risk for row in rows for risk in (row.mean, row.population_mean) if risk is not None]
    for place, dim in enumerate(plan.dims, 1):
        axes = figure.add_subplot(lines, columns, place)
        _draw_panel(axes, plan, [row for row in rows if row.dim == dim])
        finish(axes, risks, quantity)
    return figure


def _draw_panel(axes: Axes, plan: Plan, rows: Sequence[Row]) -> None:
    by_ridge = len(plan.ridges) > 1
    axes.set_title(f"d = {rows[0].dim}" + (f", N = {rows[0].width}" if by_ridge else ""))
    levels: dict[Spread, str] = {}
    for place, (width, ridge) in enumerate(dict.fromkeys((row.width, row.ridge) for row in rows)):
        curve = [row for row in rows if (row.width, row.ridge) == (width, ridge)]
        label, colour = ridge_label(ridge) if by_ridge else f"N = {width}", f"C{place}"
        draw_curve(
            axes, [row.samples for row in curve], [Spread(row.mean, row.sd) for row in curve], label, colour
        )
        if curve[0].population_mean is not None:
            levels[Spread(curve[0].population_mean, curve[0].population_sd)] = "black" if by_ridge else colour
    for level, colour in levels.items():
        draw_level(axes, level, colour, None)
    if levels:
        axes.plot([], [], color="black", linestyle="--", linewidth=1.1, label="population risk")
