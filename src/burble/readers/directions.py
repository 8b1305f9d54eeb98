"""Take the stage directions out of a speech: "(sighing) I did. [Exit]" gives "I did."."""

import re

from burble.readers.files import File
from burble.readers.posts import GAP, close_gaps, without
from burble.readers.reasons import LeftOut

TURN = "\x1c"  # stands between two speeches. It is white space, so no link runs across it

# Round brackets inside a sentence are the speaker's own (as these are), unless they tell of an action.
_BETWEEN_SENTENCES = r"(?<![\w,;] \()(?<![\w:;=]\()"
_ACTION = (
    r"(?=[A-Z]{4,}(?:ING|S)\b|[A-Z]+ [A-Z]+|(?i:pause|beat|aside|inaudible|laughter|applause)\b"
    r"|to [A-Z]|(?:s?he|[A-Z]\w+) [a-z]+s\b"
    r"|(?!\w*thing|during|including|perhaps|unless|always|sometimes)[A-Za-z][a-z]{2,}(?:ing|s)\b)"
)
# Where a speech opens with round brackets, they are how this writer marks directions, wherever they stand.
_OPENING_DIRECTION = re.compile(rf"{TURN}[ \t]*+\([^\W\d]")
_ANY_ROUND = re.compile(rf"\([^(){TURN}]*+\)")
# One pattern with all three is far slower to look for.
_DIRECTIONS = {
    "[": re.compile(rf"\[[^\[\]{TURN}]*+\]"),
    "(": re.compile(rf"\((?:{_BETWEEN_SENTENCES}|{_ACTION})[^(){TURN}]*+\)"),
    "（": re.compile(rf"（[^（）{TURN}]*+）"),
}


def without_directions(text: str, file: File) -> str:
    if "(" in text and _OPENING_DIRECTION.search(TURN + text):
        text = without(_ANY_ROUND, text, LeftOut.DIRECTION, file)
    for opening, pattern in _DIRECTIONS.items():
        if opening in text:
            text = without(pattern, text, LeftOut.DIRECTION, file)
    return close_gaps(text) if GAP in text else text
