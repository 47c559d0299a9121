"""The remainders of `tail` between their bounds."""

from matplotlib.figure import Figure

from proofs_check.experiments.tail.result import Tail


def draw_tail(result: Tail) -> Figure:
    """Logarithms are drawn, since the values may be far below the range of floats."""
    rows = sorted((row for row in result.rows if row.lower > 0), key=lambda row: row.terms)
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.add_subplot(xlabel="terms N", ylabel="log₁₀ of the remainder")
    for name, style in (("upper", "v--"), ("remainder", "o-"), ("lower", "^--")):
        axes.plot(
            [row.terms for row in rows],
            [float(getattr(row, name).log10()) for row in rows],
            style,
            label=name,
        )
    axes.set_xscale("symlog", linthresh=1)
    axes.set_title(f"The series r at t = {result.at}", parse_math=False)
    axes.legend()
    return figure
