"""matplotlib's settings for pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style

from burble.corpus.forks import ProcessLock
from burble.pictures.palette import COLOURS, FAINT, INK, MUTED

DPI = 96  # as in a browser
POINTS_PER_PIXEL = 72 / DPI

_SVG: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, so a viewer can set it in fonts that this machine lacks
    "svg.hashsalt": "burble",  # or the same picture would have other ids each time
}
_OWN: dict[Any, Any] = {
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # a viewer without the first has the second, which is as wide
    "font.size": 9,
    "text.color": INK,
    "text.hinting": "no_hinting",  # which would make a PNG's words wider than they were measured
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.labelpad": 6,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "grid.color": FAINT,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}

_lock = ProcessLock()  # matplotlib has one set of settings for all threads, and Graphviz has one state


@contextmanager
def styled(is_own_figure: bool) -> Iterator[None]:
    """All drawing happens in here. A figure of the caller's keeps the caller's style."""
    with _lock, matplotlib.style.context(["default", _OWN, _SVG] if is_own_figure else _SVG):
        yield
