"""The leading eigenvalues of J beside the predicted ones."""

import numpy as np
from matplotlib.figure import Figure

from proofs_check.experiments.fisher.result import Fisher


def draw_fisher(result: Fisher) -> Figure:
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.subplots()
    ranks = np.arange(1, len(result.eigenvalues) + 1)
    edges = np.cumsum([0, *(cluster.size for cluster in result.clusters)]) + 0.5
    predicted = [cluster.predicted for cluster in result.clusters]
    approximations = [cluster.approximation for cluster in result.clusters]
    axes.plot(ranks, result.eigenvalues, "o", markersize=3.5, label="eigenvalues of J")
    axes.hlines(predicted, edges[:-1], edges[1:], "black", label="μ0, 1/4, μ2")
    axes.hlines(approximations, edges[:-1], edges[1:], "red", "dashed", label="the paper's approximations")
    axes.set(yscale="log", xscale="log", xlabel="rank", ylabel="eigenvalue")
    axes.set_title(f"Fisher matrix, d = {result.dim}, m = {result.width}")
    axes.grid(alpha=0.25)
    axes.legend()
    return figure
