"""Plots that set methods side by side."""

from itertools import cycle
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#000000", "#999999"]
MARKERS = "osD^v<>x"
PANELS_ACROSS = 4


def bars(accuracies: pd.DataFrame, path: Path) -> None:
    """Draw a group for each column, with a bar for each row."""
    figure = Figure(figsize=(12, 4), layout="constrained")
    axes = figure.subplots()
    accuracies.T.plot.bar(ax=axes, color=[*COLOURS], width=0.85, rot=0, legend=False)
    axes.set(ylabel="Accuracy (%)", ylim=(0, 100))
    figure.legend(loc="outside right upper")
    figure.savefig(path)


def panels(
    tables: dict[str, pd.DataFrame], setting: str, path: Path, scale: str = "linear"
) -> None:
    """Draw a panel for each table, with a line for each of its columns."""
    rows = -(-len(tables) // PANELS_ACROSS)
    figure = Figure(figsize=(14, 3.2 * rows), layout="constrained")
    for place, (name, table) in enumerate(tables.items(), start=1):
        axes = figure.add_subplot(rows, PANELS_ACROSS, place)
        for method, colour, marker in zip(table, cycle(COLOURS), cycle(MARKERS)):
            axes.plot(table[method], color=colour, marker=marker, markersize=3, label=method)
        axes.set(title=name, xlabel=setting, ylabel="Accuracy (%)", xscale=scale)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(path)
