"""A chain as boxes joined by weighted arrows."""

from math import hypot
from typing import TYPE_CHECKING, Any

from burble.model import Model
from burble.options import whole_number
from burble.pictures.canvas import BLUE, INK, MUTED, PALE_BLUE, PAPER, Canvas, percent
from burble.pictures.excerpts import Arrow, Box, Excerpt, Role, neighbourhood, overview
from burble.pictures.graphs import TextGraph, graph_of
from burble.pictures.layout import Layout, Link, Point, Route, lay_out
from burble.pictures.lettering import Line, lettered
from burble.pictures.picture import Picture

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_BOXES = 120
_PAGE = 1100, 900  # the room that a flowchart is likely to be shown in
_THINNEST, _THICKEST = 1.1, 4.6
_ARROW = "#6d89a6"
_STYLES: dict[Role, tuple[str, str, str]] = {  # fill, outline, text
    "state": (PALE_BLUE, BLUE, INK),
    "focus": (BLUE, BLUE, PAPER),
    "boundary": (INK, INK, PAPER),
    "rest": (PAPER, "#b4bec8", MUTED),
}


def flowchart(source: "Model | Chain", word: Any = None, *, order: int = 1, limit: int | None = None) -> Picture:
    """The whole chain, or the busiest part of a large one; or, given a word or a state, its neighbourhood.

    `limit` is the most boxes to draw.
    """
    limit = None if limit is None else whole_number("limit", limit, 4, MAX_BOXES)
    graph = graph_of(source, order, word)
    excerpt = overview(graph, limit) if word is None else neighbourhood(graph, word, limit)
    numbers = {key: number for number, key in enumerate(excerpt.boxes)}
    boxes, widths = list(excerpt.boxes.values()), _widths(excerpt.arrows)
    links = [
        Link(numbers[arrow.tail], numbers[arrow.head], round(width**2), _label(arrow, excerpt))
        for arrow, width in zip(excerpt.arrows, widths, strict=True)
    ]
    texts = [[lettered(line, 15 if box.role in ("state", "focus") else 13) for line in box.lines] for box in boxes]
    sizes = [_size(lines) for lines in texts]
    layout, across = _best_layout(sizes, links, excerpt.is_fan)

    canvas = Canvas()
    for route, width in zip(layout.routes, widths, strict=True):
        _draw_arrow(canvas, route, width)
    for route, link in zip(layout.routes, links, strict=True):
        if route.label:
            _draw_label(canvas, lettered(link.label, 11.5), *route.label)
    for box, lines, centre, size in zip(boxes, texts, layout.centres, sizes, strict=True):
        _draw_box(canvas, box.role, lines, centre, size)
    meaning = "Numbers are the chance of each step"
    meaning += "; thicker arrows are taken more often." if isinstance(graph, TextGraph) else "."
    return canvas.picture(excerpt.title, excerpt.note + meaning, _dot(boxes, links, widths, across))


def _label(arrow: Arrow, excerpt: Excerpt) -> str:
    """Most steps of a short text are certain, and saying so each time would bury the others."""
    return "" if arrow.chance == 1 and isinstance(excerpt.graph, TextGraph) else percent(arrow.chance)


def _widths(arrows: list[Arrow]) -> list[float]:
    heaviest = max(arrow.weight for arrow in arrows)
    if all(arrow.weight == heaviest for arrow in arrows):
        return [1.5 * _THINNEST] * len(arrows)
    return [_THINNEST + (_THICKEST - _THINNEST) * arrow.weight / heaviest for arrow in arrows]


def _size(lines: list[Line]) -> Point:
    return max(36, max(line.width for line in lines) + 22), sum(line.height + 3 for line in lines) + 11


def _best_layout(sizes: list[Point], links: list[Link], is_fan: bool) -> tuple[Layout, bool]:
    """Across, as text is read, unless it would have to shrink much more that way to fit a page."""

    def excess(layout: Layout) -> float:
        return max(layout.width / _PAGE[0], layout.height / _PAGE[1])

    across = lay_out(sizes, links, True)
    if not is_fan and excess(across) > 1.2 and excess(down := lay_out(sizes, links, False)) < excess(across):
        return down, False
    return across, True


def _draw_arrow(canvas: Canvas, route: Route, width: float) -> None:
    (x, y), (tip_x, tip_y) = route.curve[-1], route.tip
    dx, dy = tip_x - x, tip_y - y
    spread = (2.6 + 0.75 * width) / (hypot(dx, dy) or 1)
    canvas.path(route.curve, curved=True, stroke=_ARROW, stroke_width=width, stroke_linecap="round")
    canvas.path([route.tip, (x - dy * spread, y + dx * spread), (x + dy * spread, y - dx * spread)], fill=_ARROW)


def _draw_label(canvas: Canvas, line: Line, x: float, y: float) -> None:
    """On a patch of its own, in case another arrow passes behind it."""
    canvas.box(x - line.width / 2 - 1, y - line.height / 2, line.width + 2, line.height, PAPER, rx=4, opacity=0.9)
    canvas.write(line, x, y, MUTED)


def _draw_box(canvas: Canvas, role: Role, lines: list[Line], centre: Point, size: Point) -> None:
    (x, y), (width, height), (fill, outline, ink) = centre, size, _STYLES[role]
    radius = height / 2 if role == "boundary" else 7
    canvas.box(x - width / 2, y - height / 2, width, height, fill, rx=radius, stroke=outline, stroke_width=1.2)
    y -= sum(line.height + 3 for line in lines) / 2
    for line in lines:
        canvas.write(line, x, y + (line.height + 3) / 2, ink)
        y += line.height + 3


def _dot(boxes: list[Box], links: list[Link], widths: list[float], across: bool) -> str:
    statements = [
        f"rankdir={'LR' if across else 'TB'}",
        'node [shape=box style="rounded,filled" fontname="sans-serif"]',
        f'edge [color="{_ARROW}" fontname="sans-serif" fontsize=11]',
    ]
    for number, box in enumerate(boxes):
        # Graphviz reads backslash escapes and HTML entities in a label.
        lines = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in box.lines)
        text, (fill, outline, ink) = "\\n".join(lines), _STYLES[box.role]
        statements.append(f'{number} [label="{text}" fillcolor="{fill}" color="{outline}" fontcolor="{ink}"]')
    for link, width in zip(links, widths, strict=True):
        statements.append(f'{link.tail} -> {link.head} [label="{link.label}" penwidth={width:.1f}]')
    return "digraph {\n" + "".join(f"  {statement}\n" for statement in statements) + "}\n"
