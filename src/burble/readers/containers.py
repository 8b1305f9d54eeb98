"""List what a folder, zip, tar or compressed file holds. Nothing is unpacked to disk."""

import io
import os
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING

from burble.errors import BadSource
from burble.readers.files import Entry, Job, reporting_damage, slashed
from burble.readers.kinds import is_hidden, reason_to_skip

if TYPE_CHECKING:
    from zipfile import ZipInfo

MAX_TAR_BYTES = 2**36  # a tar has no index, so even its skipped media has to be passed through

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ\0": "lzma"}


def on_disk(path: str) -> Entry | None:
    """The regular file at a path, if there is one."""
    file = Path(path)
    return Entry(path, file.stat().st_size, lambda: file.open("rb")) if file.is_file() else None


def open_pipe(source: str) -> AbstractContextManager[IO[bytes]]:
    """A pipe by its path, or standard input, which is left open."""
    if source != "-":
        return Path(source).open("rb")
    if sys.stdin is None:
        raise BadSource("Standard input is closed.")
    return nullcontext(sys.stdin.buffer)


def held_in_memory(source: str, data: bytes) -> Entry:
    return Entry(source, 0, partial(io.BytesIO, data))


def folder_entries(folder: str) -> list[Entry]:
    """The files at any depth, and hidden folders unopened. Links to folders are followed once."""
    entries, seen, waiting = [], set(), [folder]
    while waiting:
        path = waiting.pop()
        with reporting_damage(path):
            if (real := os.path.realpath(path)) in seen:
                continue
            seen.add(real)
            for child in sorted(os.scandir(path), key=lambda child: child.name, reverse=True):
                if child.is_dir() and not is_hidden(child.name):
                    waiting.append(child.path)
                else:
                    # Opening a pipe or a device could wait for ever, so they count as empty.
                    entries.append(on_disk(child.path) or held_in_memory(child.path, b""))
    return entries


def in_reading_order(entries: list[Entry]) -> list[Entry]:
    """By name, with numbers in numeric order: chapter 2 comes before chapter 10."""
    return sorted(entries, key=lambda entry: re.sub(r"\d+", _padded, slashed(entry.source)))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(24) + number[0]


def compression_of(start: bytes) -> str | None:
    """The standard module that unpacks a stream with these first bytes."""
    start = re.sub(rb"^BZh\d", b"BZh9", start) if start.startswith(b"BZh") else start
    return next((module for magic, module in _COMPRESSIONS.items() if start.startswith(magic)), None)


def decompressed(entry: Entry, module: str) -> Entry:
    @contextmanager
    def unpack() -> Iterator[IO[bytes]]:
        with entry.open() as packed, import_module(module).open(packed) as stream:
            yield stream

    def size_in_trailer() -> int:
        """A gzip ends with the size of its last part, modulo 4 GiB: never more than the truth."""
        with entry.open() as packed:
            packed.seek(-4, os.SEEK_END)
            return int.from_bytes(packed.read(4), "little")

    is_seekable_gzip = module == "gzip" and entry.size > 0
    return Entry(entry.source, 0, unpack, size_in_trailer if is_seekable_gzip else int)


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_car(start: bytes) -> bool:
    return start[1:8] == b"\xa2eroots"  # after its length, a CBOR map whose first key is "roots"


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[100:257]


@contextmanager
def zip_entries(entry: Entry) -> Iterator[dict[str, Entry]]:
    """A zip's files by name, in its own order. They can be read while the context lasts."""
    from zipfile import ZipFile

    def unpack(info: "ZipInfo") -> IO[bytes]:
        if info.flag_bits & 1:
            raise BadSource(f"{entry.source} is locked with a password. Unpack it and name the folder.")
        return archive.open(info)

    with entry.open() as stream:
        with reporting_damage(entry.source):
            archive = ZipFile(stream)
        yield {
            info.filename: Entry(_inside(entry, _zip_name(info)), info.file_size, partial(unpack, info))
            for info in archive.infolist()
            if not info.is_dir()
        }


def _zip_name(info: "ZipInfo") -> str:
    # Many programs write UTF-8 names without the flag that says so, and zipfile then assumes cp437.
    with suppress(UnicodeError):
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    return info.filename


def tar_entries(entry: Entry, job: Job) -> list[Entry]:
    """A tar's files. Those worth reading are held in memory, since going back means unpacking again."""
    import tarfile

    entries = []
    held = 0
    with reporting_damage(entry.source), entry.open() as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        for info in tar:
            if info.offset_data + info.size > MAX_TAR_BYTES:
                raise BadSource(f"{entry.source} unpacks to more than {MAX_TAR_BYTES // 2**30} GiB.")
            if not info.isfile():
                continue
            source, data = _inside(entry, info.name), b""
            if not reason_to_skip(posixpath.normpath(info.name)):
                held += info.size
                job.check_size(entry.source, held)
                with reporting_damage(source):
                    data = (tar.extractfile(info) or io.BytesIO()).read()
            entries.append(held_in_memory(source, data))
        # tarfile takes a cut between two members for the end; a whole tar ends in a block of zeros.
        stream.seek(tar.offset)
        if not stream.read(2**20).startswith(bytes(tarfile.BLOCKSIZE)):  # reading on checks a gzip's sum
            raise EOFError(f"it breaks off at byte {tar.offset:,}")
    return entries


def _inside(archive: Entry, name: str) -> str:
    return f"{archive.source}/{posixpath.normpath(slashed(name)).lstrip('/')}"
