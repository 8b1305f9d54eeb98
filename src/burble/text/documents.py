"""The unit that readers make and models learn."""

import os
import re
import unicodedata
from typing import Literal, NamedTuple
from zlib import crc32

Layout = Literal["unknown", "prose", "lines", "post"]


class Document(NamedTuple):
    """One file, post or message.

    `layout` is what the reader knows of the text's line breaks, and guides `split="auto"`:
    in "prose" a blank line ends a paragraph and other breaks are wrapping; in "lines" every
    break counts; a "post" is one person's message; "unknown" is worked out from the text.
    """

    text: str
    source: str = ""
    author: str | None = None
    layout: Layout = "unknown"


def author_key(name: str) -> str:
    """What two spellings of one author's name have in common."""
    return " ".join(author_label(unicodedata.normalize("NFKC", name)).casefold().split()).removeprefix("@")


def author_label(name: str) -> str:
    """The name that a model keeps: "+44 7700 900123" gives "phone-0123-gf", and any other name itself.

    The letters tell apart people whose numbers end alike.
    """
    if not name[-1:].isdigit() or not re.fullmatch(r"[+(\d][\d\s().\u2010-\u2015-]{6,24}", name):
        return name
    digits = "".join(str(int(digit)) for digit in name if digit.isdecimal())
    fewest = 10 if name.isdigit() else 7  # a short bare number is more likely an id
    if not fewest <= len(digits) <= 15:
        return name
    first, second = divmod(crc32(digits.encode()) % 26**2, 26)
    return f"phone-{digits[-4:]}-{chr(ord('a') + first)}{chr(ord('a') + second)}"


def source_label(path: str) -> str:
    """The path that a model keeps. A chat with somebody who is not a contact has their number in its file name."""
    path = path.replace(os.sep, "/")  # so that a model from Windows has the same names on any system
    return re.sub(r"\+\d[\d\s()\u2010-\u2015-]{5,22}\d", lambda number: author_label(number[0]), path)
