"""A chain as boxes joined by weighted arrows."""

from collections.abc import Callable
from math import hypot
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from burble.model import Model
from burble.options import whole_number
from burble.pictures.excerpts import Box, Role, neighbourhood, overview
from burble.pictures.fonts import as_typed, extent
from burble.pictures.frame import Frame, framed
from burble.pictures.graphs import TextGraph, graph_of
from burble.pictures.labels import percent
from burble.pictures.layers import in_layers
from burble.pictures.layout import Layout, Link, Point, Route, points_along
from burble.pictures.palette import BLUE, INK, MUTED, OUTLINE, PALE_BLUE, PAPER
from burble.pictures.picture import Picture
from burble.pictures.tags import tag_centres
from burble.pictures.textbook import in_row_or_ring

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_BOXES = 120
_THINNEST, _THICKEST = 1.1, 4.6
_TAG_SIZE = 11  # pixels, as all sizes are here
_ARROW, _TAG = "#7f98b2", "#34506c"
_STYLES: dict[Role, tuple[str, str, str]] = {  # fill, outline, text
    "state": (PALE_BLUE, BLUE, INK),
    "focus": (BLUE, BLUE, PAPER),
    "boundary": (INK, INK, PAPER),
    "rest": (PAPER, OUTLINE, MUTED),
}


def flowchart(
    source: "Model | Chain", word: Any = None, *, order: int = 1, limit: int | None = None, ax: Axes | None = None
) -> Picture:
    """The whole chain, or the busiest part of a large one; or, given a word or a state, its neighbourhood.

    `order` is the tokens in a state of a text, `limit` is the most boxes to draw, and `ax` is the matplotlib axes to
    draw on, if not new ones.
    """
    limit = None if limit is None else whole_number("limit", limit, 4, MAX_BOXES)
    graph = graph_of(source, order, word)
    excerpt = overview(graph, limit) if word is None else neighbourhood(graph, word, limit)
    numbers = {key: number for number, key in enumerate(excerpt.boxes)}
    boxes, is_text = list(excerpt.boxes.values()), isinstance(graph, TextGraph)
    links = [
        # Most steps of a short text are certain, and saying so each time would bury the others.
        Link(numbers[tail], numbers[head], weight, "" if is_text and chance == 1 else percent(chance))
        for tail, head, chance, weight in excerpt.arrows
    ]
    meaning = "Numbers are the chance of a step" + ("; thicker arrows are taken more often." if is_text else ".")
    with framed(ax) as frame:
        sizes = list(map(_size, boxes))
        layout = _laid_out(sizes, links, excerpt.is_fan, is_ordered=not is_text)
        _draw(frame, layout, boxes, sizes, _thickness(links))
        return frame.picture(excerpt.title, excerpt.note + meaning, _dot(boxes, links, layout.engine))


def _laid_out(sizes: list[Point], links: list[Link], is_fan: bool, is_ordered: bool) -> Layout:
    if (len(sizes) == 1 or not is_fan) and (layout := in_row_or_ring(sizes, links, is_ordered)):
        return layout
    return in_layers(sizes, links, is_fan)


def _thickness(links: list[Link]) -> Callable[[Link], float]:
    heaviest = max(link.weight for link in links)
    extra = (_THICKEST - _THINNEST) / (1 if any(link.weight < heaviest for link in links) else 5)
    return lambda link: _THINNEST + extra * min(1, link.weight / heaviest)


def _letter_size(box: Box) -> float:
    return 14 if box.role in ("state", "focus") else 12.5


def _line_height(box: Box) -> float:
    return max(extent(line, _letter_size(box))[1] for line in box.lines) + 3


def _size(box: Box) -> Point:
    width = max(extent(line, _letter_size(box))[0] for line in box.lines)
    return max(36, width + 22), len(box.lines) * _line_height(box) + 12


def _draw(
    frame: Frame, layout: Layout, boxes: list[Box], sizes: list[Point], thickness: Callable[[Link], float]
) -> None:
    tags = {number: route.link.label for number, route in enumerate(layout.routes) if route.label_at}
    extents = {number: extent(tag, _TAG_SIZE) for number, tag in tags.items()}
    tag_sizes = {number: (width + 3, height + 1) for number, (width, height) in extents.items()}
    places = tag_centres(layout, sizes, tag_sizes)
    centres, halves = np.array([*layout.centres, *places.values()]), np.array([*sizes, *tag_sizes.values()]) / 2
    curves = [points_along(route.curve) for route in layout.routes]
    scale = frame.fit(np.concatenate([centres - halves, centres + halves, *curves]))

    ax = frame.ax
    for route in layout.routes:
        _draw_arrow(ax, route, thickness(route.link), scale)
    for junction in layout.junctions:
        ax.add_artist(Circle(junction, 5.5, color=_ARROW, linewidth=0, clip_on=False))
    for number, (x, y) in places.items():
        _draw_rounded(ax, (x, y), tag_sizes[number], 5, facecolor=PAPER, linewidth=0)
        ax.text(x, y, tags[number], color=_TAG, ha="center", va="center", **as_typed(tags[number], _TAG_SIZE * scale))
    for box, centre, size in zip(boxes, layout.centres, sizes, strict=True):
        _draw_box(ax, box, centre, size, scale)


def _draw_arrow(ax: Axes, route: Route, width: float, scale: float) -> None:
    curve = Path(route.curve, [Path.MOVETO, *[Path.CURVE4] * (len(route.curve) - 1)])
    ax.add_artist(PathPatch(curve, fill=False, color=_ARROW, linewidth=width * scale, capstyle="round", clip_on=False))
    if route.tip:
        x, y = route.curve[-1]
        dx, dy = route.tip[0] - x, route.tip[1] - y
        spread = (2.6 + 0.75 * width) / (hypot(dx, dy) or 1)
        corners = [route.tip, (x - dy * spread, y + dx * spread), (x + dy * spread, y - dx * spread)]
        ax.add_artist(Polygon(corners, color=_ARROW, linewidth=0, clip_on=False))


def _draw_box(ax: Axes, box: Box, centre: Point, size: Point, scale: float) -> None:
    fill, outline, ink = _STYLES[box.role]
    radius = size[1] / 2 if box.role == "boundary" else 7
    _draw_rounded(ax, centre, size, radius, facecolor=fill, edgecolor=outline, linewidth=1.2 * scale)
    line_height = _line_height(box)
    for number, line in enumerate(box.lines):
        y = centre[1] + (number - (len(box.lines) - 1) / 2) * line_height
        ax.text(centre[0], y, line, color=ink, ha="center", va="center", **as_typed(line, _letter_size(box) * scale))


def _draw_rounded(ax: Axes, centre: Point, size: Point, radius: float, **style: Any) -> None:
    corner = centre[0] - size[0] / 2, centre[1] - size[1] / 2
    ax.add_artist(FancyBboxPatch(corner, *size, f"round,pad=0,rounding_size={radius}", clip_on=False, **style))


def _dot(boxes: list[Box], links: list[Link], engine: str) -> str:
    statements = [
        engine,
        'node [shape=box style="rounded,filled" fontname="sans-serif"]',
        f'edge [color="{_ARROW}" fontname="sans-serif" fontsize=11]',
    ]
    for number, box in enumerate(boxes):
        # Graphviz reads backslash escapes and HTML entities in a label.
        lines = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in box.lines)
        text, (fill, outline, ink) = "\\n".join(lines), _STYLES[box.role]
        statements.append(f'{number} [label="{text}" fillcolor="{fill}" color="{outline}" fontcolor="{ink}"]')
    thickness = _thickness(links)
    for link in links:
        statements.append(f'{link.tail} -> {link.head} [label="{link.label}" penwidth={thickness(link):.1f}]')
    return "digraph {\n" + "".join(f"  {statement}\n" for statement in statements) + "}\n"
