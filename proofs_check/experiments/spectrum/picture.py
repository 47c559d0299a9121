"""The decay of a spectrum."""

from decimal import Decimal

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from proofs_check.experiments.spectrum.result import Spectrum


def draw_spectrum(result: Spectrum) -> Figure:
    """Logarithms are drawn, since the values may be far below the range of floats. Zeros are left out."""
    figure = Figure(figsize=(9.6, 4.2), layout="constrained")
    single, together = figure.subplots(1, 2, sharex=True)
    for parity, label in enumerate(("even degrees", "odd degrees")):
        rows = [row for row in result.rows if row.eigenvalue and row.degree % 2 == parity]
        degrees = [row.degree for row in rows]
        sizes = [Decimal(row.eigenvalue).copy_abs().log10() for row in rows]
        totals = [size + Decimal(row.multiplicity).log10() for size, row in zip(sizes, rows, strict=True)]
        single.plot(degrees, list(map(float, sizes)), ".-", label=label)
        together.plot(degrees, list(map(float, totals)), ".-")
    single.set(xlabel="degree", ylabel="log₁₀ |eigenvalue|")
    together.set(xlabel="degree", ylabel="log₁₀ |eigenvalue × multiplicity|")
    single.xaxis.set_major_locator(MaxNLocator(integer=True))
    single.legend()
    figure.suptitle(result.title, parse_math=False)
    return figure
