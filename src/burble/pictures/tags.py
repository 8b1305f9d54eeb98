"""Put each arrow's number on the arrow itself. Beside it, in a fan of arrows, it could belong to either neighbour."""

import numpy as np

from burble.pictures.layout import Layout, Point, is_within, points_along

_CROSSING = 60  # how many pixels further a tag will go to be clear of other arrows


def tag_centres(layout: Layout, box_sizes: list[Point], tag_sizes: dict[int, Point]) -> dict[int, Point]:
    """By route. A tag that finds no free place on its curve stays where the layout put it."""
    curves = [points_along(route.curve) for route in layout.routes]
    tips = [route.tip for route in layout.routes if route.tip]
    marks = [*tips, *layout.junctions]
    centres = np.array([*(layout.routes[number].label_at for number in tag_sizes), *layout.centres, *marks])
    halves = np.array([*tag_sizes.values(), *box_sizes, *[(12, 12)] * len(marks)]) / 2
    points, owners = np.concatenate(curves), np.repeat(np.arange(len(curves)), list(map(len, curves)))
    for place, number in enumerate(tag_sizes):
        if layout.routes[number].link.tail == layout.routes[number].link.head:
            continue  # it would hide most of a loop
        distances = np.hypot(*(curves[number] - centres[place]).T)
        nearest = np.argsort(distances, kind="stable")[:40]
        spots, others = curves[number][nearest], np.arange(len(centres)) != place
        is_free = ~is_within(spots, centres[others], halves[others] + halves[place] + 1)
        is_near = np.abs(points - centres[place]).max(1) < distances[nearest].max() + halves[place].max()
        is_crossed = is_within(spots, points[is_near & (owners != number)], halves[place][None] + 1)
        if is_free.any():
            centres[place] = spots[np.where(is_free, distances[nearest] + _CROSSING * is_crossed, np.inf).argmin()]
    return {number: (x, y) for number, (x, y) in zip(tag_sizes, centres.tolist(), strict=False)}
