"""Models saved by markovify."""

import os
import re
import zlib
from pathlib import Path

START_SIZE = 512  # bytes that tell a model from other JSON

_OPENING = rb"""(?s)"?(\{"(state_size":\d|parsed_sentences":(null|\[\[))|(\[?\{["'].*|\[")?\[\[\["___BEGIN__")"""


def begins_like_markovify(start: bytes) -> bool:
    """Whether this is the start of markovify's JSON, in any Unicode encoding, or of JSON that has it inside."""
    start = start[:START_SIZE].translate(None, b"\0\\ \t\r\n\xef\xbb\xbf\xfe\xff")
    return start.startswith((b"{", b"[", b'"')) and re.match(_OPENING, start) is not None


def is_markovify_file(path: str | os.PathLike[str]) -> bool:
    """Plain or gzipped."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            start = file.read(8 * START_SIZE)
        if start.startswith(b"\x1f\x8b"):
            start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, START_SIZE)
    except (OSError, zlib.error):
        return False
    return begins_like_markovify(start)
