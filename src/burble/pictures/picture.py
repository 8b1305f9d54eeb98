"""A finished drawing, and the formats that it comes in."""

import io
import os
import warnings
from dataclasses import dataclass
from math import sqrt
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.text import Text

from burble.errors import BadOption
from burble.pictures.fonts import LAST_RESORT, fonts_to_install
from burble.pictures.palette import MUTED
from burble.pictures.style import DPI, styled
from burble.writing import replacing

_ZOOM = 2  # sharp on a dense screen
_MAX_PIXELS = 25_000_000
_FORMATS = {".svg": "svg", ".png": "png", ".dot": "dot", ".gv": "dot"}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])  # so that the same picture is the same file


class MissingFont(UserWarning):
    """No font on this machine has some character of a picture."""


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself in a notebook. Its files are made when asked for, so they show any change to `figure`."""

    figure: Figure
    title: str
    _dot: str | None
    _is_own_figure: bool

    @property
    def width(self) -> int:
        """Of the SVG, in pixels."""
        return round(self.figure.get_figwidth() * DPI)

    @property
    def height(self) -> int:
        return round(self.figure.get_figheight() * DPI)

    @property
    def svg(self) -> str:
        """With no script, and no link to another file."""
        file = io.StringIO()
        with styled(self._is_own_figure):
            self.figure.savefig(file, format="svg", metadata={"Title": self.title, **_NO_METADATA})
        return file.getvalue()

    @property
    def png(self) -> bytes:
        """Warns with `MissingFont` if a character had to be drawn as a box."""
        file, zoom = io.BytesIO(), min(_ZOOM, sqrt(_MAX_PIXELS / (self.width * self.height)))
        with styled(self._is_own_figure):
            fonts = warn_of_missing_fonts(self.figure)
            # Whoever gets the PNG from a server never sees the warning.
            advice = self.figure.text(0.01, 0.01, f"Install {fonts}" if fonts else "", size=7, color=MUTED, wrap=True)
            try:
                self.figure.savefig(file, format="png", dpi=zoom * DPI)
            finally:
                advice.remove()
        return file.getvalue()

    @property
    def dot(self) -> str:
        """A flowchart as Graphviz text."""
        if self._dot is None:
            raise BadOption("Only a flowchart can be written as DOT. Choose SVG or PNG.")
        return self._dot

    def encoded(self, format: str) -> bytes:
        """The bytes of an svg, png or dot file."""
        if format not in _FORMATS.values():
            raise BadOption(f"A picture comes as svg, png or dot, not {format!r:.60}.")
        return self.png if format == "png" else (self.svg if format == "svg" else self.dot).encode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the name ends in. A failure leaves the old file whole."""
        content = self.encoded(format_of(path))
        with replacing(path) as file:
            file.write(content)

    def __repr__(self) -> str:
        return f"<burble.Picture: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """For the notebook viewers that show no SVG. The others need no warning about fonts."""
        with styled(self._is_own_figure):
            if _missing_fonts(self.figure):
                return None
        return self.png, {"width": self.width}


def warn_of_missing_fonts(figure: Figure) -> str:
    """Gives their names too."""
    if fonts := _missing_fonts(figure):
        message = f"Some characters have no font here, so a PNG shows them as boxes. Choose SVG, or install {fonts}."
        warnings.warn(message, MissingFont, stacklevel=3)
    return fonts


def _missing_fonts(figure: Figure) -> str:
    texts = [text.get_text() for text in figure.findobj(Text) if LAST_RESORT in text.get_fontfamily()]
    return ", ".join(sorted(fonts_to_install("".join(texts))))


def format_of(path: str | os.PathLike[str]) -> str:
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in _FORMATS:
        raise BadOption(f"The name of a picture must end in .svg, .png or .dot, which {str(path)!r} does not.")
    return _FORMATS[Path(path).suffix.lower()]
