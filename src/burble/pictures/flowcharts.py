"""A chain as boxes joined by weighted arrows."""

from collections.abc import Callable
from math import hypot
from typing import TYPE_CHECKING, Any

from burble.model import Model
from burble.options import whole_number
from burble.pictures.canvas import BLUE, INK, MUTED, PALE_BLUE, PAPER, Canvas, percent
from burble.pictures.excerpts import Box, Role, neighbourhood, overview
from burble.pictures.graphs import TextGraph, graph_of
from burble.pictures.layout import Layout, Link, Point, Route
from burble.pictures.lettering import Line, lettered
from burble.pictures.picture import Picture
from burble.pictures.tags import tag_centres
from burble.pictures.textbook import in_row_or_ring

if TYPE_CHECKING:
    from burble.chain import Chain

MAX_BOXES = 120
_THINNEST, _THICKEST = 1.1, 4.6
_ARROW, _TAG = "#7f98b2", "#34506c"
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
    boxes, is_text = list(excerpt.boxes.values()), isinstance(graph, TextGraph)
    links = [
        # Most steps of a short text are certain, and saying so each time would bury the others.
        Link(numbers[tail], numbers[head], weight, "" if is_text and chance == 1 else percent(chance))
        for tail, head, chance, weight in excerpt.arrows
    ]
    texts = [[lettered(line, 15 if box.role in ("state", "focus") else 13) for line in box.lines] for box in boxes]
    sizes = list(map(_size, texts))
    layout = _laid_out(sizes, links, excerpt.is_fan, is_ordered=not is_text)

    canvas, thickness = Canvas(), _thickness(links)
    for route in layout.routes:
        _draw_arrow(canvas, route, thickness(route.link))
    for junction in layout.junctions:
        canvas.dot(*junction, 5.5, _ARROW)
    _draw_tags(canvas, layout, sizes)
    for box, lines, centre, size in zip(boxes, texts, layout.centres, sizes, strict=True):
        _draw_box(canvas, box.role, lines, centre, size)
    meaning = "Numbers are the chance of a step" + ("; thicker arrows are taken more often." if is_text else ".")
    return canvas.picture(excerpt.title, excerpt.note + meaning, _dot(boxes, links, layout.engine))


def _laid_out(sizes: list[Point], links: list[Link], is_fan: bool, is_ordered: bool) -> Layout:
    if (len(sizes) == 1 or not is_fan) and (layout := in_row_or_ring(sizes, links, is_ordered)):
        return layout
    from burble.pictures.layers import in_layers  # Graphviz is slow to load, and no other picture needs it

    return in_layers(sizes, links, is_fan)


def _thickness(links: list[Link]) -> Callable[[Link], float]:
    heaviest = max(link.weight for link in links)
    extra = (_THICKEST - _THINNEST) / (1 if any(link.weight < heaviest for link in links) else 5)
    return lambda link: _THINNEST + extra * min(1, link.weight / heaviest)


def _size(lines: list[Line]) -> Point:
    return max(36, max(line.width for line in lines) + 22), sum(line.height + 3 for line in lines) + 11


def _draw_arrow(canvas: Canvas, route: Route, width: float) -> None:
    canvas.path(route.curve, curved=True, stroke=_ARROW, stroke_width=width, stroke_linecap="round")
    if route.tip:
        x, y = route.curve[-1]
        dx, dy = route.tip[0] - x, route.tip[1] - y
        spread = (2.6 + 0.75 * width) / (hypot(dx, dy) or 1)
        canvas.path([route.tip, (x - dy * spread, y + dx * spread), (x + dy * spread, y - dx * spread)], fill=_ARROW)


def _draw_tags(canvas: Canvas, layout: Layout, box_sizes: list[Point]) -> None:
    lines = {number: lettered(route.link.label, 11.5) for number, route in enumerate(layout.routes) if route.label_at}
    sizes = {number: (line.width + 4, line.height + 1) for number, line in lines.items()}
    for number, (x, y) in tag_centres(layout, box_sizes, sizes).items():
        width, height = sizes[number]
        canvas.box(x - width / 2, y - height / 2, width, height, PAPER, rx=5)
        canvas.write(lines[number], x, y, _TAG)


def _draw_box(canvas: Canvas, role: Role, lines: list[Line], centre: Point, size: Point) -> None:
    (x, y), (width, height), (fill, outline, ink) = centre, size, _STYLES[role]
    radius = height / 2 if role == "boundary" else 7
    canvas.box(x - width / 2, y - height / 2, width, height, fill, rx=radius, stroke=outline, stroke_width=1.2)
    y -= sum(line.height + 3 for line in lines) / 2
    for line in lines:
        canvas.write(line, x, y + (line.height + 3) / 2, ink)
        y += line.height + 3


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
