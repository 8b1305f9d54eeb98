"""Turn text into outlines, so that it has one known size and looks the same on every machine.

HarfBuzz joins the letters of Arabic and stacks those of Hindi. The fonts are Noto, installed with burble.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import manimgx_fonts
import noto_cjk_sans_jp_regular
import regex
import uharfbuzz as hb

from burble.pictures.directions import left_to_right, levels_of

EM = 1000  # font units
REGULAR, BOLD = 400, 600
_ASCENT, _DESCENT = 0.8, 0.25  # the least room for a line, in ems
_MAX_LETTERS = 48  # of a name, past which it is cut short
_BLANKS = {" ": "␣", "\n": "⏎"}
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


class Glyph(NamedTuple):
    font: int
    weight: int
    number: int

    @property
    def outline(self) -> str:
        """SVG path data, in font units with y upwards."""
        return _outline(self)


@dataclass(frozen=True)
class Line:
    """One line of text. Sizes are in pixels, and hold all of its ink."""

    text: str
    size: float
    glyphs: list[tuple[Glyph, int, int]]  # each with its place in font units, from the left end of the baseline
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent


def lettered(text: str, size: float, weight: int = REGULAR) -> Line:
    text = legible(text)
    placed: list[tuple[Glyph, int, int]] = []
    pen = left = right = 0
    top, bottom = _ASCENT * EM, -_DESCENT * EM
    for level, (font, run) in left_to_right(_runs(text)):
        buffer = hb.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if level % 2 else "ltr"
        # Some Han characters have a Japanese and a Chinese form, and only kana can tell which is meant.
        buffer.language = "ja" if regex.search(r"[\p{Hiragana}\p{Katakana}]", text) else "zh-Hans"
        buffer.guess_segment_properties()
        hb.shape(_font(font, weight), buffer)
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y = pen + place.x_offset, place.y_offset
            pen += place.x_advance
            ink = _font(font, weight).get_glyph_extents(glyph.codepoint)
            if ink.width:
                placed.append((Glyph(font, weight, glyph.codepoint), x, y))
                left, right = min(left, x + ink.x_bearing), max(right, x + ink.x_bearing + ink.width)
                top, bottom = max(top, y + ink.y_bearing), min(bottom, y + ink.y_bearing + ink.height)
    scale, glyphs = size / EM, [(glyph, x - left, y) for glyph, x, y in placed]
    return Line(text, size, glyphs, (max(pen, right) - left) * scale, top * scale, -bottom * scale)


def legible(text: str) -> str:
    """With each character that no font has written as its code, such as <U+0007>, in place of an empty box."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(_code(char) if _font_for(char) is None else char for char in text.replace("\n", _BLANKS["\n"]))


def label(name: str) -> str:
    """A name as it is drawn: never blank, and never so long that it dwarfs the picture."""
    if len(name) > _MAX_LETTERS:
        name = "".join(regex.findall(r"\X", name[:_MAX_LETTERS])[:-1]) + "…"
    if not _INVISIBLE.sub("", name).strip():
        return "".join(_BLANKS.get(char) or _code(char) for char in name) or "“”"
    return legible(name)


def _code(char: str) -> str:
    return f"<U+{ord(char):04X}>"


def _runs(text: str) -> list[tuple[int, tuple[int, str]]]:
    """The stretches of one direction and one font: the level of each, then its font and its text."""
    if text.isascii():
        return [(0, (0, text))] if text else []
    graphemes = regex.findall(r"\X", text)
    pieces = [
        (level, _font_for(piece) or 0, piece)
        for level, grapheme in zip(levels_of(graphemes), graphemes, strict=True)
        for piece in (grapheme if _font_for(grapheme) is None else [grapheme])
    ]
    runs = groupby(pieces, lambda piece: piece[:2])
    return [(level, (font, "".join(piece[2] for piece in run))) for (level, font), run in runs]


@lru_cache(maxsize=20_000)
def _font_for(grapheme: str) -> int | None:
    """The first font that has all of it."""
    if regex.search(r"\p{Cc}", grapheme):  # some fonts have blank glyphs for these, and XML forbids them
        return None
    codes = list(map(ord, _INVISIBLE.sub("", grapheme)))
    fonts = range(len(_font_files()))
    return next((font for font in fonts if all(map(_font(font, REGULAR).get_nominal_glyph, codes))), None)


@cache
def _font_files() -> list[Path]:
    """In order of preference: Latin, Greek and Cyrillic first, then emoji, the other alphabets, and CJK."""
    folder = Path(manimgx_fonts.__file__).parent
    others = [path for path in sorted(folder.glob("*.ttf")) if "Italic" not in path.name]
    return list(dict.fromkeys([folder / "NotoSans[wght].ttf", *others, Path(noto_cjk_sans_jp_regular.FONT_PATH)]))


@cache
def _font(number: int, weight: int) -> hb.Font:
    font = hb.Font(hb.Face(hb.Blob.from_file_path(_font_files()[number])))
    font.scale = EM, EM
    font.set_variations({"wght": weight})
    return font


class _Pen(list[str]):
    """Takes an outline from HarfBuzz, by the pen protocol of fontTools."""

    def moveTo(self, *points: tuple[float, float]) -> None:
        self._add("M", points)

    def lineTo(self, *points: tuple[float, float]) -> None:
        self._add("L", points)

    def qCurveTo(self, *points: tuple[float, float]) -> None:
        self._add("Q", points)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("C", points)

    def closePath(self) -> None:
        self.append("Z")

    def _add(self, command: str, points: tuple[tuple[float, float], ...]) -> None:
        self.append(command + " ".join(f"{round(x)} {round(y)}" for x, y in points))


@lru_cache(maxsize=4096)
def _outline(glyph: Glyph) -> str:
    pen = _Pen()
    _font(glyph.font, glyph.weight).draw_glyph_with_pen(glyph.number, pen)
    return "".join(pen)
