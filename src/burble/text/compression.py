"""Unpack a stream of gzip, bzip2, xz or zstd, which is known by its first bytes."""

import re
import sys
from importlib import import_module
from typing import IO

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {
    b"\x1f\x8b": "gzip",
    b"BZh91AY": "bz2",
    b"\xfd7zXZ\0": "lzma",
    b"\x28\xb5\x2f\xfd": _ZSTD,
    b"\x50\x2a\x4d\x18\x04\0\0\0": _ZSTD,  # a frame to be skipped, with which pzstd opens
}


def compression_of(start: bytes) -> str | None:
    """The module that unpacks a stream with these first bytes."""
    start = re.sub(rb"^BZh\d", b"BZh9", start) if start.startswith(b"BZh") else start
    return next((module for magic, module in _MODULES.items() if start.startswith(magic)), None)


def unpacked(packed: IO[bytes], module: str) -> IO[bytes]:
    library = import_module(module)
    # Reddit's dumps are packed with a window of 2 GiB, which zstd refuses unless it is told to expect one.
    settings = {"options": {library.DecompressionParameter.window_log_max: 31}} if module == _ZSTD else {}
    stream: IO[bytes] = library.open(packed, **settings)
    return stream
