"""Bytes to text."""

import io
from codecs import BOM_UTF8
from contextlib import suppress
from typing import NamedTuple

from burble.errors import BadOption

_SURE = 0.2  # chardet's own threshold for an answer worth reporting


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubtful: bool  # the encoding is a weak guess
    stray_bytes: int = 0  # those that were left out of UTF-8


def decode(data: bytes, encoding: str | None = None) -> Decoded | None:
    """The text in `data`, or None if it is binary. Raises `UnicodeError` if `encoding` does not fit."""
    confidence = 1.0
    if encoding is None and (decoded := _as_utf8(data)):
        return decoded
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


def _as_utf8(data: bytes) -> Decoded | None:
    """What is UTF-8 but for a few bytes is UTF-8. For one such byte, chardet would take it all for a code page."""
    # UTF-16 and ISO-2022 can be valid UTF-8 too, but the one is full of NULs and the other has ESC $.
    if (0 in data and data.count(0) * 20 > len(data)) or (27 in data and b"\x1b$" in data):
        return None
    with suppress(UnicodeDecodeError):
        return Decoded(data.decode("utf-8-sig"), "utf-8", False)
    text = data.decode(errors="ignore")
    strays = len(data) - len(text.encode())
    # Text in another encoding makes a character of UTF-8 by chance now and then, but far more strays.
    characters = len(text) - len(text.encode("ascii", "ignore"))
    if characters >= 2 * strays - 1 or data.startswith(BOM_UTF8):
        return Decoded(text.removeprefix("\ufeff"), "utf-8", False, strays)
    return None
