"""Lay a flowchart out as textbooks do: a walk along a line in a row, and a cycle or a dense chain in a ring.

Points are complex numbers here, so that a turn is a product.
"""

from cmath import exp, pi
from itertools import accumulate
from math import copysign, hypot, sin

from burble.pictures.layout import Layout, Link, Point, Route

_HEAD = 10  # the length of an arrowhead
_BEND = 0.12  # of the ring's side: how far an arrow bows out, so that it clears the arrow that comes back
_GAP = 72  # between boxes in a row
_END = 36  # the part of a wide box that a level arrow aims at. Aimed at the middle, it would graze the top
_MAX_CYCLE = 16  # boxes, past which a ring is mostly hole
_LOOP = -9j, 42 - 34j, 50 + 32j, 9 + 13j, 9j  # its control points and its tip, if it faces right


def in_row_or_ring(sizes: list[Point], links: list[Link], is_ordered: bool) -> Layout | None:
    """If either suits. `is_ordered` says that the boxes have an order of their own, as a matrix's rows do."""
    count = len(sizes)
    strides = [abs(link.head - link.tail) for link in links if link.head != link.tail]
    if count == 1 or len(strides) >= 0.7 * count * (count - 1):  # where most lead to most, layers are a tangle
        return _ring(sizes, links)
    if is_ordered and set(strides) <= {1}:
        return _row(sizes, links)
    is_cycle = set(strides) == {1, count - 1} and strides.count(1) >= count - 1
    return _ring(sizes, links) if is_ordered and is_cycle and count <= _MAX_CYCLE else None


def _row(sizes: list[Point], links: list[Link]) -> Layout:
    ends = accumulate(width + _GAP for width, _ in sizes)
    centres = [complex(end - width / 2) for end, (width, _) in zip(ends, sizes, strict=True)]
    return _routed(sizes, links, centres, [-1j] * len(sizes), 26, 0.5, "rankdir=LR")


def _ring(sizes: list[Point], links: list[Link]) -> Layout:
    """Clockwise from the top left."""
    count = len(sizes)
    side = max(hypot(*size) for size in sizes) + 70 + 16 * min(count, len(links) / count)
    outwards = [-exp(2j * pi * number / count + (1j * pi * (0.5 - 1 / count))) for number in range(count)]
    centres = [outward * side / (2 * sin(pi / max(2, count))) for outward in outwards]
    bend = max(_BEND * side, 22)
    # Labels stop short of the middle, where the arrows across the ring all meet.
    return _routed(sizes, links, centres, outwards if count > 2 else [-1j] * count, bend, 0.35, "layout=circo")


def _routed(
    sizes: list[Point],
    links: list[Link],
    centres: list[complex],
    outwards: list[complex],
    bend: float,
    along: float,
    engine: str,
) -> Layout:
    """Arrows bow out by `bend`, and have their labels so far `along`."""

    def loop(link: Link) -> Route:
        """On the side of the box that faces outwards."""
        x, y = _point(outwards[link.tail])
        outward = copysign(1, x) if abs(y) < 0.4 else copysign(1, y) * 1j
        base = _edge(centres[link.tail], sizes[link.tail], outward)
        *curve, tip = (base + outward * point for point in _LOOP)
        return _route(link, curve, tip, base + outward * (48 + 11 * abs(outward.real)))

    def arc(link: Link) -> Route:
        span = centres[link.head] - centres[link.tail]
        ends = [(centres[box], sizes[box]) for box in (link.tail, link.head)]
        if abs(span.imag) < 1:
            ends = [
                (centre + copysign((width - _END) / 2, side * span.real), (_END, height))
                for (centre, (width, height)), side in zip(ends, (1, -1), strict=True)
            ]
        bow = (ends[0][0] + ends[1][0]) / 2 - 1j * span / abs(span) * bend
        start, tip = (_edge(centre, size, bow - centre) for centre, size in ends)
        end = tip + _HEAD * (bow - tip) / abs(bow - tip)
        label_at = (1 - along) ** 2 * start + 2 * (1 - along) * along * bow + along**2 * end
        return _route(link, [start, (start + 2 * bow) / 3, (end + 2 * bow) / 3, end], tip, label_at)

    routes = [loop(link) if link.tail == link.head else arc(link) for link in links]
    return Layout(list(map(_point, centres)), [], routes, engine)


def _edge(centre: complex, size: Point, towards: complex) -> complex:
    """Where a ray from a box's centre leaves it."""
    return centre + towards / max(2 * abs(towards.real) / size[0], 2 * abs(towards.imag) / size[1])


def _route(link: Link, curve: list[complex], tip: complex, label_at: complex) -> Route:
    return Route(link, list(map(_point, curve)), _point(tip), _point(label_at) if link.label else None)


def _point(number: complex) -> Point:
    return number.real, number.imag
