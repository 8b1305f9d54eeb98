"""Take the stage directions out of a speech: "(sighing) I did. [Exit]" gives "I did."."""

import re

from burble.readers.files import File
from burble.readers.posts import close_gaps, without
from burble.readers.reasons import LeftOut

TURN = "\x1c"  # stands between two speeches. It is white space, so no link runs across it

_DIRECTION = re.compile(rf"\[[^\[\]{TURN}]*+\]|\([^(){TURN}]*+\)|（[^（）{TURN}]*+）")


def without_directions(text: str, file: File) -> str:
    if "[" not in text and "(" not in text and "（" not in text:
        return text
    return close_gaps(without(_DIRECTION, text, LeftOut.DIRECTION, file))
