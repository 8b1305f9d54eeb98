"""Take out what a transcriber noted of pictures and sounds: "[Illustration]", "(Applause.)"."""

import re

_SOUNDS = "applause|laughter|laughs|inaudible|crosstalk"
# Only fixed wordings: any other bracket may be the author's own.
_NOTE = (
    rf"(?i)[\[(](?:(?:(?:cheers|{_SOUNDS}),? (?:and )?)?(?:{_SOUNDS})\.?[\])]"
    r"|(?<=\[)(?:illustration|music|picture(?=:))(?:\]|[:.](?:[^\[\]]|\[[^\[\]]{0,99}\]){0,999}+\]))"
)


def without_notes(text: str) -> tuple[str, int]:
    """The text, and how many notes were taken out. A note on a line of its own takes the line with it."""
    if "[" not in text and "(" not in text:
        return text, 0
    first, *rest = re.split(_NOTE, text)
    pieces = [first]
    for piece in rest:
        before = pieces[-1].rstrip(" \t")
        if before.endswith("\n") or not before:
            piece = piece.lstrip(" \t").removeprefix("\n")
        elif piece[:1].isalnum():
            before += " "
        pieces[-1:] = before, piece
    return "".join(pieces), len(rest)
