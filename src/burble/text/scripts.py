"""Scripts that are written without spaces, in which a character counts as a word."""

import re
from functools import cache

UNSPACED_RANGES = (
    "\u0e00-\u0eff"  # Thai, Lao
    "\u1000-\u109f"  # Myanmar
    "\u1780-\u17ff"  # Khmer
    "\u2e80-\u2fdf"  # Han radicals
    "\u3001-\u312f"  # CJK punctuation, kana, bopomofo
    "\u31f0-\u31ff"  # more katakana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uff9f"  # vertical, small, full-width and half-width forms
)
# The high bytes, in UTF-16, of the alphabets below those ranges, and of curly quotes, dashes and symbols.
_SPACED_PAGES = bytes([*range(0x0E), *range(0x18, 0x2E)])


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Such ranges take milliseconds to compile, which only text that needs them should pay. re's cache is slower."""
    return re.compile(pattern)


def has_unspaced(text: str) -> bool:
    """Whether any character of the text belongs to such a script."""
    # Ruling out whole pages of characters takes a fifth of the time of searching.
    if text.isascii() or not text.encode("utf-16-be", "surrogatepass")[::2].translate(None, _SPACED_PAGES):
        return False
    return compiled(f"[{UNSPACED_RANGES}]").search(text) is not None
