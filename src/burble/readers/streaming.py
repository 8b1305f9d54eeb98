"""Read a file of any size as a row of small ones, each holding only records that may get into a sample."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import compress, pairwise

import numpy as np

from burble.limits import check_time
from burble.readers.containers import held_in_memory
from burble.readers.files import File, reporting_damage
from burble.readers.formats import format_of, is_binary, looks_like_json, looks_like_mail, looks_like_table, reader_of
from burble.readers.sampling import Sample
from burble.readers.tables import header_names
from burble.text.decoding import decode
from burble.text.rows import find_separator, row_reader

BLOCK = 2**21  # characters
_LONGEST_RECORD = 2**27
_STREAMED = ("text", "json", "csv", "reddit", "mail", "irc", "lyrics", "script")
_TEXT_GAPS = ("\n\n", ".\n", "\n", ". ", " ")  # where to cut text, the best first
_LONGEST_PIECE = 4000  # characters of text, on average

# Takes text apart: its whole records, what stands between two of them, and the unfinished rest.
_Cut = Callable[[str], tuple[list[str], str, str]]


def in_parts(
    file: File, sample: Sample, thins: bool, on_block: Callable[[], None]
) -> tuple[File, Iterable[tuple[File, float]]]:
    """The first part, whole, and the later ones, each with the share of records that it was thinned to.

    A file that is small, or of a format that has to be read whole, is its own first part.
    """
    if is_binary(file):
        return file, ()
    codec = _carrier(file)
    with reporting_damage(file.label), file.entry.open() as stream:
        block = io.TextIOWrapper(stream, codec).read(BLOCK)
    if len(block) < BLOCK or (cut := _cut_for(block, file, codec)) is None:
        return file, ()
    blocks = _blocks(file, codec, cut, on_block)
    records, gap = next(block for block in blocks if block[0])
    first = _part(gap.join([*records, ""]), file, codec)
    if (file.options.format or first.view(format_of)) not in _STREAMED:
        return file, ()
    return first, ((_part(text, first, codec, is_later=True), share) for text, share in _thinned(blocks, sample, thins))


def _blocks(file: File, codec: str, cut: _Cut, on_block: Callable[[], None]) -> Iterator[tuple[list[str], str]]:
    """The file's records, a block at a time, with the gap that stood between them."""
    rest = ""
    with reporting_damage(file.label), file.entry.open() as stream:
        text = io.TextIOWrapper(stream, codec)
        while block := text.read(max(BLOCK, len(rest))):
            check_time()
            on_block()
            records, gap, rest = cut(rest + block)
            if len(rest) > _LONGEST_RECORD:
                raise file.error(f"has a record of over {_LONGEST_RECORD >> 20} MB, or a quote that is never closed.")
            yield records, gap
    yield [rest] if rest else [], "\n"


def _thinned(blocks: Iterable[tuple[list[str], str]], sample: Sample, thins: bool) -> Iterator[tuple[str, float]]:
    """Each record is kept with the chance that it has of getting into the sample, until a block of them is full."""
    rng = np.random.default_rng(sample.random.getrandbits(64))
    held: list[str] = []
    size, share = 0, sample.limit if thins else 1.0
    for records, gap in blocks:
        kept = list(compress(records, (rng.random(len(records)) < share).tolist()))
        sample.dropped += len(records) - len(kept)
        held.append(gap.join([*kept, ""]))
        size += len(held[-1])
        if size >= BLOCK:
            yield "".join(held), share
            held, size, share = [], 0, sample.limit if thins else 1.0
    if (text := "".join(held)).strip():
        yield text, share


def _part(text: str, like: File, codec: str, is_later: bool = False) -> File:
    like.job.renew_allowance()
    part = File(held_in_memory(like.source, text.encode(codec)), like.job, like.shelf)
    if is_later:
        part.first, part.label = like, f"A sampled part of {like.label}"
    return part


def _cut_for(block: str, file: File, codec: str) -> _Cut | None:
    """How to tell this file's records apart, or None if they do not follow one another line by line."""
    start = _part(block[: block.rfind("\n", 0, 2**16) + 1 or None], file, codec)
    format = file.options.format
    if format == "mail" or (not format and looks_like_mail(start) and reader_of("mail").recognises(start)):
        return _between_mails if block.startswith("From ") else None
    if format == "json" or (format in (None, "reddit") and looks_like_json(start)):
        is_json_lines = re.match(r"[^{\[\n]{0,3}\s*[{\[].*[}\]] *\n\s*[{\[]", block)
        return partial(_at, "\n") if is_json_lines else None
    if format == "csv" or (format in (None, "reddit") and looks_like_table(start)):
        return partial(_between_rows, find_separator(start.text, header_names(start)))
    return _between_paragraphs


def _carrier(file: File) -> str:
    """A codec that shows where lines end, and gives the bytes back as they were. Latin-1 does for all but UTF-16."""
    encoding = file.options.encoding
    with suppress(UnicodeError):
        if encoding is None and 0 in file.start and (decoded := decode(file.start)):
            encoding = decoded.encoding
    return encoding if encoding and 0 in "\n".encode(encoding) else "latin-1"


def _at(gap: str, text: str) -> tuple[list[str], str, str]:
    *records, rest = text.split(gap)
    return records, gap, rest


def _between_paragraphs(text: str) -> tuple[list[str], str, str]:
    start = text[: 2**17]
    gap = next((gap for gap in _TEXT_GAPS if start.count(gap) * _LONGEST_PIECE >= len(start)), None)
    return _at(gap, text) if gap else ([text], "", "")


def _between_mails(text: str) -> tuple[list[str], str, str]:
    from burble.readers.mail import SEPARATOR

    *records, rest = re.split(SEPARATOR, text)
    return records, "\n", rest


def _between_rows(separator: str, text: str) -> tuple[list[str], str, str]:
    """A quoted cell can hold line ends, and only a parser can tell which those are."""
    lines, gap, rest = _at("\n", text)
    if '"' not in text:
        return lines, gap, rest
    reader = row_reader(text.removesuffix(rest), separator)
    starts = [0, *(reader.line_num for _ in reader)][:-1] or [0]  # the last row may go on in the next block
    rows = [gap.join(lines[start:end]) for start, end in pairwise(starts)]
    return rows, gap, gap.join([*lines[starts[-1] :], rest])
