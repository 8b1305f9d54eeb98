"""Take out what a transcriber noted of pictures and sounds: "[Illustration]", "(Applause.)"."""

import re

_SOUNDS = "applause|laughter|laughs|inaudible|crosstalk"
# Only fixed wordings: any other bracket may be the author's own.
_SOUND = rf"(?:(?:cheers|{_SOUNDS}),? (?:and )?)?(?:{_SOUNDS})\.?[\])]"
_PICTURE = r"(?:illustration|music|picture(?=:))(?:\]|[:.](?:[^\[\]]|\[[^\[\]]{0,99}\]){0,999}+\])"
# A pattern for each bracket, since a fixed first character is found several times as quickly as either of two.
_NOTES = {"[": rf"\[(?i:{_SOUND}|{_PICTURE})", "(": rf"\((?i:{_SOUND})"}


def without_notes(text: str) -> tuple[str, int]:
    """The text, and how many notes were taken out. A note on a line of its own takes the line with it."""
    notes = 0
    for opening, pattern in _NOTES.items():
        if opening in text:
            first, *rest = re.split(pattern, text)
            text, notes = _joined(first, rest), notes + len(rest)
    return text, notes


def _joined(first: str, rest: list[str]) -> str:
    pieces = [first]
    for piece in rest:
        before = pieces[-1].rstrip(" \t")
        if before.endswith("\n") or not before:
            piece = piece.lstrip(" \t").removeprefix("\n")
        elif piece[:1].isalnum():
            before += " "
        pieces[-1:] = before, piece
    return "".join(pieces)
