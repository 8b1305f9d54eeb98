"""Delimited text to a header and rows, however a spreadsheet or a person saved it."""

import csv
import io
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from burble.errors import BadSource

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = "\t,;|"  # the first wins a tie
_ONE_COLUMN = "\x1f"  # a separator that no text holds
_SAMPLE_ROWS = 50


class Rows(NamedTuple):
    rows: list[list[str]]
    separator: str
    titles: int  # how many rows stood above them


def parse_table(text: str, label: str, names: Collection[str], like: Rows | None = None) -> Rows:
    """The table's rows, its header first if it has one, all equally wide. Titles and empty rows are gone.

    `names` are lower-case column names that show which row is the header. `label` names the text in errors.
    A text that goes on from another is laid out `like` that one.
    """
    separator = like.separator if like else find_separator(text, names)
    rows = [row for row in _parse(text, separator, label) if row and (row[0].strip() or "".join(row).strip())]
    titles = 0 if like else _title_rows(rows[:_SAMPLE_ROWS], names)
    del rows[:titles]
    width = len((like.rows if like else rows or [[]])[0])
    uneven = [(number, row) for number, row in enumerate(rows, 1) if len(row) != width]
    for number, row in uneven:
        if "".join(row[width:]).strip():
            raise BadSource(
                f"{label} has {len(row)} cells in row {number:,} of a table that is {width} wide. Put quotes "
                f"around cells that hold {separator!r}, or use --format text if it is not a table."
            )
        if len(uneven) == 1 and number == len(rows) and len(row) < width and not text.endswith("\n"):
            raise BadSource(f"{label} is cut short in its last row, at line {text.count(chr(10)) + 1:,}.")
        row[:] = (row + [""] * width)[:width]
    return Rows(rows, separator, titles)


def row_reader(text: str, separator: str, strict: bool = False) -> "Reader":
    # The csv module's default refuses a cell of more than 128 KB.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def find_separator(text: str, names: Collection[str]) -> str:
    """The one that gives a known header, or else the most even rows.

    csv.Sniffer is misled by a title above the header, and by the commas of prose.
    """

    def fit(separator: str) -> tuple[bool, float, int]:
        reader = row_reader(text[: 2**16], separator)
        rows = list(islice(filter(any, reader), _SAMPLE_ROWS))
        start = _title_rows(rows, names)
        widths = Counter(map(len, rows[start:]))
        width = len(rows[start]) if rows else 0
        if separator == _ONE_COLUMN:
            return bool(rows) and _holds_name(rows[0], names), 0.6, 1
        if width < 2:
            return False, 0, 0
        if _holds_name(rows[start], names):
            return True, 1 + widths[width] / widths.total(), width
        # Lines of prose are not a table just because the last few have a comma each, or even all.
        is_table = start < widths[width] and not (separator == "," and _is_prose(text[: 2**16]))
        return False, is_table * widths[width] / widths.total(), width

    return max(_SEPARATORS + _ONE_COLUMN, key=fit)


def _is_prose(text: str) -> bool:
    """Whether the first line is a sentence, and a space follows every comma."""
    first = text.partition("\n")[0].rstrip()
    return first[:1].isupper() and first.endswith((".", "!")) and text.count(",") == text.count(", ")


def _parse(text: str, separator: str, label: str) -> list[list[str]]:
    reader = row_reader(text, separator, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        cut_short = "end of data" in str(error)
    if not cut_short and separator not in ("\t", _ONE_COLUMN):
        # A quotation mark inside a quoted cell was not doubled. Spreadsheets read past that too.
        return _parse_leniently(text, separator, label)
    if text.endswith("\n") or not cut_short:
        # Many TSV files have no quoting at all, and a cell may just begin with a quotation mark.
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, quoting=csv.QUOTE_NONE))
        if len({len(row) for row in rows if len(row) > 1}) <= 1:
            return rows
    cause = "is cut short inside a quoted cell" if cut_short else "has a stray quotation mark"
    raise BadSource(f"{label} {cause}, at line {reader.line_num:,}.")


def _parse_leniently(text: str, separator: str, label: str) -> list[list[str]]:
    """A quotation mark that is never closed takes in the rows below it, as far as the next one."""
    lines = io.StringIO(text).readlines()
    reader = row_reader(text, separator)
    rows: list[list[str]] = []
    start = 0
    for row in reader:
        rows.append(row)
        spanned = lines[start : reader.line_num]
        if any(separator in line for line in spanned[1:]) and not _is_well_quoted(spanned, separator):
            raise BadSource(
                f"{label} has a quotation mark in row {len(rows):,}, at line {start + 1:,}, that is not closed in its "
                'cell. Close it, and write any mark inside a quoted cell twice ("").'
            )
        start = reader.line_num
    return rows


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        list(row_reader("".join(lines), separator, strict=True))
    except csv.Error:
        return False
    return True


def _title_rows(rows: list[list[str]], names: Collection[str]) -> int:
    """How many rows stand above the table: they fill fewer cells than most do."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not rows or max(filled) < 2:
        return next((number for number, row in enumerate(rows[:3]) if _holds_name(row, names)), 0)
    usual = max(2, sorted(filled)[len(rows) // 2])
    for number, row in enumerate(rows):
        has_blank_corner = not row[0].strip()  # above a column of row numbers
        if filled[number] + has_blank_corner >= usual or (filled[number] > 1 and _holds_name(row, names)):
            return number
    return 0


def _holds_name(row: list[str], names: Collection[str]) -> bool:
    return any(cell.strip().casefold() in names for cell in row)
