"""Make paragraphs of the lines of printed pages.

THE ORCHARD            7
The pears were rip-          ->   The pears were ripening fast.
ening fast.                       We waited.
    We waited.
"""

import re
from collections import Counter
from itertools import groupby, pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from burble.readers.files import File
from burble.readers.reasons import LeftOut
from burble.text.layout import join_blocks
from burble.text.sentences import ends_sentence, starts_in_lower_case

_PAGE_NUMBER = r"(?i)\W*(?:(?:page|p\.|seite|página) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/|von|de) ?\d{1,4})?\W*"
# What a browser prints at the edges, which on a single page cannot be known by recurring.
_PRINTED_BY_BROWSER = r"\d+[./-]\d+[./-]\d+,? \d\d?:\d\d\b.*|(?:https?|file|about|blob):\S+ \d+/\d+"
_LEADER = r"(?:\. ?){5} *(?:\d+|[ivxlc]+)$"  # dots that lead to a page's number in contents
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_EDGE = 2  # lines at the top and at the foot of a page that may be its header or footer


class Line(NamedTuple):
    """Places are in points from the lower left corner. A soft hyphen ends a line that breaks a word."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


def paragraphs_of(pages: list[list[Line]], file: File) -> list[str]:
    """The body's paragraphs, without headers, footers, page numbers, headings or footnotes."""
    pages = _without_margins(list(filter(None, pages)), file)
    sizes: Counter[int] = Counter()
    for page in pages:
        for line in page:
            sizes[round(line.height)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0)
    lines = [line for page in pages for line in _body(page, size, file)]
    if not lines:
        return []
    steps = [above.bottom - line.bottom for above, line in pairwise(lines) if above.bottom > line.bottom]
    step = sorted(steps)[len(steps) // 4] if steps else size  # from one line of a paragraph to the next
    width = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    is_verse = _is_verse(lines)
    marked = [lines[0].text]
    for above, line in pairwise(lines):
        has_gap = above.bottom - line.bottom > 1.15 * step
        if is_verse:
            marked += ["", "", line.text] if has_gap else ["", line.text]
        else:
            marked += ["", line.text] if _opens_paragraph(line, above, has_gap, width) else [line.text]
    text = _with_whole_words("\n".join(marked))
    return text.replace("\n\n\n", "\n\n\n\n").split("\n\n") if is_verse else join_blocks(text.split("\n"))


def _without_margins(pages: list[list[Line]], file: File) -> list[list[Line]]:
    """A header or footer is a line at a page's edge that is a number, or that recurs there but for its numbers."""

    def look(line: Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", line.text), round(line.bottom / 4)

    edges = [_edges(page) for page in pages]
    looks = Counter(look(line) for lines in edges for line in lines)

    def is_margin(line: Line) -> bool:
        if re.fullmatch(_PAGE_NUMBER, line.text) or (len(pages) == 1 and re.fullmatch(_PRINTED_BY_BROWSER, line.text)):
            return True
        # In a novel, "Yes." ends a few pages by chance.
        return looks[look(line)] > (max(1, len(pages) / 10) if ends_sentence(line.text) else 1)

    kept = []
    for page, lines in zip(pages, edges, strict=True):
        margins = list(filter(is_margin, lines))
        file.count(LeftOut.MARGIN, len(margins))
        kept.append([line for line in page if line not in margins])
    return kept


def _edges(page: list[Line]) -> list[Line]:
    """The lines at the top and at the foot that a gap sets off from the rest."""
    lines = sorted(page, key=lambda line: line.bottom)
    gaps = [upper.bottom - lower.bottom for lower, upper in pairwise(lines)]
    wide = min(1.4 * median(gaps or [0]), 2.2 * lines[0].height)
    foot = max((count for count, gap in enumerate(gaps[:_EDGE], 1) if gap > wide), default=0)
    top = max((count for count, gap in enumerate(gaps[::-1][:_EDGE], 1) if gap > wide), default=0)
    numbers = [line for line in (lines[0], lines[-1]) if line.text.isdigit()]
    return list(dict.fromkeys([*lines[:foot], *lines[len(lines) - top :], *numbers]))


def _body(page: list[Line], size: int, file: File) -> list[Line]:
    """Headings are in larger type than the body. Footnotes are in smaller type below it, and open with a mark."""
    lowest = min((line.bottom for line in page if line.height > 0.88 * size), default=0)
    notes = [line.bottom for line in page if line.bottom < lowest and re.match(r"[\d*†‡¹²³⁴-⁹]", line.text)]
    first_note = max(notes, default=-inf)
    body = []
    headings = _headings(page, size)
    for line in page:
        if line in headings or (line.text.count(".") > 4 and re.search(_LEADER, line.text)):
            file.count(LeftOut.HEADING)
        elif line.bottom <= first_note:
            file.count(LeftOut.ASIDE)
        else:
            body.append(line)
    return body


def _headings(page: list[Line], size: int) -> list[Line]:
    headings = []
    for _, alike in groupby(page, lambda line: round(line.height)):
        lines = [line for line in alike if line.height > 1.15 * size]
        if len(lines) < 3 or not any(ends_sentence(line.text) for line in lines):  # or else a letter above small print
            # A paragraph can open with one large letter, but then its line is long, or runs on.
            headings += [line for line in lines if len(line.text) < 60 and not line.text.endswith((".", ",", "\xad"))]
    return headings


def _is_verse(lines: list[Line]) -> bool:
    """Whether lines start with a capital even in mid-sentence."""
    running_on = [line.text for above, line in pairwise(lines) if not ends_sentence(above.text)]
    return len(running_on) > len(lines) / 3 and sum(text[0].isupper() for text in running_on) > 0.8 * len(running_on)


def _opens_paragraph(line: Line, above: Line, has_gap: bool, width: float) -> bool:
    if above.text.endswith("\xad") or (starts_in_lower_case(line.text) and not ends_sentence(above.text)):
        return False
    is_indented = 0.5 * line.height < line.left - above.left < 5 * line.height and line.bottom < above.bottom
    return has_gap or above.right - above.left < 0.7 * width or (is_indented and not above.text[-1].isalnum())


def _with_whole_words(text: str) -> str:
    """The rest of the text shows whether a word has a hyphen, or else whether its typesetter breaks words at all."""
    for ligature, letters in _LIGATURES.items():
        text = text.replace(ligature, letters)
    text = re.sub(r"—\n(?<=\S—\n)(?=\S)|\n—(?<=\S\n—)(?=\S)", "—", text)
    # Where a page or column ends, PDFium leaves the hyphen as it is.
    pieces = re.split(r"\xad\n?|-\n(?<=[^\W\d]-\n)(?=[^\W\d])", text)
    if len(pieces) == 1:
        return text
    unbroken = (word for word in set("\xad".join(pieces).lower().split()) if "\xad" not in word)
    words = set(re.findall(r"[\w-]+", " ".join(unbroken)))
    halves = [_halves(before, after) for before, after in pairwise(pieces)]
    hints = [_has_hyphen(start, end, words) for start, end in halves]
    usually = hints.count(True) > 2 * hints.count(False) + 2
    if False not in hints:  # as from a browser or a word processor, which break only at a hyphen
        hints = [hint or _are_words(both, words) or None for hint, both in zip(hints, halves, strict=True)]
    joints = ["-" if hint or (hint is None and usually) else "" for hint in hints]
    return "".join(piece + joint for piece, joint in zip(pieces, [*joints, ""], strict=True))


def _halves(before: str, after: str) -> tuple[str, str]:
    return re.split(r"[^\w-]", before[-40:])[-1], re.split(r"[^\w-]", after[:40])[0]


def _are_words(halves: tuple[str, str], words: set[str]) -> bool:
    """Short ones do not count, since they are parts of many others, such as "without" and "cannot"."""
    return all(len(half) > 3 and half.lower() in words for half in halves)


def _has_hyphen(start: str, end: str, words: set[str]) -> bool | None:
    if f"{start}-{end}".lower() in words or (end[:1].isupper() and start[-1:].islower()):
        return True
    return False if (start + end).lower() in words else None
