"""The unit that readers make and models learn."""

import unicodedata
from typing import Literal, NamedTuple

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
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("@")
