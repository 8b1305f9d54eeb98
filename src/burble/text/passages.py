"""Cut a document into the passages that a chain starts and ends on."""

from enum import IntEnum

from burble.options import Split
from burble.text.documents import Document


class Break(IntEnum):
    """What follows a passage in its source."""

    SPACE = 0
    LINE = 1
    STANZA = 2


def split_passages(document: Document, split: Split) -> tuple[list[str], list[int]]:
    """The document's passages, and the `Break` after each."""
    lines = [line for line in map(str.strip, document.text.splitlines()) if line]
    return lines, [Break.LINE] * len(lines)
