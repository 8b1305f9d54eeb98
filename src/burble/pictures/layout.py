"""Where a flowchart's boxes and arrows go. Boxes are numbers here, and have sizes but no text."""

from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats

Point = tuple[float, float]

_SPACING = 3  # between the points that stand for a curve


class Link(NamedTuple):
    tail: int
    head: int
    weight: float
    label: str  # of digits and signs


class Route(NamedTuple):
    link: Link
    curve: list[Point]  # the control points of cubic Béziers, up to the base of any arrowhead
    tip: Point | None  # None if it runs into a junction
    label_at: Point | None


class Layout(NamedTuple):
    centres: list[Point]  # of the boxes
    junctions: list[Point]  # where arrows meet, to go on as one
    routes: list[Route]
    engine: str  # the settings that make Graphviz draw it in the same manner

    @property
    def size(self) -> Point:
        width, height = np.ptp([*self.centres, *(point for route in self.routes for point in route.curve)], axis=0)
        return float(width), float(height)

    @property
    def ink(self) -> float:
        """About how long its arrows are in all."""
        return sum(dist(*pair) for route in self.routes for pair in pairwise(route.curve))


def points_along(curve: list[Point]) -> Floats:
    """(points, 2) close enough together to stand for the curve."""
    pieces = []
    for start in range(0, len(curve) - 1, 3):
        controls = np.array(curve[start : start + 4])
        t = np.linspace(0, 1, 2 + int(np.hypot(*np.diff(controls, axis=0).T).sum() / _SPACING))
        pieces.append(np.c_[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3] @ controls)
    return np.concatenate(pieces)


def is_within(spots: Floats, centres: Floats, reach: Floats) -> Bools:
    """For each spot, whether it is within reach of any of the centres, both across and down."""
    across, down = (np.abs(spots[:, [axis]] - centres[:, axis]) < reach[:, axis] for axis in (0, 1))
    found: Bools = np.logical_or.reduce(across & down, axis=1)
    return found
