"""A finished drawing, and the formats that it comes in."""

import os
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from pathlib import Path

from resvg_py import svg_to_bytes

from burble.errors import BadOption
from burble.writing import replacing

_ZOOM = 2  # sharp on a dense screen
_MAX_PIXELS = 25_000_000
_FORMATS = {".svg": "svg", ".png": "png", ".dot": "dot", ".gv": "dot"}


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself in a notebook. The SVG needs no font, script or other file."""

    svg: str
    title: str
    width: int  # of the SVG, in pixels
    height: int
    _dot: str | None = None

    @cached_property
    def png(self) -> bytes:
        zoom = min(_ZOOM, sqrt(_MAX_PIXELS / (self.width * self.height)))
        return svg_to_bytes(self.svg, width=int(zoom * self.width), skip_system_fonts=True)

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

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """For the notebook viewers that show no SVG."""
        return self.png, {"width": self.width}


def format_of(path: str | os.PathLike[str]) -> str:
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in _FORMATS:
        raise BadOption(f"The name of a picture must end in .svg, .png or .dot, which {str(path)!r} does not.")
    return _FORMATS[Path(path).suffix.lower()]
