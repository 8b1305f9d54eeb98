"""The transition matrix, with each chance as a shade."""

from typing import TYPE_CHECKING

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints
from burble.model import Model
from burble.options import whole_number
from burble.pictures.canvas import FAINT, INK, MUTED, PAPER, Canvas, percent
from burble.pictures.graphs import Graph, TextGraph, graph_of, largest
from burble.pictures.lettering import Line, lettered
from burble.pictures.picture import Picture

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_ROWS = 200
_WHOLE_ROWS = 120  # by default, a matrix up to this size is drawn whole
_WHOLE_TEXT_ROWS = 40
_PART_ROWS = 16
_NUMBERED_ROWS = 24  # up to which each cell has its number
_SHADES = np.array([(232, 241, 250), (158, 200, 230), (66, 146, 198), (20, 90, 160), (8, 44, 100)])
_LEGEND_STEPS = 40
_BOUNDARY_INK = "#c8500a"  # tells the start and the end from the words "start" and "end"


def heatmap(source: "Model | Chain", *, order: int = 1, limit: int | None = None) -> Picture:
    """The whole matrix, or that of a large chain's commonest states. `limit` is the most rows to draw."""
    limit = None if limit is None else whole_number("limit", limit, 2, MAX_ROWS)
    graph = graph_of(source, order)
    states = _shown_states(graph, limit)
    matrix, count = _matrix(graph, states), len(states)
    is_numbered = count <= _NUMBERED_ROWS
    cell = max(38, min(76, 380 // count)) if is_numbered else max(13, 760 // count)
    side, highest = cell * count, float(matrix.max()) if 0 < matrix.max() < 0.5 else 1

    canvas = Canvas()
    canvas.box(0, 0, side, side, PAPER, stroke="#b4bec8")
    for at in range(cell, side, cell):
        canvas.path([(at, 0), (at, side)], stroke=FAINT, stroke_width=0.6)
        canvas.path([(0, at), (side, at)], stroke=FAINT, stroke_width=0.6)
    for row, column in np.argwhere(matrix).tolist():
        # By the square root, or the many small chances of a text would all look alike.
        depth = (matrix[row, column] / highest) ** 0.5
        canvas.box(column * cell + 0.5, row * cell + 0.5, cell - 1, cell - 1, _shade(depth))
        if is_numbered:
            number = lettered(percent(matrix[row, column]), min(16, cell * 0.27))
            canvas.write(number, (column + 0.5) * cell, (row + 0.5) * cell, PAPER if depth > 0.55 else INK)
    rows = [graph.name(state) for state in states.tolist()]
    columns = ["end" if state == graph.boundary else name for state, name in zip(states.tolist(), rows, strict=True)]
    _draw_names(canvas, rows, columns, cell, states == graph.boundary)
    _draw_legend(canvas, side + 20, min(side, 240), highest)

    note = "Each cell is the chance of a step from its row to its column."
    if count < len(graph):
        shown = count - (graph.boundary in states.tolist())
        note = f"The commonest {shown} of {graph.described}, so a row can add up to less. {note}"
    return canvas.picture("Transition matrix", note)


def _shown_states(graph: Graph, limit: int | None) -> Ints:
    """In the chain's own order, unless it is part of a text's: then the commonest come first."""
    is_text = isinstance(graph, TextGraph)
    if len(graph) <= (limit or (_WHOLE_TEXT_ROWS if is_text else _WHOLE_ROWS)):
        return np.arange(len(graph))
    states = largest(graph.visits, limit or _PART_ROWS)
    return states if is_text else np.sort(states)


def _matrix(graph: Graph, states: Ints) -> Floats:
    places = np.full(len(graph), -1)
    places[states] = np.arange(len(states))
    rows, columns = places[graph.sources], places[graph.targets]
    shown = (rows >= 0) & (columns >= 0)
    matrix = np.zeros((len(states), len(states)))
    matrix[rows[shown], columns[shown]] = graph.chances[shown]
    return matrix


def _draw_names(canvas: Canvas, rows: list[str], columns: list[str], cell: int, is_boundary: Bools) -> None:
    def fitted(name: str) -> Line:
        line = lettered(name, 14)
        return line if line.height < cell - 2 else lettered(name, 14 * (cell - 2) / line.height)

    lefts, tops = [fitted(name) for name in rows], [fitted(name) for name in columns]
    fits = np.array([line.width < cell - 3 for line in tops])
    upright = fits & fits[~is_boundary].all()
    for place, (left, top) in enumerate(zip(lefts, tops, strict=True)):
        middle, colour = (place + 0.5) * cell, _BOUNDARY_INK if is_boundary[place] else INK
        canvas.write(left, -8, middle, colour, align=1)
        if upright[place]:
            canvas.write(top, middle, -6 - top.height / 2, colour)
        else:
            canvas.write(top, middle, -8, colour, align=0, upright=False)
    middle, above = (
        len(rows) * cell / 2,
        max(top.height if up else top.width for top, up in zip(tops, upright, strict=True)),
    )
    canvas.write(lettered("from this state", 12), -max(line.width for line in lefts) - 24, middle, MUTED, upright=False)
    canvas.write(lettered("to this state", 12), middle, -above - 20, MUTED)


def _draw_legend(canvas: Canvas, x: float, height: float, highest: float) -> None:
    step = height / _LEGEND_STEPS
    for band in range(_LEGEND_STEPS):
        # Each band runs to the foot, under the later ones, so that no seams show.
        canvas.box(x, band * step, 12, height - band * step, _shade(1 - band / (_LEGEND_STEPS - 1)))
    for depth in (0, 0.5, 1):
        canvas.write(lettered(percent(highest * depth**2), 11), x + 18, 5 + (1 - depth) * (height - 10), MUTED, align=0)


def _shade(depth: float) -> str:
    stops = np.linspace(0, 1, len(_SHADES))
    return "#" + "".join(f"{round(np.interp(depth, stops, channel)):02x}" for channel in _SHADES.T)
