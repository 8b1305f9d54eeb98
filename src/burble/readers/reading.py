"""Walk one source, and gather what its files hold."""

import posixpath
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from burble.errors import BadSource
from burble.limits import check_time
from burble.options import ReadOptions
from burble.readers import containers
from burble.readers.files import Entry, File, Job, NotText, Shelf, label_of, reporting_damage, slashed
from burble.readers.formats import format_of, reader_of
from burble.readers.kinds import is_named_as_text, reason_to_skip
from burble.readers.reasons import LeftOut
from burble.text.decoding import decode
from burble.text.documents import Document

MAX_NESTING = 4  # archives and compressions, one inside another

_START = 4096  # bytes that tell what kind of file it is
_LARGE = 2**20
_OTHER_ZIPS = ("[Content_Types].xml", "META-INF/manifest.xml")  # spreadsheets, slides, OpenDocument
_DOCUMENT_ZIPS = ("META-INF/container.xml", "word/document.xml")


@dataclass
class Reading:
    """What some sources hold."""

    documents: list[Document] = field(default_factory=list)
    formats: Counter[str] = field(default_factory=Counter)  # files read, by format
    left_out: Counter[str] = field(default_factory=Counter)  # records and files, by reason
    warnings: list[str] = field(default_factory=list)


class SourceWalk:
    """The reading of one source. `step` is told of files done, and of more files found."""

    def __init__(self, options: ReadOptions, step: Callable[[int, int], None]) -> None:
        self.job = Job(options)
        self.reading = Reading(warnings=self.job.warnings)
        self.step = step
        self.unsupported: list[str] = []

    def read(self, source: str) -> Reading:
        """Everything in a named source, or a `BadSource` that says why it gives no text."""
        label = label_of(source)
        if not source:
            raise BadSource("A source has an empty name. Give a file, a folder, or - for standard input.")
        with reporting_damage(label):
            is_folder = source != "-" and Path(source).is_dir()
            entry = None if is_folder else self._named_file(source)
        shelf = Shelf((lambda path: None) if source == "-" else containers.on_disk, all_read=is_folder)
        if entry is None:
            self._read_all(source, containers.folder_entries(source), shelf, depth=0)
        elif skipped := self._read_one(entry, shelf, depth=0):
            raise BadSource(f"{label} {_REFUSALS[skipped]}")
        if not self.reading.documents:
            raise BadSource(f"{label} has no text to learn from{_reasons(self.reading.left_out)}.")
        if self.unsupported:
            others = f" and {len(self.unsupported) - 1:,} more" if self.unsupported[1:] else ""
            self.reading.warnings.append(
                f"Skipped {self.unsupported[0]}{others}: burble does not read that kind of file."
            )
        return self.reading

    def _named_file(self, source: str) -> Entry:
        if source != "-" and (entry := containers.on_disk(source)):
            return entry
        # A pipe can be read only once, and telling a container from a file takes a second look.
        pipe = Entry(source, 0, partial(containers.open_pipe, source))
        return containers.held_in_memory(source, Job(self.job.options).load(pipe))

    def _read_all(self, container: str, entries: list[Entry], shelf: Shelf | None, depth: int) -> None:
        from burble.readers.exports import extras_among

        shelf = shelf or Shelf({posixpath.normpath(slashed(it.source)): it for it in entries}.get, all_read=True)
        extras = extras_among([slashed(entry.source) for entry in entries])
        wanted = []
        for entry in containers.in_reading_order(entries):
            reason = reason_to_skip(slashed(entry.source[len(container) :]))
            if reason is not LeftOut.NOT_TEXT and slashed(entry.source) in extras:
                reason = LeftOut.EXPORT_EXTRA
            if reason:
                self._skip(entry, reason)
            else:
                wanted.append(entry)
        self.job.check_size(container, sum(entry.size for entry in wanted if is_named_as_text(entry.source)))
        self.step(0, len(wanted))
        for entry in wanted:
            check_time()
            if reason := self._read_one(entry, shelf, depth):
                self._skip(entry, reason)
            self.step(1, 0)

    def _skip(self, entry: Entry, reason: LeftOut) -> None:
        self.reading.left_out[reason.value] += 1
        if reason is LeftOut.UNSUPPORTED:
            self.unsupported.append(entry.source)

    def _read_one(self, entry: Entry, shelf: Shelf, depth: int) -> LeftOut | None:
        """Read a file or an archive; or give the reason why there is nothing in it to read."""
        if depth > MAX_NESTING:
            raise BadSource(f"{entry.source} lies more than {MAX_NESTING} archives deep. Unpack it first.")
        with reporting_damage(entry.source), entry.open() as stream:
            start = stream.read(_START)
        if module := containers.compression_of(start):
            return self._read_one(containers.decompressed(entry, module), shelf, depth + 1)
        if containers.is_tar(start):
            self._read_all(entry.source, containers.tar_entries(entry, self.job), None, depth + 1)
            return None
        if containers.is_zip(start):
            return self._read_zip(entry, shelf, depth)
        if start.startswith((b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
            return LeftOut.UNSUPPORTED
        if entry.size > _LARGE and self._is_other_binary(entry.source, start):
            return LeftOut.NOT_TEXT
        return self._read_file(entry, shelf)

    def _is_other_binary(self, source: str, start: bytes) -> bool:
        """Whether a large file is media with an unusual name or none, which need not be read to the end."""
        options = self.job.options
        if options.format or options.encoding or is_named_as_text(source) or containers.is_car(start):
            return False
        with suppress(UnicodeError):  # a cut through a character, which only text has
            return decode(start) is None
        return False

    def _read_zip(self, entry: Entry, shelf: Shelf, depth: int) -> LeftOut | None:
        if depth:  # a zip is read out of order, and each step back in a packed stream would start it again
            entry = containers.held_in_memory(entry.source, self.job.load(entry))
        with containers.zip_entries(entry) as members:
            if next(iter(members), None) == "burble.json":
                return LeftOut.MODEL
            if any(name in members for name in _DOCUMENT_ZIPS):
                return self._read_file(entry, shelf)
            if any(name in members for name in _OTHER_ZIPS):
                return LeftOut.UNSUPPORTED
            self._read_all(entry.source, list(members.values()), None, depth + 1)
        return None

    def _read_file(self, entry: Entry, shelf: Shelf) -> LeftOut | None:
        file = File(entry, self.job, shelf)
        if _is_blank(file.data):
            return LeftOut.EMPTY_FILE
        try:
            name = self.job.options.format or format_of(file)
            if name == "text" and file.suffix == ".js" and shelf.all_read and not self.job.options.format:
                return LeftOut.NOT_TEXT  # the scripts of a saved page; only X keeps writing in one
            records = _records(file, name)
        except NotText:
            if shelf.all_read and is_named_as_text(file.name):
                raise
            return LeftOut.NOT_TEXT
        self.reading.formats[name] += 1
        documents = [record for record in records if type(record) is Document]
        self.reading.documents += documents
        if len(documents) < len(records):
            self.reading.left_out.update(str(record) for record in records if type(record) is LeftOut)
        return None


def _is_blank(data: bytes) -> bool:
    """Whether there is only white space, in any Unicode encoding. Zeros alone are binary."""
    return not data.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n\0") and not data.startswith(bytes(4))


def _records(file: File, format: str) -> list[Document | LeftOut]:
    try:
        return list(reader_of(format).read(file))
    except (LookupError, TypeError, AttributeError) as error:
        # Readers index into parsed data freely, and a record of another shape ends up here.
        detail = f"a record has no {error}" if isinstance(error, KeyError) else "a value is of another type"
        raise file.error(f"is not laid out as the {format} format is: {detail}. Try --format.") from error


_REFUSALS = {
    LeftOut.EMPTY_FILE: "is empty.",
    LeftOut.NOT_TEXT: "is a binary file, not text. If it is text, give its --encoding.",
    LeftOut.MODEL: "is a saved model, not text. Load it as a model.",
    LeftOut.UNSUPPORTED: "is a kind of file that burble does not read. Save it as text, Word (.docx) or CSV.",
}


def _reasons(left_out: Counter[str]) -> str:
    counts = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.most_common())
    return f". Left out were {counts}" if counts else ": there is no writing in it"
