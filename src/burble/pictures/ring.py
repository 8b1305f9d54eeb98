"""Lay a flowchart out in a ring, as textbooks do. Where most states lead to most others, layers are a tangle.

Points are complex numbers here, so that a turn is a product.
"""

from cmath import exp, pi
from math import copysign, hypot, sin

from burble.pictures.layout import Layout, Link, Point, Route

_HEAD = 10  # the length of an arrowhead
_BEND = 0.12  # of the ring's side: how far an arrow bows out, so that it clears the arrow that comes back
_LOOP = -9j, 42 - 34j, 50 + 32j, 9 + 13j, 9j  # its control points and its tip, if it faces right


def suits_ring(boxes: int, links: list[Link]) -> bool:
    return sum(link.tail != link.head for link in links) >= 0.7 * boxes * (boxes - 1)


def in_ring(sizes: list[Point], links: list[Link]) -> Layout:
    """Clockwise from the top left."""
    count = len(sizes)
    side = max(hypot(*size) for size in sizes) + 70 + 16 * count
    outwards = [-exp(2j * pi * number / count + (1j * pi * (0.5 - 1 / count))) for number in range(count)]
    centres = [outward * side / (2 * sin(pi / max(2, count))) for outward in outwards]

    def edge(box: int, towards: complex) -> complex:
        """Where a ray from the box's centre leaves it."""
        return centres[box] + towards / max(
            2 * abs(towards.real) / sizes[box][0], 2 * abs(towards.imag) / sizes[box][1]
        )

    def loop(link: Link) -> Route:
        """On the side of the box that faces outwards."""
        x, y = _point(outwards[link.tail] if count > 2 else -1j)
        outward = copysign(1, x) if abs(y) < 0.4 else copysign(1, y) * 1j
        base = edge(link.tail, outward)
        *curve, tip = (base + outward * point for point in _LOOP)
        return _route(link, curve, tip, base + outward * (48 + 11 * abs(outward.real)))

    def arc(link: Link) -> Route:
        span = centres[link.head] - centres[link.tail]
        bow = centres[link.tail] + span / 2 - 1j * span / abs(span) * _BEND * side
        start, tip = (edge(box, bow - centres[box]) for box in (link.tail, link.head))
        end = tip + _HEAD * (bow - tip) / abs(bow - tip)
        # Short of the middle, where the arrows across the ring all meet.
        label_at = 0.65**2 * start + 2 * 0.65 * 0.35 * bow + 0.35**2 * end
        return _route(link, [start, (start + 2 * bow) / 3, (end + 2 * bow) / 3, end], tip, label_at)

    routes = [loop(link) if link.tail == link.head else arc(link) for link in links]
    return Layout(list(map(_point, centres)), [], routes, "layout=circo")


def _route(link: Link, curve: list[complex], tip: complex, label_at: complex) -> Route:
    return Route(link, list(map(_point, curve)), _point(tip), _point(label_at) if link.label else None)


def _point(number: complex) -> Point:
    return number.real, number.imag
