"""The chance of being in each state, as it settles step by step."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, floor, log10
from typing import TYPE_CHECKING, Any

import numpy as np

from burble.engine.arrays import Floats
from burble.limits import check_time
from burble.model import Model
from burble.options import whole_number
from burble.pictures.canvas import COLOURS, FAINT, MUTED, Canvas, percent
from burble.pictures.graphs import Graph, TextGraph, graph_of, largest
from burble.pictures.lettering import BOLD, label, lettered
from burble.pictures.picture import Picture

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_STEPS, MAX_LINES = 2_000, 16
_LEAST_STEPS, _MOST_STEPS = 5, 200  # by default
_SETTLED = 0.0002  # the most that a state's chance may still be off, as a share of the height that it has reached
_SWINGS = 24  # once all of the chance has moved so often, the chain is cycling, and more would be a scribble
_DOTTED_STEPS = 40
_WIDTH, _HEIGHT = 560, 320


def convergence(
    source: "Model | Chain", start: Any = None, steps: int | None = None, *, order: int = 1, limit: int | None = None
) -> Picture:
    """One line for each of the likeliest states, from `start` until they settle. `limit` is the most lines to draw."""
    steps = None if steps is None else whole_number("steps", steps, 1, MAX_STEPS)
    limit = whole_number("limit", len(COLOURS) if limit is None else limit, 1, MAX_LINES)
    graph = graph_of(source, order, start)
    first = graph.starting(start)
    long_run = graph.long_run(first)
    steps, totals = _survey(graph, first, long_run, steps)
    # Where a game ends matters more than the states on the way.
    endings = graph.sources[(graph.sources == graph.targets) & (graph.chances == 1)]
    totals[endings] += steps * (long_run[endings] >= 0.01)
    states = np.sort(largest(totals, limit, np.flatnonzero(totals + first)))
    chances = np.array([present[states] for present in islice(_distributions(graph, first), steps + 1)])
    # In a text, the certainty of step 0 would flatten all that follows.
    skipped = int(steps > 1 and chances[0].max() > 3 * chances[1:].max() > 0)

    plot = _Plot(steps, max(chances[skipped:].max(), long_run[states].max()))
    colours = [COLOURS[number % len(COLOURS)] for number in range(len(states))]
    for share, colour in zip(long_run[states].tolist(), colours, strict=True):
        plot.canvas.path([plot.at(0, share), plot.at(steps, share)], stroke=colour, stroke_dasharray="4 4", opacity=0.6)
    for line, colour in zip(chances.T.tolist(), colours, strict=True):
        plot.draw_line(list(enumerate(line))[skipped:], colour)
    names = ["start or end" if state == graph.boundary else graph.name(state) for state in states.tolist()]
    plot.draw_names(names, chances[-1].tolist(), colours)

    part = f"The likeliest {len(states)} of {len(graph):,} states. " if len(states) < len(graph) else ""
    note = f"{part}Lines show the chance of being in a state; dashes, its long-run share."
    return plot.canvas.picture(f"Step by step from {_origin(graph, start, first)}", note)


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


class _Plot:
    def __init__(self, steps: int, highest: float) -> None:
        self.canvas, self._steps = Canvas(), steps
        tick = _round_step(highest / 6)
        ticks = ceil(highest / tick - 1e-9)
        self._top = tick * ticks
        for chance in (tick * number for number in range(ticks + 1)):
            self.canvas.path([self.at(0, chance), self.at(steps, chance)], stroke=FAINT if chance else MUTED)
            self.canvas.write(lettered(f"{100 * chance:.3g}%", 12), -10, self.at(0, chance)[1], MUTED, align=1)
        for step in range(0, steps + 1, ceil(_round_step(steps / 12))):
            x, y = self.at(step, 0)
            self.canvas.path([(x, y), (x, y + 5)], stroke=MUTED)
            self.canvas.write(lettered(f"{step:,}", 12), x, y + 16, MUTED)
        self.canvas.write(lettered("steps", 12), _WIDTH / 2, _HEIGHT + 36, MUTED)

    def at(self, step: float, chance: float) -> tuple[float, float]:
        return _WIDTH * step / self._steps, _HEIGHT * (1 - chance / self._top)

    def draw_line(self, chances: list[tuple[int, float]], colour: str) -> None:
        points = [self.at(step, chance) for step, chance in chances]
        self.canvas.path(points, stroke=colour, stroke_width=2, stroke_linejoin="round")
        for point in points if self._steps <= _DOTTED_STEPS else []:
            self.canvas.dot(*point, 3, colour)

    def draw_names(self, names: list[str], chances: list[float], colours: list[str]) -> None:
        """Beside the end of each line, or as near as there is room."""
        lines = [lettered(name, 13, BOLD) for name in names]
        ends = [self.at(self._steps, chance)[1] for chance in chances]
        from_top = sorted(range(len(names)), key=ends.__getitem__)
        heights = _spread([ends[n] for n in from_top], max(line.height for line in lines) + 4, _HEIGHT)
        for n, y in zip(from_top, heights, strict=True):
            self.canvas.path([(_WIDTH + 6, ends[n]), (_WIDTH + 24, y)], stroke=colours[n], stroke_width=0.8)
            self.canvas.write(lines[n], _WIDTH + 28, y, colours[n], align=0)
            self.canvas.write(
                lettered(percent(chances[n], precise=True), 12), _WIDTH + 34 + lines[n].width, y, MUTED, align=0
            )


def _spread(wanted: list[float], gap: float, lowest: float) -> list[float]:
    """Rising places, moved to be `gap` apart: halfway between pushing them all down and pushing them all up."""
    ranks = gap * np.arange(len(wanted))
    packed = np.array(wanted) - ranks
    middle = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return list(np.minimum(np.maximum(middle, 0), lowest - ranks[-1]) + ranks)


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, at any scale, that is no less."""
    scale = 10.0 ** floor(log10(least))
    return next(scale * factor for factor in (1, 2, 5, 10) if scale * factor >= least * (1 - 1e-9))
