"""Collect shapes and lettering, and frame them as a picture with a title."""

from collections.abc import Iterable
from html import escape
from math import ceil, inf
from textwrap import wrap

from burble.pictures.lettering import BOLD, EM, Glyph, Line, lettered
from burble.pictures.picture import Picture

INK, MUTED, FAINT, PAPER = "#1c2733", "#5b6876", "#e3e8ed", "#ffffff"
BLUE, PALE_BLUE = "#1f6fb2", "#e8f1fa"
# Each is dark enough to read as small text on white.
COLOURS = (BLUE, "#c8500a", "#0b8162", "#9b3f9b", "#8f6f00", "#c22a4e", "#4b46b8", "#4d5b68")

_MARGIN = 24
_LEAST_WIDTH = 400  # that a note is wrapped to
_NOTE_LETTER = 5.7  # the usual width of a letter in a note


class Canvas:
    """A plane in pixels, with y downwards. The picture is cut to fit whatever is drawn on it."""

    def __init__(self) -> None:
        self._elements: list[str] = []
        self._glyphs: dict[Glyph, str] = {}
        self._left, self._top, self._right, self._bottom = inf, inf, -inf, -inf

    def box(self, x: float, y: float, width: float, height: float, fill: str, **style: str | float) -> None:
        self._cover([(x, y), (x + width, y + height)])
        self._add("rect", x=x, y=y, width=width, height=height, fill=fill, **style)

    def dot(self, x: float, y: float, radius: float, fill: str) -> None:
        self.box(x - radius, y - radius, 2 * radius, 2 * radius, fill, rx=radius)

    def path(self, points: Iterable[tuple[float, float]], curved: bool = False, **style: str | float) -> None:
        """Through the points; or, if curved, along the cubic Béziers that they control."""
        points = list(points)
        self._cover(points)
        first, *rest = (f"{x:.1f} {y:.1f}" for x, y in points)
        self._add("path", **{"d": f"M{first}{'C' if curved else 'L'}{' '.join(rest)}", "fill": "none"} | style)

    def write(self, line: Line, x: float, y: float, fill: str = INK, align: float = 0.5, upright: bool = True) -> None:
        """`align` is the share of the line that lies before (x, y). If not upright, it reads upwards."""
        scale, start = line.size / EM, -align * line.width
        baseline = (line.ascent - line.descent) / 2
        if upright:
            matrix = f"{scale:.4g} 0 0 {-scale:.4g} {x + start:.1f} {y + baseline:.1f}"
            self._cover([(x + start, y - line.height / 2), (x + start + line.width, y + line.height / 2)])
        else:
            matrix = f"0 {-scale:.4g} {-scale:.4g} 0 {x + baseline:.1f} {y - start:.1f}"
            self._cover([(x - line.height / 2, y - start), (x + line.height / 2, y - start - line.width)])
        uses = "".join(
            f'<use xlink:href="#{self._id(glyph)}" x="{across}"' + (f' y="{up}"/>' if up else "/>")
            for glyph, across, up in line.glyphs
        )
        self._elements.append(
            f'<g transform="matrix({matrix})" fill="{fill}"><title>{escape(line.text)}</title>{uses}</g>'
        )

    def picture(self, title: str, note: str, dot: str | None = None) -> Picture:
        heading = lettered(title, 17, BOLD)
        room = max(self._right - self._left, heading.width, _LEAST_WIDTH)
        lines = [heading, *(lettered(part, 12) for part in wrap(note, int(room / _NOTE_LETTER)))]
        spare = max(0, max(line.width for line in lines) - (self._right - self._left))
        x, y = self._left - spare / 2, self._top - 16
        for line in reversed(lines):
            self.write(line, x, y - line.height / 2, INK if line is heading else MUTED, align=0)
            y -= line.height + 5
        left, top = round(self._left) - _MARGIN, round(self._top) - _MARGIN
        width, height = ceil(self._right) + _MARGIN - left, ceil(self._bottom) + _MARGIN - top
        svg = [
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
            f'width="{width}" height="{height}" viewBox="{left} {top} {width} {height}">',
            f"<title>{escape(heading.text)}</title><defs>",
            *(f'<path id="{name}" d="{glyph.outline}"/>' for glyph, name in self._glyphs.items()),
            f'</defs><rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{PAPER}"/>',
            *self._elements,
            "</svg>\n",
        ]
        return Picture("\n".join(svg), heading.text, width, height, dot)

    def _id(self, glyph: Glyph) -> str:
        """The same in every picture, because those of one notebook share their ids."""
        return self._glyphs.setdefault(glyph, f"g{glyph.font}-{glyph.weight // 100}-{glyph.number}")

    def _add(self, tag: str, **attributes: str | float) -> None:
        spelt = (
            f'{name.replace("_", "-")}="{value if isinstance(value, str) else format(round(value, 1), "g")}"'
            for name, value in attributes.items()
        )
        self._elements.append(f"<{tag} {' '.join(spelt)}/>")

    def _cover(self, points: list[tuple[float, float]]) -> None:
        xs, ys = zip(*points, strict=True)
        self._left, self._right = min(self._left, *xs), max(self._right, *xs)
        self._top, self._bottom = min(self._top, *ys), max(self._bottom, *ys)


def percent(chance: float, precise: bool = False) -> str:
    """Rounded, but never so that the unlikely looks impossible or the likely certain."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1 - 1e-12:
        return ">99.9%"
    is_as_typed = abs(1000 * chance - round(1000 * chance)) < 1e-9  # as 12.5% is
    if precise or is_as_typed or min(chance, 1 - chance) < 0.01:
        return f"{chance:.1%}".replace(".0%", "%")
    return f"{chance:.0%}"
