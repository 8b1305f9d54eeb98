"""The chance of being in each state, as it settles step by step."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from burble.engine.arrays import Floats
from burble.limits import check_time
from burble.model import Model
from burble.options import whole_number
from burble.pictures.fonts import as_typed, extent
from burble.pictures.frame import framed
from burble.pictures.graphs import Graph, TextGraph, graph_of, largest
from burble.pictures.labels import label, percent
from burble.pictures.palette import COLOURS
from burble.pictures.picture import Picture

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_STEPS, MAX_LINES = 2_000, 16
_LEAST_STEPS, _MOST_STEPS = 5, 200  # by default
_SETTLED = 0.0002  # the most that a state's chance may still be off, as a share of the height that it has reached
_SWINGS = 24  # once all of the chance has moved so often, the chain is cycling, and more would be a scribble
_DOTTED_STEPS = 40
_WIDTH, _HEIGHT = 560, 320  # pixels
_NAME_SIZE = 9.5  # points


def convergence(
    source: "Model | Chain",
    start: Any = None,
    steps: int | None = None,
    *,
    order: int = 1,
    limit: int | None = None,
    ax: Axes | None = None,
) -> Picture:
    """One line for each of the likeliest states, from `start` until they settle.

    `order` is the tokens in a state of a text, `limit` is the most lines to draw, and `ax` is the matplotlib axes to
    draw on, if not new ones.
    """
    steps = None if steps is None else whole_number("steps", steps, 1, MAX_STEPS)
    limit = whole_number("limit", len(COLOURS) if limit is None else limit, 1, MAX_LINES)
    graph = graph_of(source, order, start)
    first = graph.starting(start)
    long_run = graph.long_run(first)
    steps, totals = _survey(graph, first, long_run, steps)
    # Where a game ends matters more than the states on the way.
    endings = graph.sources[(graph.sources == graph.targets) & (graph.chances == 1)]
    totals[endings[long_run[endings] >= 0.01]] += steps
    states = np.sort(largest(totals, limit, np.flatnonzero(totals + first)))
    chances = np.array([present[states] for present in islice(_distributions(graph, first), steps + 1)])
    # In a text, the certainty of step 0 would flatten all that follows.
    skipped = 1 if steps > 1 and chances[0].max() > 3 * chances[1:].max() > 0 else 0

    names = ["start or end" if state == graph.boundary else graph.name(state) for state in states.tolist()]
    part = f"The likeliest {len(states)} of {len(graph):,} states. " if len(states) < len(graph) else ""
    note = f"{part}Lines show the chance of being in a state; dashes, its long-run share."
    with framed(ax) as frame:
        height = frame.resize(_WIDTH, _HEIGHT)[1]
        _draw_axes(frame.ax, steps, max(chances[skipped:].max(), long_run[states].max()))
        marker = "o" if steps <= _DOTTED_STEPS else ""
        lines = frame.ax.plot(
            np.arange(skipped, steps + 1), chances[skipped:], marker=marker, markersize=4, clip_on=False, zorder=3
        )
        for line, name, share in zip(lines, names, long_run[states].tolist(), strict=True):
            line.set_label(name)
            frame.ax.axhline(share, color=line.get_color(), linewidth=0.75, dashes=(4, 4), alpha=0.6)
        _draw_names(frame.ax, lines, names, chances[-1], height)
        return frame.picture(f"Step by step from {_origin(graph, start, first)}", note)


def _distributions(graph: Graph, present: Floats) -> Iterator[Floats]:
    while True:
        yield present
        check_time()
        present = graph.step(present)


def _survey(graph: Graph, first: Floats, long_run: Floats, steps: int | None) -> tuple[int, Floats]:
    """How many steps to draw, and each state's chances summed over them. A large chain's are too many to keep."""
    totals, before, moved, peak = np.zeros(len(graph)), first, 0.0, 0.0
    for step, present in enumerate(islice(_distributions(graph, first), 1, 1 + (steps or _MOST_STEPS)), 1):
        totals += present
        moved, peak, before = moved + np.abs(present - before).sum() / 2, max(peak, present.max()), present
        # A gambler's fortune swings too, but only until the game is over.
        is_cycling = moved >= _SWINGS and present[long_run == 0].sum() < 0.01
        if not steps and step >= _LEAST_STEPS and (is_cycling or np.abs(present - long_run).max() < _SETTLED * peak):
            break
    return step, totals


def _origin(graph: Graph, start: Any, first: Floats) -> str:
    if isinstance(graph, TextGraph):
        return "the start of a passage" if start is None else f"“{label(start)}”"
    return f"“{graph.name(int(first.argmax()))}”" if np.count_nonzero(first) == 1 else "a mix of states"


def _draw_axes(ax: Axes, steps: int, highest: float) -> None:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, highest * (1 - 1e-9))
    ax.set_yticks(ticks, [f"{100 * tick:.3g}%" for tick in ticks], usetex=False)
    ax.set(xlim=(0, steps), ylim=(0, ticks[-1]), xlabel="steps")
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.tick_params("y", length=0, pad=7)
    ax.grid(True, axis="y", clip_on=False)
    ax.spines[["left", "top", "right"]].set_visible(False)


def _draw_names(ax: Axes, lines: list[Line2D], names: list[str], chances: Floats, height: float) -> None:
    """Beside the end of each line, or as near as there is room. `height` is that of the axes, in points."""
    gap = max(extent(name, _NAME_SIZE, bold=True)[1] for name in names) + 3
    ends = chances / ax.get_ylim()[1]
    rising = np.argsort(-ends, kind="stable")[::-1]
    for number, level in zip(rising.tolist(), _spread(ends[rising], gap / height), strict=True):
        name, colour, chance = names[number], lines[number].get_color(), percent(chances[number], precise=True)
        leader = [1.012, 1.045], [ends[number], level]
        ax.plot(*leader, color=colour, linewidth=0.6, transform=ax.transAxes, clip_on=False)
        text = ax.annotate(
            name,
            (leader[0][1], level),
            (3, 0),
            "axes fraction",
            "offset points",
            color=colour,
            va="center",
            **as_typed(name, _NAME_SIZE, bold=True),
        )
        ax.annotate(
            chance,
            (1, 0.5),
            (5, 0),
            text,
            "offset points",
            color=rcParams["axes.labelcolor"],
            va="center",
            **as_typed(chance, _NAME_SIZE - 0.5),
        )


def _spread(wanted: Floats, gap: float) -> list[float]:
    """Rising places from 0 to 1, moved to be `gap` apart: halfway between pushing them all up and all down."""
    ranks = gap * np.arange(len(wanted))
    packed = wanted - ranks
    middle = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return list(np.maximum(np.minimum(middle, 1 - ranks[-1]), 0) + ranks)
