"""Walk one source, and gather what its files hold."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from burble.errors import BadSource, MissingExtra
from burble.limits import check_time
from burble.readers import containers
from burble.readers.files import Entry, File, Job, NotRead, NotText, Shelf, label_of, reporting_damage, slashed
from burble.readers.formats import format_of, is_binary, reader_of
from burble.readers.kinds import is_named_as_text, reason_to_skip
from burble.readers.reasons import LeftOut
from burble.readers.selecting import FILE_OPTIONS, Selection
from burble.text.compression import compression_of
from burble.text.decoding import decode
from burble.text.documents import Document

if TYPE_CHECKING:
    from burble.readers.sampling import Sample

MAX_NESTING = 4  # archives and compressions, one inside another

_LARGE = 2**20
_BATCH = 10_000  # records
_OTHER_ZIPS = ("[Content_Types].xml", "META-INF/manifest.xml")  # spreadsheets, slides, OpenDocument


@dataclass
class Reading:
    """What some sources hold."""

    documents: list[Document] = field(default_factory=list)
    formats: Counter[str] = field(default_factory=Counter)  # files read, by format
    left_out: Counter[str] = field(default_factory=Counter)  # files, records and parts of them, by reason
    warnings: list[str] = field(default_factory=list)


class SourceWalk:
    """The reading of one source. With a `sample`, its documents go there.

    `step` is told of more files done, of more files found, and of the share that is done of a huge one.
    """

    def __init__(self, selection: Selection, sample: "Sample | None", step: Callable[[int, int, float], None]) -> None:
        self.job = Job(selection.options)
        self.reading = Reading(warnings=self.job.warnings)
        self.selection = selection
        self.sample = sample
        self.step = step
        self.has_text = False
        self.not_read: dict[str, list[str]] = defaultdict(list)  # files, by why they were not

    def read(self, source: str) -> Reading:
        """Everything in a named source, or a `BadSource` that says why it gives no text."""
        label = label_of(source)
        if not source:
            raise BadSource("A source has an empty name. Give a file, a folder, or - for standard input.")
        with reporting_damage(label):
            is_folder = source != "-" and Path(source).is_dir()
        shelf = Shelf((lambda path: None) if source == "-" else containers.on_disk, all_read=is_folder)
        if is_folder:
            self._read_all(source, containers.folder_entries(source), shelf, depth=0)
        else:
            with ExitStack() as closing:
                if skipped := self._read_one(self._named_file(source, closing), shelf, depth=0):
                    raise BadSource(f"{label} {_REFUSALS[skipped]}")
        self.reading.left_out.update(self.job.cut)
        skips = [_skipped(sources, cause) for cause, sources in self.not_read.items()]
        if not self.has_text:
            left_out = listed_reasons(self.reading.left_out) or ": there is no writing in it"
            raise BadSource(" ".join([f"{label} has no text to learn from{left_out}.", *skips]))
        self.reading.warnings += skips
        self.selection.obeyed.update(FILE_OPTIONS, self.job.obeyed)
        return self.reading

    def _named_file(self, source: str, closing: ExitStack) -> Entry:
        with reporting_damage(label_of(source)):
            if source != "-" and (entry := containers.on_disk(source)):
                return entry
            pipe = containers.replayed(source, closing.enter_context(containers.open_pipe(source)))
        if self.sample and containers.can_stream(pipe):
            return pipe
        return containers.held_in_memory(source, Job(self.job.options).load(pipe))

    def _read_all(self, container: str, entries: list[Entry], shelf: Shelf | None, depth: int) -> None:
        from burble.readers.exports import extras_among

        shelf = shelf or Shelf({posixpath.normpath(slashed(it.source)): it for it in entries}.get, all_read=True)
        entries = containers.with_books_zipped(entries, self.job)
        extras = extras_among([slashed(entry.source) for entry in entries])
        wanted = []
        for entry in containers.in_reading_order(entries):
            reason = entry.skipped or reason_to_skip(slashed(entry.source[len(container) :]))
            if reason is not LeftOut.NOT_TEXT and slashed(entry.source) in extras:
                reason = LeftOut.EXPORT_EXTRA
            if reason:
                self._skip(entry, reason)
            else:
                wanted.append(entry)
        if not self.sample:
            self.job.check_size(container, sum(entry.size for entry in wanted if is_named_as_text(entry.source)))
        self.step(0, len(wanted), 0)
        for entry in wanted:
            check_time()
            try:
                if reason := self._read_one(entry, shelf, depth):
                    self._skip(entry, reason)
            except NotRead as error:
                self._skip(entry, LeftOut.UNSUPPORTED, f"it {error.cause}")
            except MissingExtra as error:
                self._skip(entry, LeftOut.UNSUPPORTED, str(error))
            self.step(1, 0, 0)

    def _skip(self, entry: Entry, reason: LeftOut, cause: str = "burble does not read that kind of file.") -> None:
        self.reading.left_out[reason] += 1
        if reason is LeftOut.UNSUPPORTED:
            self.not_read[cause].append(entry.source)

    def _read_one(self, entry: Entry, shelf: Shelf, depth: int) -> LeftOut | None:
        """Read a file or an archive; or give the reason why there is nothing in it to read."""
        if depth > MAX_NESTING:
            raise BadSource(f"{entry.source} lies more than {MAX_NESTING} archives deep. Unpack it first.")
        if self.sample:  # each file is let go of once it is sampled
            self.job.renew_allowance()
        file = File(entry, self.job, shelf)
        if compression := compression_of(file.start):
            return self._read_one(containers.decompressed(entry, compression), shelf, depth + 1)
        if containers.is_tar(file.start):
            self._read_all(entry.source, containers.tar_entries(entry, self.job), None, depth + 1)
            return None
        if containers.is_zip(file.start):
            return self._read_zip(entry, shelf, depth)
        if file.start.startswith((b"{\\rtf", b"\xd0\xcf\x11\xe0")):
            return LeftOut.UNSUPPORTED
        if entry.size > _LARGE and _is_other_binary(file):
            return LeftOut.NOT_TEXT
        return self._read_file(file)

    def _read_zip(self, entry: Entry, shelf: Shelf, depth: int) -> LeftOut | None:
        if depth:  # a zip is read out of order, and each step back in a packed stream would start it again
            entry = containers.held_in_memory(entry.source, self.job.load(entry))
        with containers.zip_entries(entry) as members:
            if next(iter(members), None) == "burble.json":
                return LeftOut.MODEL
            if containers.EPUB_INDEX in members or containers.is_word(entry.source, members):
                return self._read_file(File(entry, self.job, shelf))
            if any(name in members for name in _OTHER_ZIPS):
                return LeftOut.UNSUPPORTED
            self._read_all(entry.source, list(members.values()), None, depth + 1)
        return None

    def _read_file(self, file: File) -> LeftOut | None:
        try:
            file, later_parts = self._in_parts(file)
            if _is_blank(file.start) and _is_blank(file.data):
                return LeftOut.EMPTY_FILE
            format = self.job.options.format or file.view(format_of)
            if file.shelf.all_read and (reason := _reason_not_to_learn(file, format)):
                return reason
            for part, share in chain([(file, 1.0)], later_parts):
                for records in _records(part, format):
                    self._take(records, share)
                    if part.share_read:
                        self.step(0, 0, part.share_read)
        except NotText:
            if file.shelf.all_read and is_named_as_text(file.name):
                raise
            return LeftOut.NOT_TEXT
        self.reading.formats[format] += 1
        return None

    def _in_parts(self, file: File) -> tuple[File, Iterable[tuple[File, float]]]:
        """The file's first part and its later ones. Only a large file that is being sampled has any."""
        if self.sample is None:
            return file, ()
        from burble.readers.streaming import in_parts

        # A name is known to be misspelt only if every record was looked at.
        thins = not self.selection.names_authors
        return in_parts(file, self.sample, thins, lambda: self.step(0, 0, file.entry.share_read()))

    def _take(self, records: list[Document | LeftOut], share: float) -> None:
        documents = [record for record in records if type(record) is Document]
        if len(documents) < len(records):
            self.reading.left_out.update(record for record in records if type(record) is LeftOut)
        self.has_text = self.has_text or bool(documents)
        documents = self.selection.kept(documents, self.reading.left_out)
        if self.sample:
            self.sample.add(documents, share)
        else:
            self.reading.documents += documents


def _reason_not_to_learn(file: File, format: str) -> LeftOut | None:
    """Why a file that was only found, and not named, is passed over now that its content is known."""
    from burble.readers.credentials import holds_credentials

    if file.suffix == ".js" and format != "x" and not file.options.format:
        return LeftOut.NOT_TEXT  # the scripts of a saved page; only X keeps writing in one
    return LeftOut.SETTINGS if holds_credentials(file, format) else None


def _is_other_binary(file: File) -> bool:
    """Whether a large file is media with an unusual name or none, which need not be read to the end."""
    if file.options.format or file.options.encoding or is_named_as_text(file.source) or is_binary(file):
        return False
    with suppress(UnicodeError):  # a cut through a character, which only text has
        return decode(file.start) is None
    return False


def _is_blank(data: bytes) -> bool:
    """Whether there is only white space, in any Unicode encoding. Zeros alone are binary."""
    return not data.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n\0") and not data.startswith(bytes(4))


def _records(file: File, format: str) -> Iterator[list[Document | LeftOut]]:
    """The file's records, some thousands at a time."""
    try:
        records = reader_of(format).read(file)
        while batch := list(islice(records, _BATCH)):
            yield batch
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


def _skipped(sources: list[str], cause: str) -> str:
    others = f" and {len(sources) - 1:,} more like it" if sources[1:] else ""
    return f"Skipped {sources[0]}{others}: {cause}"


def listed_reasons(left_out: Counter[str]) -> str:
    """What was left out, as the end of a sentence."""
    counts = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.most_common() if count)
    return f". Left out were {counts}" if counts else ""
