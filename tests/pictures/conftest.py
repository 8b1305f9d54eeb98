"""Read a picture back from its SVG alone, as a viewer would see it."""

import re
from itertools import combinations
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest

from burble import Chain, Model

SVG = "{http://www.w3.org/2000/svg}"


class Label(NamedTuple):
    text: str
    size: float
    low: np.ndarray  # the corners of its ink
    high: np.ndarray
    glyphs: list[str]  # from left to right

    @property
    def centre(self):
        return (self.low + self.high) / 2


def points(path_data):
    return np.array(re.findall(r"-?[\d.]+", path_data), float).reshape(-1, 2)


class Seen:
    """The lettering and shapes of a picture. Reading one fails if two labels touch, or one is blank or cut off."""

    def __init__(self, picture):
        self.root = root = ElementTree.fromstring(picture.svg)
        outlines = {path.get("id"): points(path.get("d")) for path in root.find(SVG + "defs")}
        self.labels = []
        for group in root.iter(SVG + "g"):
            matrix, uses = points(group.get("transform")), group.findall(SVG + "use")
            glyphs = [use.get("{http://www.w3.org/1999/xlink}href")[1:] for use in uses]
            places = [(float(use.get("x")), float(use.get("y", 0))) for use in uses]
            ink = np.concatenate([outlines[glyph] + place for glyph, place in zip(glyphs, places, strict=True)])
            ink = ink @ matrix[:2] + matrix[2]
            self.labels.append(Label(group[0].text, 1000 * np.abs(matrix[0]).max(), ink.min(0), ink.max(0), glyphs))
        self.texts = [label.text for label in self.labels]
        corner, size = points(root.get("viewBox"))
        for label in self.labels:
            assert (corner < label.low).all(), label.text
            assert (label.high < corner + size).all(), label.text
            assert not any(glyph.endswith("-0") for glyph in label.glyphs), f"an empty box in {label.text}"
        boxes = [(label.text, *label.low.tolist(), *label.high.tolist()) for label in self.labels]
        for (a, left, top, right, bottom), (b, x0, y0, x1, y1) in combinations(boxes, 2):
            assert not (left < x1 and x0 < right and top < y1 and y0 < bottom), f"{a} overlaps {b}"

    def __getitem__(self, text):
        return self.labels[self.texts.index(text)]

    def paths(self, attribute):
        """The points of each path that has this attribute."""
        return [points(path.get("d")) for path in self.root.findall(SVG + "path") if path.get(attribute)]


@pytest.fixture(scope="session")
def seen():
    return Seen


@pytest.fixture(scope="session")
def two_cities(examples):
    return Model.from_files(examples / "two-cities.txt", fold=True)


@pytest.fixture(scope="session")
def mood():
    return Chain([[0.75, 0.25], [0.1, 0.9]], ["cheerful", "grumpy"])
