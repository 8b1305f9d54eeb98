"""Lay a flowchart out in layers, with Graphviz.

Graphviz is told sizes alone. So the layout does not depend on its fonts, and no word can be taken for its syntax.
"""

from collections import Counter
from collections.abc import Mapping
from random import Random

from pygraphviz import AGraph

from burble.limits import check_time
from burble.pictures.layout import Layout, Link, Point, Route

_PAGE = 1000, 750  # the room that a flowchart is likely to be shown in
_BUNDLE = 3  # so many certain steps back to one box return as one arrow
_TRIES, _LINKS_TRIED = 6, 300  # layouts to choose from; fewer if they would have more links than this in all
_JUNCTION = 9.0, 9.0
_POINTS_PER_INCH = 72


def in_layers(sizes: list[Point], links: list[Link], in_order: bool) -> Layout:
    """Across, as text is read, unless that is much too large. `in_order` fans out a box's arrows as they are listed."""
    trial = _placed(sizes, links, [], rankdir="LR", ranksep=0.3)
    columns = [x for x, _ in trial.centres]
    returning = {link for link in links if columns[link.head] < columns[link.tail] and not link.label}
    bundled, returns = _bundled(links, returning, len(sizes))

    def tidiest(**settings: str | float) -> Layout:
        """Graphviz finds a local best that depends on the order of the links, and short arrows cross little."""
        count = 1 if in_order else min(_TRIES, _LINKS_TRIED // len(links))
        orders = [bundled, *(Random(seed).sample(bundled, len(bundled)) for seed in range(1, count))]
        layouts = [_placed(sizes, order, returns, **settings) for order in orders]
        best = min(layouts, key=lambda layout: layout.ink)
        return best if best.ink < 0.9 * layouts[0].ink else layouts[0]

    # Arrows are easier to follow when they are long, so a narrow chart is spread out.
    gap = min(0.9, 0.3 + max(0, 0.8 * _PAGE[0] - trial.size[0]) / _POINTS_PER_INCH / len(set(columns)))
    across = tidiest(rankdir="LR", ranksep=round(gap, 2), ordering="out" if in_order else "")
    if in_order or _excess(across) < 1.6:
        return across
    down = tidiest(rankdir="TB", ranksep=0.45)
    return down if 1.3 * _excess(down) < _excess(across) else across


def _excess(layout: Layout) -> float:
    """How many times it is larger than a page."""
    return max(side / room for side, room in zip(layout.size, _PAGE, strict=True))


def _bundled(links: list[Link], returning: set[Link], boxes: int) -> tuple[list[Link], list[Link]]:
    """The links, with those that return to one box led into a junction; and the link from each junction."""
    hubs = [head for head, count in sorted(Counter(link.head for link in returning).items()) if count >= _BUNDLE]
    junctions = {hub: boxes + number for number, hub in enumerate(hubs)}
    bundled = [link._replace(head=junctions.get(link.head, link.head)) if link in returning else link for link in links]
    return bundled, [
        Link(junction, hub, sum(link.weight for link in bundled if link.head == junction), "")
        for hub, junction in junctions.items()
    ]


def _placed(sizes: list[Point], links: list[Link], returns: list[Link], **settings: str | float) -> Layout:
    """`settings` are Graphviz's attributes of a graph."""
    check_time()
    has_loops = any(link.tail == link.head for link in links)  # which are as large as the gap between boxes
    gap = 0.36 if has_loops and len(sizes) <= 20 else 0.16
    graph = AGraph(directed=True, strict=False, nodesep=gap, nslimit=20, **settings)
    graph.node_attr.update(fixedsize="true", label="")
    for number, (width, height) in enumerate([*sizes, *[_JUNCTION] * len(returns)]):
        shape = "box" if number < len(sizes) else "circle"
        graph.add_node(number, shape=shape, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    heaviest, links = max(link.weight for link in links) or 1, [*links, *returns]
    for number, link in enumerate(links):
        # A choice pulls a little harder than a certainty, which lines up the choices of one box.
        pull = 1 if link.tail >= len(sizes) else (4 if link.label else 3) + round(6 * link.weight / heaviest)
        head = "none" if link.head >= len(sizes) else "normal"
        graph.add_edge(link.tail, link.head, str(number), weight=pull, arrowhead=head, label=_room_for(link.label))
    graph.layout("dot")
    routes = [_route(link, graph.get_edge(link.tail, link.head, str(number)).attr) for number, link in enumerate(links)]
    centres = [_point(graph.get_node(number).attr["pos"]) for number in range(len(sizes) + len(returns))]
    return Layout(centres[: len(sizes)], centres[len(sizes) :], routes, f"rankdir={settings['rankdir']}")


def _room_for(label: str) -> str:
    """An empty table of the label's size, in Graphviz's HTML."""
    if not label:
        return ""
    size = f'width="{8 * len(label) + 16}" height="18"'
    return f'<<table border="0" fixedsize="true" {size}><tr><td></td></tr></table>>'


def _route(link: Link, edge: Mapping[str, str]) -> Route:
    curve = [_point(text.removeprefix("e,")) for text in edge["pos"].split()]
    tip = curve.pop(0) if edge["pos"].startswith("e,") else None
    return Route(link, curve, tip, _point(edge["lp"]) if link.label else None)


def _point(text: str) -> Point:
    x, y = map(float, text.split(","))
    return x, -y
