"""Read a picture back, as a viewer would see it."""

from itertools import combinations
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text

from burble import Chain, Model
from burble.pictures.style import styled


class Label(NamedTuple):
    text: str
    size: float
    low: np.ndarray  # its corners in pixels, with y downwards
    high: np.ndarray

    @property
    def centre(self):
        return (self.low + self.high) / 2


class Seen:
    """The lettering of a picture. Reading one fails if two labels overlap, or one is cut off or not in the SVG."""

    def __init__(self, picture):
        self.root, self.ax, self._height = ElementTree.fromstring(picture.svg), picture.figure.axes[0], picture.height
        written = {text.text for text in self.root.iterfind(".//{*}text")}
        with styled(is_own_figure=True):
            picture.figure.draw_without_rendering()
            self.labels = [self._label(text) for text in _shown(self.ax)]
            assert all(set(text.get_text().split("\n")) <= written for text in _shown(self.ax))
        self.texts = [label.text for label in self.labels]
        for label in self.labels:
            assert (label.low > 0).all(), label.text
            assert (label.high < (picture.width, picture.height)).all(), label.text
        boxes = [(label.text, *label.low.tolist(), *label.high.tolist()) for label in self.labels]
        for (a, left, top, right, bottom), (b, x0, y0, x1, y1) in combinations(boxes, 2):
            assert not (left < x1 and x0 < right and top < y1 and y0 < bottom), f"{a} overlaps {b}"

    def __getitem__(self, text):
        return self.labels[self.texts.index(text)]

    def outlines(self, kind):
        """The points of each patch of this class, in pixels."""
        patches = [patch for patch in self.ax.patches if type(patch) is kind]
        return [self._downwards(patch.get_transform().transform(patch.get_path().vertices)) for patch in patches]

    def _label(self, text):
        corners = self._downwards(text.get_window_extent().get_points())
        return Label(text.get_text().replace("\n", " "), text.get_size(), corners.min(0), corners.max(0))

    def _downwards(self, points):
        return points * (1, -1) + (0, self._height)


def _shown(ax) -> list[Text]:
    texts = list(ax.texts)
    for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
        low, high = sorted(axis.get_view_interval())
        ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
        texts += [axis.label, *(text for place, text in ticks if low <= place <= high)]
    return [text for text in [*texts, *(text for inset in ax.child_axes for text in _shown(inset))] if text.get_text()]


@pytest.fixture(scope="session")
def seen():
    return Seen


@pytest.fixture(scope="session")
def two_cities(examples):
    return Model.from_files(examples / "two-cities.txt", fold=True)


@pytest.fixture(scope="session")
def mood():
    return Chain([[0.75, 0.25], [0.1, 0.9]], ["cheerful", "grumpy"])
