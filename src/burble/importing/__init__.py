"""Models saved by markovify."""

import os
import re
from pathlib import Path

_OPENING = rb'(\{"(state_size":\d|chain":"?\[+"|parsed_sentences":(null|\[\[))|\[\[\["___BEGIN__")'


def is_markovify_file(path: str | os.PathLike[str]) -> bool:
    """Whether the file begins as markovify's JSON does, in any Unicode encoding, or a string of that JSON does."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            start = file.read(512).translate(None, b"\0\\ \t\r\n\xef\xbb\xbf\xfe\xff")
    except OSError:
        return False
    return start.startswith((b"{", b"[", b'"')) and re.match(_OPENING, start.removeprefix(b'"')) is not None
