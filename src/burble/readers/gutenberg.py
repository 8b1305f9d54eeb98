"""Project Gutenberg's books, without the licence, credits, headings and marks that the edition adds."""

import re
from collections.abc import Iterator

from burble.readers.files import File
from burble.readers.headings import without_headings
from burble.readers.notes import without_notes
from burble.readers.reasons import LeftOut, Records
from burble.readers.text import whole_document

# Each pattern starts with fixed characters, which the matcher skips to quickly.
_START = re.compile(
    r"\*(?:\*\* ?START OF TH[EIS]+ (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*\*\*|.*)"
    r"|END[* ]+THE SMALL PRINT.*)"
)
_END = re.compile(
    r"\n(?: *+\** ?|The )E(?i:nd of (?:the |this )?(?:copyrighted )?Project Gutenberg)"
    r"(?:['’]s| (?i:e-?(?:book|text)))"
)
_LICENCE_END = re.compile(r"hear\s+about\s+new\s+eBooks\.")
_CREDITS = re.compile(
    r"\s*+(?:(?:(?:This )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed|scanned) (?:by|from)"
    r"|Note: Project Gutenberg|Credits:)(?:.+\n)+",
    re.IGNORECASE,
)
_BRACKETED = re.compile(
    r"\[(?:Transcriber[^\[\]]{0,3000}|Footnote[^\[\]]{0,3000}|Sidenote[^\[\]]{0,300}|Pg \w{1,5}|\d{1,3})\]"
)
_TRANSCRIBERS_NOTE = re.compile(r"\n *+(?=[OT])(?:Original )?+T(?i:ranscriber['’]?s Notes?)[:.]?\s+(?:.+\n)+")
_ITALICS = re.compile(r"_(?<!__)(?!_)")  # a longer run is a blank in the text: Mr. B____
_LONGEST_HEADER = 20_000


def recognises(file: File) -> bool:
    return _has_markers(file.text)


def read(file: File) -> Records:
    return _book(file.text, file)


def any_book(text: str, file: File) -> Records:
    """The text that was taken from a marked-up file, cleaned further if it is one of these books."""
    return _book(text, file) if _has_markers(text) else whole_document(text, file)


def _has_markers(text: str) -> bool:
    return bool(_START.search(text) or _END.search(text))


def _book(text: str, file: File) -> Records:
    kept = []
    for part in _outside_licences(text):
        credits = _CREDITS.match(part)
        part, pictures = without_notes(part[credits.end() :] if credits else part)
        part, notes = _BRACKETED.subn("", _TRANSCRIBERS_NOTE.sub("\n", part))
        part, headings = without_headings(_ITALICS.sub("", part))
        yield from [LeftOut.NOTE] * (pictures + notes) + [LeftOut.HEADING] * headings
        kept.append(part.strip("\n"))
    yield LeftOut.BOILERPLATE
    yield from whole_document("\n\n".join(filter(None, kept)) + "\n", file)


def _outside_licences(text: str) -> Iterator[str]:
    """The books, of which a pipe may bring several, and any other text that was joined to them."""
    pieces = _START.split(text)
    for number, piece in enumerate(pieces, 1):
        parts = _END.split(piece, maxsplit=1)
        if len(parts) == 2:
            parts[1:] = _LICENCE_END.split(parts[1], maxsplit=1)[1:] or [""]
        if number < len(pieces):
            parts[-1] = _before_header(parts[-1])
        yield from parts


def _before_header(text: str) -> str:
    """A header starts at its first mention of the project, or a few lines above it."""
    earliest = max(0, len(text) - _LONGEST_HEADER)
    mention = text[earliest:].lower().find("project gutenberg")
    before = text[: text.rfind("\n", 0, earliest + mention) + 1] if mention >= 0 else text
    return before if len(before) > 1000 else ""
