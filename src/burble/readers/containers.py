"""List what a folder, zip, tar or compressed file holds. Nothing is unpacked to disk."""

import io
import os
import posixpath
import re
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from burble.errors import BadSource
from burble.readers.files import Entry, Job, reporting_damage, slashed
from burble.readers.kinds import is_hidden, is_mail_folder, reason_to_skip
from burble.readers.outputs import is_output, mark_name
from burble.readers.reasons import LeftOut
from burble.text.compression import compression_of, unpacked

if TYPE_CHECKING:
    from zipfile import ZipInfo

MAX_TAR_BYTES = 2**36  # a tar has no index, so even its skipped media has to be passed through

EPUB_INDEX = "META-INF/container.xml"

_PIPE_START = 2**25  # bytes: enough to hold, packed or not, all that is looked at before a file is read


def on_disk(path: str) -> Entry | None:
    """The regular file at a path, if there is one."""
    return _regular_file(path, Path(path))


def _regular_file(path: str, file: Path | os.DirEntry[str]) -> Entry | None:
    if not file.is_file():
        return None
    size = file.stat().st_size
    stream: IO[bytes] | None = None

    def open_file() -> IO[bytes]:
        nonlocal stream
        stream = open(file, "rb")  # noqa: PTH123, SIM115
        return stream

    return Entry(path, size, open_file, share_read=lambda: min(stream.tell() / size, 1) if stream and size else 0)


def open_pipe(source: str) -> AbstractContextManager[IO[bytes]]:
    """A pipe by its path, or standard input, which is left open."""
    if source != "-":
        return Path(source).open("rb")
    if sys.stdin is None:
        raise BadSource("Standard input is closed.")
    return nullcontext(sys.stdin.buffer)


def replayed(source: str, pipe: IO[bytes]) -> Entry:
    """A pipe that can be opened again and again to look at its start, and once to be read to its end."""
    start = pipe.read(_PIPE_START)
    if len(start) < _PIPE_START:
        return held_in_memory(source, start)
    return Entry(source, 0, lambda: io.BufferedReader(_Replay(start, pipe)))


class _Replay(io.RawIOBase):
    def __init__(self, start: bytes, pipe: IO[bytes]) -> None:
        self._start, self._pipe = io.BytesIO(start), pipe

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._start.read(len(buffer)) or self._pipe.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


def can_stream(pipe: Entry) -> bool:
    """Archives and Parquet are read out of order, which a pipe does not allow."""
    with reporting_damage(pipe.source), pipe.open() as stream:
        start = stream.read(512)
    if compression := compression_of(start):
        with reporting_damage(pipe.source), decompressed(pipe, compression).open() as stream:
            start = stream.read(512)
    return not (is_zip(start) or is_tar(start) or start.startswith(b"PAR1"))


def held_in_memory(source: str, data: bytes) -> Entry:
    return Entry(source, 0, partial(io.BytesIO, data))


def _passed_over(source: str, reason: LeftOut) -> Entry:
    return Entry(source, 0, io.BytesIO, skipped=reason)


def folder_entries(folder: str) -> list[Entry]:
    """The files at any depth, and hidden folders unopened."""
    entries, waiting = [], [folder]
    while waiting:
        with reporting_damage(path := waiting.pop()):
            children = {child.name: child for child in os.scandir(path)}
            for name, child in children.items():
                if _is_link(child):  # what it leads to is either read under its own name, or was not asked for
                    entries.append(_passed_over(child.path, LeftOut.SYMLINK))
                elif child.is_dir() and (not is_hidden(name) or is_mail_folder(child.path)):
                    waiting.append(child.path)
                elif mark_name(name) in children and is_output(Path(child.path)):
                    entries.append(_passed_over(child.path, LeftOut.OUTPUT))
                else:
                    # Opening a pipe or a device could wait for ever, so they count as empty.
                    entries.append(_regular_file(child.path, child) or held_in_memory(child.path, b""))
    return entries


def _is_link(child: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and child.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True  # a junction
    return child.is_symlink()


def in_reading_order(entries: list[Entry]) -> list[Entry]:
    """By name, with numbers in numeric order: chapter 2 comes before chapter 10."""
    return sorted(entries, key=lambda entry: re.sub(r"\d+", _padded, slashed(entry.source)))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(24) + number[0]


def decompressed(entry: Entry, module: str) -> Entry:
    @contextmanager
    def unpack() -> Iterator[IO[bytes]]:
        with entry.open() as packed, unpacked(packed, module) as stream:
            yield stream

    def size_in_trailer() -> int:
        """A gzip ends with the size of its last part, modulo 4 GiB: never more than the truth."""
        with entry.open() as packed:
            packed.seek(-4, os.SEEK_END)
            return int.from_bytes(packed.read(4), "little")

    is_seekable_gzip = module == "gzip" and entry.size > 0
    return Entry(entry.source, 0, unpack, size_in_trailer if is_seekable_gzip else int, entry.share_read)


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_word(source: str, members: Collection[str]) -> bool:
    """Whether a zip is a Word document. Spreadsheets and slides are packed alike, but keep their parts elsewhere."""
    if "_rels/.rels" in members:
        return source.lower().endswith(".docx") or any(name.startswith("word/") for name in members)
    return "word/document.xml" in members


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
            if info.issym() or info.islnk():
                entries.append(_passed_over(_inside(entry, info.name), LeftOut.SYMLINK))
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


def with_books_zipped(entries: list[Entry], job: Job) -> list[Entry]:
    """The entries, with each EPUB that is kept as a folder, as Apple Books keeps them, made into one file."""
    indexes = [entry.source for entry in entries if slashed(entry.source).endswith("/" + EPUB_INDEX)]
    for folder in (index[: -len(EPUB_INDEX)] for index in indexes):
        parts = {slashed(it.source[len(folder) :]): it for it in entries if it.source.startswith(folder)}
        book = Entry(folder[:-1], 0, partial(io.BytesIO, _zipped(parts, job)))
        entries = [*(entry for entry in entries if not entry.source.startswith(folder)), book]
    return entries


def _zipped(parts: dict[str, Entry], job: Job) -> bytes:
    from zipfile import ZipFile

    held = io.BytesIO()
    with ZipFile(held, "w") as archive:
        for name, entry in parts.items():
            archive.writestr(name, b"" if reason_to_skip(name) is LeftOut.NOT_TEXT else job.load(entry))
    return held.getvalue()


def _inside(archive: Entry, name: str) -> str:
    return f"{archive.source}/{posixpath.normpath(slashed(name)).lstrip('/')}"
