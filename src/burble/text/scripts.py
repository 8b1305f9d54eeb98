"""Scripts that are written without spaces, in which a character counts as a word."""

import re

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


def has_unspaced(text: str) -> bool:
    """Whether any character of the text belongs to such a script."""
    # Left to re's cache: compiling these ranges takes milliseconds that ASCII text need not pay.
    return not text.isascii() and re.search(f"[{UNSPACED_RANGES}]", text) is not None
