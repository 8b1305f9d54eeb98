"""Choose fonts for a text. matplotlib falls back only on the fonts that it is told of, so the system's are searched."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import regex
from fontTools.unicodedata import script, script_name
from matplotlib import rcParams
from matplotlib.font_manager import (
    FontEntry,
    FontPath,
    FontProperties,
    findfont,
    findSystemFonts,
    fontManager,
    get_font,
)
from matplotlib.textpath import text_to_path

from burble.engine.arrays import Ints

# It comes with matplotlib, and has a box for every character. Asking for it stops a warning for each of them.
LAST_RESORT = "Last Resort High-Efficiency"
_REGULAR, _BOLD = 400, 700
_ASCENT, _DESCENT = 0.8, 0.25  # the least room for a line, in ems
_NEEDS_GLYPH = regex.compile(r"[^\x00-\x7f\p{Default_Ignorable_Code_Point}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


def as_typed(text: str, size: float, bold: bool = False) -> dict[str, Any]:
    """The settings of a matplotlib text that draw each character as it is, even a dollar sign. `size` is in points."""
    return {"fontproperties": _font(text, size, bold), "parse_math": False, "usetex": False}


def extent(text: str, size: float, bold: bool = False) -> tuple[float, float]:
    """The width and height of one line, in the units of `size`."""
    width, height, descent = text_to_path.get_text_width_height_descent(text, _font(text, size, bold), ismath=False)
    return width, max(height - descent, _ASCENT * size) + max(descent, _DESCENT * size)


def fonts_to_install(text: str) -> set[str]:
    """Names of free fonts, for the characters that no font on this machine has."""
    return {_noto_font(char) for char in _lacking(text, bold=False) if _family_with(char, "SC") == LAST_RESORT}


def _font(text: str, size: float, bold: bool) -> FontProperties:
    # Some Han characters have a Japanese and a Chinese form, and only kana can tell which is meant.
    region = "JP" if _KANA.search(text) else "SC"
    found = dict.fromkeys(_family_with(char, region) for char in _lacking(text, bold))
    fallbacks = sorted(found, key=lambda family: family == LAST_RESORT)
    if bold and not all(_has_bold(family) for family in fallbacks):
        return _font(text, size, bold=False)  # or matplotlib would log a warning
    return FontProperties(family=[*rcParams["font.family"], *fallbacks], weight=_BOLD if bold else _REGULAR, size=size)


def _lacking(text: str, bold: bool) -> list[str]:
    """The characters that the current style's font does not have."""
    font = get_font(findfont(FontProperties(weight=_BOLD if bold else _REGULAR)))
    return [char for char in _NEEDS_GLYPH.findall(text) if not font.get_char_index(ord(char))]


@lru_cache(maxsize=20_000)
def _family_with(char: str, region: str) -> str:
    def unsuitability(name: str) -> tuple[bool, ...]:
        return "Emoji" not in name, "Sans" not in name, "Mono" in name, region not in name

    families = (font.name for font in _installed() if ord(char) in _characters(font))
    return min(families, key=unsuitability, default=LAST_RESORT)


@cache
def _has_bold(family: str) -> bool:
    return any(font.name == family and font.weight == _BOLD for font in fontManager.ttflist)


@cache
def _installed() -> list[FontEntry]:
    """The regular font of each family, in the order of their names."""
    # matplotlib keeps its list on disk, and would never notice a font that was installed on our advice.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # damaged, or of bitmaps
            fontManager.addfont(path)
    regular = {
        font.name: font
        for font in fontManager.ttflist
        if (font.style, font.weight, font.stretch) == ("normal", _REGULAR, "normal")
        and font.name != LAST_RESORT
        and "Color" not in font.name  # matplotlib would draw nothing
    }
    return [regular[name] for name in sorted(regular)]


@cache
def _characters(font: FontEntry) -> Ints:
    try:
        return np.fromiter(get_font(FontPath(font.fname, font.index)).get_charmap(), np.int32)
    except (OSError, RuntimeError):  # it was removed after matplotlib listed it
        return np.zeros(0, np.int32)


def _noto_font(char: str) -> str:
    name = script_name(script(char))
    if regex.match(r"\p{Emoji}", char):
        return "Noto Emoji"
    is_cjk_mark = name == "Common" and east_asian_width(char) in ("W", "F", "H")
    if is_cjk_mark or name in ("Han", "Hangul", "Hiragana", "Katakana", "Bopomofo"):
        return "Noto Sans CJK"
    if name in ("Latin", "Greek", "Cyrillic", "Inherited"):
        return "Noto Sans"
    return {"Common": "Noto Sans Symbols", "Tibetan": "Noto Serif Tibetan"}.get(name, f"Noto Sans {name}")
