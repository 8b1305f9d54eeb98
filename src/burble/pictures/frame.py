"""The axes that a picture is drawn on, with its title and note: the caller's, or new ones in a figure cut to fit."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from burble.engine.arrays import Floats
from burble.errors import BadOption
from burble.limits import check_time
from burble.pictures.fonts import as_typed
from burble.pictures.palette import MUTED
from burble.pictures.picture import Picture, warn_of_missing_fonts
from burble.pictures.style import DPI, POINTS_PER_PIXEL, styled

_MARGIN = 24  # pixels
_LEAST_WIDTH = 440  # pixels that a note is wrapped to
_TITLE_SIZE, _NOTE_SIZE = 12, 8.5  # points
_LETTER_WIDTH = 0.52  # on average, in ems


@contextmanager
def framed(ax: Axes | None) -> Iterator["Frame"]:
    if ax is not None and not isinstance(ax, Axes):
        raise BadOption(f"ax must be one matplotlib Axes, as from plt.subplots(), not {ax!r:.60}.")
    with styled(is_own_figure=ax is None):
        check_time()  # the wait for other threads may have used it up
        yield Frame(ax)


class Frame:
    def __init__(self, ax: Axes | None) -> None:
        self._is_own = ax is None
        # Not through pyplot, which would keep every figure alive and might open a window.
        self.ax = FigureCanvasAgg(Figure(dpi=DPI)).figure.add_axes((0, 0, 1, 1)) if ax is None else ax
        figure = self.ax.get_figure(root=True)
        assert figure is not None
        self._figure = figure

    def resize(self, width: float, height: float) -> tuple[float, float]:
        """Ask for axes of so many pixels. Gives their size in points, since the caller's stay as they are."""
        if self._is_own:
            self._figure.set_size_inches(width / DPI, height / DPI)
        self.ax.apply_aspect()
        return self.ax.bbox.width * 72 / self._figure.dpi, self.ax.bbox.height * 72 / self._figure.dpi

    def fit(self, points: Floats) -> float:
        """Make the axes a blank plane, with y downwards, that holds these (n, 2) pixels. Gives points per pixel."""
        (left, top), (right, bottom) = points.min(axis=0) - 2, points.max(axis=0) + 2
        self.ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        self.ax.set_axis_off()
        return float(self.resize(right - left, bottom - top)[0] / (right - left))

    def picture(self, title: str, note: str, dot: str | None = None) -> Picture:
        drawn = self.ax.get_tightbbox()
        assert drawn is not None
        if self._is_own:
            self._crop(Bbox.union([drawn, *self._add_heading(title, note, drawn)]))
        else:
            self._add_caption(title, note, drawn)
            warn_of_missing_fonts(self._figure)  # the caller may well save it without us
        return Picture(self._figure, title, dot, self._is_own)

    def _add_heading(self, title: str, note: str, drawn: Bbox) -> list[Bbox]:
        """At the top left. Gives the room that it takes."""
        note = _wrapped(note, max(drawn.width, _LEAST_WIDTH) * POINTS_PER_PIXEL)
        below = self.ax.annotate(
            note,
            (0, 0),
            (0, 0),
            "axes fraction",
            "offset points",
            va="bottom",
            color=MUTED,
            linespacing=1.4,
            **as_typed(note, _NOTE_SIZE),
        )
        above = self.ax.annotate(
            title, (0, 1), (0, 3), below, "offset points", va="bottom", **as_typed(title, _TITLE_SIZE, bold=True)
        )
        # A narrow drawing stands under the middle of its heading.
        overhang = max(drawn.width, below.get_window_extent().width, above.get_window_extent().width) - drawn.width
        x, y = drawn.x0 - overhang / 2 - self.ax.bbox.x0, drawn.y1 + 12 - self.ax.bbox.y0
        below.set_position((x * POINTS_PER_PIXEL, y * POINTS_PER_PIXEL))
        return [below.get_window_extent(), above.get_window_extent()]

    def _add_caption(self, title: str, note: str, drawn: Bbox) -> None:
        """As the title of the axes, where the caller can replace it, and a note under them."""
        points = 72 / self._figure.dpi
        self.ax.set_title(title, **as_typed(title, self.ax.title.get_fontproperties().get_size_in_points()))
        note = _wrapped(note, self.ax.bbox.width * points)
        offset = 0, (drawn.y0 - self.ax.bbox.y0) * points - 6
        self.ax.annotate(note, (0, 0), offset, "axes fraction", "offset points", va="top", **as_typed(note, _NOTE_SIZE))

    def _crop(self, content: Bbox) -> None:
        """Fit the figure to its content, and keep the size of the axes."""
        width, height = ceil(content.width) + 2 * _MARGIN, ceil(content.height) + 2 * _MARGIN
        place = self.ax.bbox.frozen().translated(_MARGIN - content.x0, _MARGIN - content.y0)
        self._figure.set_size_inches(width / DPI, height / DPI)
        self.ax.set_position(place.transformed(self._figure.transFigure.inverted()))


def _wrapped(note: str, points: float) -> str:
    return fill(note, max(20, int(points / (_LETTER_WIDTH * _NOTE_SIZE))))
