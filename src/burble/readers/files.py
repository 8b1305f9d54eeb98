"""A file, wherever it lies: on disk, in an archive or in a pipe."""

import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeVar

from burble.errors import BadSource, BurbleError, counted
from burble.options import ReadOptions
from burble.readers.reasons import LeftOut
from burble.text.decoding import Decoded, decode, with_lf

if TYPE_CHECKING:
    from zipfile import ZipFile

T = TypeVar("T")

MAX_BYTES = 2**30  # read from one source, once unpacked; skipped media does not count
_TRIAL = 2**26  # bytes unpacked before a claimed size is believed, so that a smaller cut file is told apart
_HEAD = 4096  # bytes or characters that tell what kind of file it is
_SAMPLE_IT = "Learn a part of it, drawn evenly, with --sample 1000000."
_TOO_LARGE_TO_SAMPLE = "--sample lifts that only for text, mbox, JSON Lines and tables outside a tar. Try --format."


class NotText(BadSource):
    """The bytes are binary: an error for a named file, and a reason to skip one in a folder."""


class NotRead(BadSource):
    """The file is not one that burble can read: an error if it was named, and a warning in a folder."""

    def __init__(self, label: str, cause: str = "") -> None:
        super().__init__(f"{label} {cause}".rstrip())
        self.cause = cause


class Entry(NamedTuple):
    """A file that has not been read yet."""

    source: str
    size: int  # 0 where it is not known in advance
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    claimed_size: Callable[[], int] = int  # what a packed file says of itself; noise if it is cut short
    share_read: Callable[[], float] = float  # how far through it the last reader has got, from 0 to 1
    skipped: LeftOut | None = None  # why it is not to be read, if listing it showed that


class Shelf:
    """The files that lie together in a folder or archive, for a reader that needs a second one."""

    def __init__(self, find: Callable[[str], Entry | None], all_read: bool) -> None:
        self.find = find
        self.all_read = all_read  # false for the neighbours of a file that was named alone
        self.parsed: dict[tuple[str, object], Any] = {}


class Job:
    """What all the files of one source share."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.warnings: list[str] = []
        self.cut: dict[str, int] = defaultdict(int)  # parts of records, by reason; a Counter is slower to add to
        self.obeyed: set[str] = set()  # options that only some formats have a use for
        self.renew_allowance()

    def renew_allowance(self) -> None:
        self.bytes_left = MAX_BYTES

    def check_size(self, source: str, size: int, fault: str = "too large") -> None:
        if size > self.bytes_left:
            raise BadSource(
                f"{label_of(source)} is {fault}: burble reads up to {MAX_BYTES / 2**30:g} GiB of text from one "
                f"source, once unpacked. {_TOO_LARGE_TO_SAMPLE if self.options.sample else _SAMPLE_IT}"
            )

    def spend(self, source: str, size: int) -> None:
        """Count text against the limit."""
        self.check_size(source, size)
        self.bytes_left -= size

    def load(self, entry: Entry) -> bytes:
        """The entry's bytes, read in pieces so that an endless stream is stopped at the limit."""
        self.check_size(entry.source, entry.size)
        held = io.BytesIO()
        with reporting_damage(entry.source), entry.open() as stream:
            while piece := stream.read(2**20):
                self.check_size(entry.source, held.tell() + len(piece))
                held.write(piece)
                if held.tell() - len(piece) < _TRIAL <= held.tell():
                    self.check_size(entry.source, entry.claimed_size(), "too large, or else cut short")
        self.spend(entry.source, held.tell())
        return held.getvalue()


class File:
    """One file's bytes, and the views of them that readers share. Each view is made once."""

    def __init__(self, entry: Entry, job: Job, shelf: Shelf) -> None:
        self.source = source = entry.source
        self.entry = entry
        self.job = job
        self.options = job.options
        self.shelf = shelf
        self.label = label_of(source)
        self.name = re.sub(r"\.(gz|bz2|xz|zst)$", "", posixpath.basename(slashed(source)).lower())
        self.suffix = posixpath.splitext(self.name)[1]
        self.first: File | None = None  # for a later part of a stream: the part that showed how to read it
        self.share_read = 0.0  # set by a reader that goes through a huge file by itself
        self.text_columns: list[str] = []  # once they are chosen, for the later parts of a table
        self._views: dict[object, Any] = {}

    def error(self, cause: str) -> BadSource:
        return BadSource(f"{self.label} {cause}")

    def cut_short(self) -> BadSource:
        return self.error(f"is cut short at line {self.text.count(chr(10)) + 1:,}.")

    def count(self, reason: LeftOut, times: int = 1) -> None:
        """Note what was cut out of a record. A record that is left out whole is yielded as its reason."""
        self.job.cut[reason] += times

    @cached_property
    def start(self) -> bytes:
        with reporting_damage(self.label), self.entry.open() as stream:
            return stream.read(_HEAD)

    @cached_property
    def data(self) -> bytes:
        start: bytes | None = vars(self).get("start")
        if start is None or len(start) == _HEAD:
            return self.job.load(self.entry)
        self.job.spend(self.source, len(start))  # the start was all of it, which saves opening a small file again
        return start

    @cached_property
    def decoded(self) -> Decoded:
        self.job.obeyed.add("encoding")
        encoding = self.options.encoding
        if self.first and self.first.decoded.encoding != "utf-8":  # a small part is too little to guess from
            encoding = self.first.decoded.encoding
        try:
            decoded = decode(self.data, encoding)
        except UnicodeError as error:
            place = f" at byte {error.start:,}" if isinstance(error, UnicodeDecodeError) else ""
            encoding = encoding or getattr(error, "encoding", "text")
            raise self.error(f"is not valid {encoding}{place}. Name its encoding with --encoding.") from None
        if decoded is None:
            raise NotText(f"{self.label} is a binary file, not text. If it is text, give its --encoding.")
        return decoded

    @cached_property
    def text(self) -> str:
        """The whole text, with LF line ends."""
        if self.decoded.doubtful:
            self.job.warnings.append(
                f"{self.label} is not UTF-8, and was read as {self.decoded.encoding}, which is a guess. "
                "If letters look wrong, give its --encoding."
            )
        if strays := self.decoded.stray_bytes:
            self.count(LeftOut.STRAY_BYTE, strays)
            self.job.warnings.append(f"{self.label} is UTF-8 but for {counted(strays, 'stray byte')}, now left out.")
        return without_colours(with_lf(self.decoded.text))

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format by."""
        return without_colours(with_lf(self.decoded.text[:_HEAD])).lstrip()

    @cached_property
    def head_lines(self) -> list[str]:
        """The lines of `head` that are not blank, stripped."""
        return [line.strip() for line in self.head.split("\n") if line.strip()]

    def view(self, parse: Callable[["File"], T]) -> T:
        """What `parse` makes of this file. Several formats may ask, and it is parsed once."""
        if parse not in self._views:
            self._views[parse] = parse(self)
        made: T = self._views[parse]
        return made

    @cached_property
    def zip(self) -> "ZipFile":
        from zipfile import ZipFile

        with reporting_damage(self.label):
            return ZipFile(io.BytesIO(self.data))

    def member(self, name: str) -> "File":
        """A file inside this one, which is a zip."""
        try:
            info = self.zip.getinfo(name)
        except KeyError:
            raise self.error(f"is damaged: it has no part named {name}.") from None
        entry = Entry(f"{self.source}/{name}", info.file_size, lambda: self.zip.open(info))
        return File(entry, self.job, self.shelf)

    def beside(self, path: str, parse: Callable[["File"], T]) -> T | None:
        """What `parse` makes of the file at a path relative to this one, or None if there is none."""
        key = posixpath.normpath(posixpath.join(posixpath.dirname(slashed(self.source)), path)), parse
        if key not in self.shelf.parsed:
            entry = self.shelf.find(key[0])
            other = entry and File(entry, self.job, self.shelf)
            self.shelf.parsed[key] = other and parse(other)
        found: T | None = self.shelf.parsed[key]
        return found


def label_of(source: str) -> str:
    return "Standard input" if source == "-" else source


def slashed(path: str) -> str:
    return path.replace("\\", "/")


def without_colours(text: str) -> str:
    """The text without the colour codes of a terminal that it was copied from."""
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text


@contextmanager
def reporting_damage(source: str) -> Iterator[None]:
    """Turn what the system and the unpacking libraries raise into one line that names the file."""
    try:
        yield
    except FileNotFoundError:
        raise BadSource(f"{source} does not exist.") from None
    except (BurbleError, MemoryError):
        raise
    except Exception as error:  # zipfile, tarfile, zlib and lzma have no base class in common
        if isinstance(error, OSError) and error.strerror:
            raise BadSource(f"{source} cannot be read: {error.strerror.lower()}.") from None
        cause = str(error).partition("\n")[0].rstrip(".:")
        raise BadSource(f"{source} is cut short or damaged ({cause}). Download it again.") from None
