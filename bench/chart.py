"""Draws the chart of docs/performance.md."""

from collections.abc import Mapping

from .inputs import ROOT
from .timing import import_peer

_PATH = "build/performance.svg"
_TICKS = 0.5, 1, 2, 4, 8


def draw_ratios(ratios: Mapping[str, float], label: str) -> None:
    """Draw one bar per input, starting at 1x. A ratio above 1 means that wasmhtml is faster."""
    matplotlib, figure_module = import_peer("matplotlib"), import_peer("matplotlib.figure")
    if not figure_module:
        return
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 8})
    names = sorted(ratios, key=ratios.__getitem__)
    figure = figure_module.Figure(figsize=(7, 0.8 + 0.17 * len(names)), layout="constrained")
    axes = figure.subplots()
    colors = ["#2a6f97" if ratios[name] >= 1 else "#c44536" for name in names]
    axes.barh(names, [ratios[name] - 1 for name in names], left=1, color=colors)
    axes.axvline(2, color="grey", linestyle=":")
    axes.set(xscale="log", xlabel=label, ylim=(-1, len(names)))
    axes.set_xticks(_TICKS, [f"{tick:g}x" for tick in _TICKS])
    axes.minorticks_off()
    (ROOT / _PATH).parent.mkdir(exist_ok=True)
    figure.savefig(ROOT / _PATH, metadata={"Date": None, "Creator": None})
    print(f"\nThe chart is in {_PATH}.")
