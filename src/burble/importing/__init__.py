"""Models saved by markovify."""

import os
import re
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from burble.text.compression import compression_of, unpacked

START_SIZE = 512  # bytes that tell a model from other JSON

_OPENING = rb"""(?s)"?(\{"(state_size":\d|parsed_sentences":(null|\[\[))|(\[?\{["'].*|\[")?\[\[\["___BEGIN__")"""


def begins_like_markovify(start: bytes) -> bool:
    """Whether this is the start of markovify's JSON, in any Unicode encoding, or of JSON that has it inside."""
    start = start[:START_SIZE].translate(None, b"\0\\ \t\r\n\xef\xbb\xbf\xfe\xff")
    return start.startswith((b"{", b"[", b'"')) and re.match(_OPENING, start) is not None


def is_markovify_file(path: str | os.PathLike[str]) -> bool:
    """Plain or compressed."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            compression = compression_of(file.read(START_SIZE))
            file.seek(0)
            # One read of what is there, so that a file which is cut short is still known for what it is.
            start = cast(BufferedIOBase, unpacked(file, compression) if compression else file).read1(START_SIZE)
    except Exception:  # each compression has errors of its own; whoever reads the file will name the damage
        return False
    return begins_like_markovify(start)
