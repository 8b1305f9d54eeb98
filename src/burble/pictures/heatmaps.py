"""The transition matrix, with each chance as a shade."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import FuncFormatter

from burble.engine.arrays import Floats, Ints
from burble.model import Model
from burble.options import whole_number
from burble.pictures.fonts import as_typed, extent
from burble.pictures.frame import framed
from burble.pictures.graphs import Graph, TextGraph, graph_of, largest
from burble.pictures.labels import percent
from burble.pictures.palette import FAINT, INK, OUTLINE, PALE_BLUE, PAPER
from burble.pictures.picture import Picture

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_ROWS = 200
_WHOLE_ROWS = 120  # by default, a matrix up to this size is drawn whole
_WHOLE_TEXT_ROWS = 40
_PART_ROWS = 16
_NUMBERED_ROWS = 24  # up to which each cell has its number
_SHADES = LinearSegmentedColormap.from_list("chance", [PALE_BLUE, "#9ec8e6", "#4292c6", "#145aa0", "#082c64"], 64)
_NAME_SIZE, _NUMBER_SIZE = 10, 11.5  # the largest, in points
_BOUNDARY_INK = "#c8500a"  # tells the start and the end from the words "start" and "end"


def heatmap(source: "Model | Chain", *, order: int = 1, limit: int | None = None, ax: Axes | None = None) -> Picture:
    """The whole matrix, or that of a large chain's commonest states.

    `order` is the tokens in a state of a text, `limit` is the most rows to draw, and `ax` is the matplotlib axes to
    draw on, if not new ones.
    """
    limit = None if limit is None else whole_number("limit", limit, 2, MAX_ROWS)
    graph = graph_of(source, order)
    states = _shown_states(graph, limit)
    matrix, count = _matrix(graph, states), len(states)
    note = "Each cell is the chance of a step from its row to its column."
    if count < len(graph):
        shown = count - (graph.boundary in states.tolist())
        note = f"The commonest {shown} of {graph.described}, so a row can add up to less. {note}"

    is_numbered = count <= _NUMBERED_ROWS
    side = count * (max(40, min(76, 400 // count)) if is_numbered else max(13, 760 // count))
    with framed(ax) as frame:
        cells = _draw_cells(frame.ax, matrix)
        cell = frame.resize(side, side)[0] / count
        if is_numbered:
            _draw_numbers(frame.ax, cells, matrix, cell)
        _draw_names(frame.ax, graph, states.tolist(), cell)
        _draw_legend(frame.ax, cells, cell * count)
        return frame.picture("Transition matrix", note)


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


def _draw_cells(ax: Axes, matrix: Floats) -> Collection:
    highest = matrix.max() if 0 < matrix.max() < 0.5 else 1
    # By the square root, or the many small chances of a text would all look alike.
    norm = PowerNorm(0.5, 0, highest)
    # Not imshow, which takes a gigabyte to enlarge a big matrix, and which some viewers of SVG blur.
    edges = np.arange(len(matrix) + 1) - 0.5
    cells = ax.pcolor(edges, edges, np.ma.masked_equal(matrix, 0), cmap=_SHADES, norm=norm)
    borders, ends = edges[1:-1], (edges[0], edges[-1])
    ax.set(xlim=ends, ylim=ends[::-1], aspect="equal")
    ax.hlines(borders, *ends, colors=FAINT, linewidth=0.5)
    ax.vlines(borders, *ends, colors=FAINT, linewidth=0.5)
    ax.grid(False)
    ax.spines[:].set_color(OUTLINE)
    return cells


def _draw_numbers(ax: Axes, cells: Collection, matrix: Floats, cell: float) -> None:
    """`cell` is the side of one, in points."""
    size = min(_NUMBER_SIZE, cell * 0.25)
    is_dark = np.asarray(cells.norm(matrix)) > 0.55
    for row, column in np.argwhere(matrix).tolist():
        number, colour = percent(matrix[row, column]), PAPER if is_dark[row, column] else INK
        ax.text(column, row, number, color=colour, ha="center", va="center", **as_typed(number, size))


def _draw_names(ax: Axes, graph: Graph, states: list[int], cell: float) -> None:
    rows = [graph.name(state) for state in states]
    columns = ["end" if state == graph.boundary else name for state, name in zip(states, rows, strict=True)]
    widths, heights = np.array([extent(name, 1) for name in columns]).T
    size = min(_NAME_SIZE, 0.88 * cell / heights.max())
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0, pad=5, labelcolor=rcParams["text.color"])
    ax.set(xlabel="to this state", ylabel="from this state")
    for axis, names in ((ax.xaxis, columns), (ax.yaxis, rows)):
        axis.set_ticks(range(len(names)), names, parse_math=False, usetex=False)
        for text, name, state in zip(axis.get_ticklabels(), names, states, strict=True):
            text.set(**as_typed(name, size))
            if state == graph.boundary:
                text.set_color(_BOUNDARY_INK)
    if size * widths.max() > 0.95 * cell:
        for text in ax.get_xticklabels():
            text.set(rotation=90, rotation_mode="anchor", ha="left", va="center")


def _draw_legend(ax: Axes, cells: Collection, side: float) -> None:
    """`side` is that of the matrix, in points."""
    height = min(1, 180 / side)
    place = ax.inset_axes((1 + 15 / side, 1 - height, 9 / side, height))
    highest = cells.get_clim()[1]
    legend = ax.figure.colorbar(cells, cax=place, ticks=[0, highest / 4, highest], format=FuncFormatter(_tick))
    legend.outline.set_visible(False)
    assert legend.solids is not None
    legend.solids.set(rasterized=False, edgecolor="face")  # shapes with no seams, in place of a bitmap in the SVG
    place.tick_params(length=0)


def _tick(chance: float, position: int) -> str:
    return percent(chance)
