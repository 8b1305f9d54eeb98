"""Bytes to text."""

import io
from typing import NamedTuple

from burble.errors import BadOption

_SURE = 0.2  # chardet's own threshold for an answer worth reporting


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubtful: bool  # the encoding is a weak guess


def decode(data: bytes, encoding: str | None = None) -> Decoded | None:
    """The text in `data`, or None if it is binary. Raises `UnicodeError` if `encoding` does not fit."""
    confidence = 1.0
    if encoding is None and _is_ascii_text(data):
        encoding = "ascii"
    if encoding is None:
        import chardet

        eras = chardet.EncodingEra
        found = chardet.detect(
            data,
            max_bytes=len(data),  # a book can be ASCII for its first 100 KB
            encoding_era=eras.MODERN_WEB | eras.LEGACY_ISO | eras.LEGACY_MAC | eras.DOS,
            prefer_superset=True,
            compat_names=False,
        )
        encoding, confidence = found["encoding"], found["confidence"]
    if encoding is None:
        return None
    return Decoded(data.decode(encoding).removeprefix("\ufeff"), encoding, confidence < _SURE)


def with_lf(text: str) -> str:
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, True) if "\r" in text else text


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise BadOption(f"--encoding {encoding!r} is not known. Try utf-8, utf-16 or cp1252.") from None


def _is_ascii_text(data: bytes) -> bool:
    # chardet takes ASCII with a few control codes (an IRC log's colours) for binary or UTF-16.
    # Real UTF-16 has far more NULs, and ISO-2022 announces itself with ESC $.
    has_few_nuls = 0 not in data or data.count(0) * 20 <= len(data)  # looking is far quicker than counting
    return data.isascii() and has_few_nuls and not (27 in data and b"\x1b$" in data)
