"""Cut a document into the passages that a chain starts and ends on."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum

from burble.options import Split
from burble.text.decoding import with_lf
from burble.text.documents import Document
from burble.text.layout import LONG_LINE, find_wrapping, has_paragraph_lines, join_blocks, unwrap
from burble.text.sentences import sentences_and_ends


class Break(IntEnum):
    """What follows a passage in its source."""

    SPACE = 0
    LINE = 1
    STANZA = 2  # or a paragraph


# Plain integers: quicker to look up than members, and quicker to turn into an array.
_SPACE, _LINE, _STANZA = map(int, Break)

_PART = 4_000_000  # characters
# Where to end a part, the best first.
_GAPS = ("\n\n", "\n\r\n", "\r\r", ".\n", ".\r", "\n", "\r", ". ", "。", " ")


def normalise(text: str) -> str:
    """The text in composed form (NFC), with LF for its line ends and no byte-order marks."""
    text = with_lf(text).replace("\ufeff", "")
    if unicodedata.is_normalized("NFC", text):
        return text
    # Putting a run of combining marks in order takes quadratic time, so a flood of them goes in pieces.
    return "".join(unicodedata.normalize("NFC", piece) for piece in re.split(r"([^\w\s]{100})", text))


def passages_in_parts(document: Document, split: Split) -> Iterable[tuple[list[str], list[int]]]:
    """A huge document is split a part at a time, as the lines and sentences of all of it would fill the memory."""
    if len(document.text) <= 2 * _PART or split == "document":
        return [split_passages(document, split)]
    return (split_passages(document._replace(text=part), split) for part in _parts(document.text))


def _parts(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > 2 * _PART:
        for gap in _GAPS:
            if (end := text.find(gap, start + _PART, start + _PART * 9 // 8)) >= 0:
                break
        end = end + len(gap) if end >= 0 else start + _PART
        yield text[start:end]
        start = end
    yield text[start:]


def split_passages(document: Document, split: Split) -> tuple[list[str], list[int]]:
    """The document's passages, and the `Break` after each. Only white space is lost or changed."""
    text = normalise(document.text)
    layout = document.layout
    if not text or text.isspace():
        return [], []
    lines = text.splitlines()
    if split == "document":
        # A hard wrap means nothing, and as a token it would land in the middle of new lines.
        if layout in ("unknown", "prose") and (wrapping := find_wrapping(lines)):
            text = "\n\n".join(unwrap(lines, wrapping))
        return [text.strip()], [_STANZA]

    is_short_post = layout == "post" and len(text) <= LONG_LINE
    if split == "line" or (split == "auto" and (layout == "lines" or is_short_post)):
        return _keep_lines(lines)

    if len(lines) == 1:
        paragraphs = lines
    elif layout == "prose":
        paragraphs = join_blocks(lines)
    elif wrapping := find_wrapping(lines):
        paragraphs = unwrap(lines, wrapping)
    elif layout == "post" or has_paragraph_lines(lines):
        paragraphs = lines
    elif split == "sentence":
        paragraphs = join_blocks(lines)
    else:
        return _keep_lines(lines)
    sentences, ends = sentences_and_ends(paragraphs)
    breaks = [_SPACE] * len(sentences)
    # The last sentence ends a paragraph only if there are others, so a list of short texts reads on as one.
    for end in [*ends, len(sentences)] if ends and ends[0] < len(sentences) else ():
        breaks[end - 1] = _STANZA
    return sentences, breaks


def rejoined(document: Document, passages: list[tuple[str, int]]) -> Document:
    """The document with only these of its passages, each with its `Break`, laid out so as to be split alike again."""
    if any(after == _SPACE for _, after in passages):
        paragraphs = "".join(text + (" " if after == _SPACE else "\n\n") for text, after in passages)
        return document._replace(text=paragraphs, layout="prose")
    lines = (f"{text}\n" if after == _STANZA else text for text, after in passages)
    return document._replace(text="\n".join(lines), layout="lines")


def _keep_lines(lines: list[str]) -> tuple[list[str], list[int]]:
    """The lines that are not blank, of which there is at least one, and their breaks."""
    if all(lines := list(map(str.strip, lines))):
        return lines, [_LINE] * len(lines)
    passages: list[str] = []
    breaks: list[int] = []
    for line in lines:
        if line:
            passages.append(line)
            breaks.append(_LINE)
        elif breaks:
            breaks[-1] = _STANZA
    # The last line ends a stanza only if there are others, whatever blank lines trail the text.
    breaks.pop()
    breaks.append(_STANZA if _STANZA in breaks else _LINE)
    return passages, breaks
