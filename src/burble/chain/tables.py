"""Find the matrix in a table, as people type or save one.

    Mood, day by day
             ; cheerful ; grumpy
    cheerful ; 0,75     ; 25%
    grumpy   ; 1/10     ; 0,9

`text.rows` cannot serve: it would cut at the decimal commas, and take a row of many blank cells for a title.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median
from typing import Any

from burble.chain.errors import BadChain
from burble.chain.matrices import row_name

Rows = list[list[str]]

_SEPARATORS = ";\t| ,"  # a tie goes to the first, as in "0,5;0,5", which has two numbers either way
_DECIMAL = r"[-+]?(?:\d+(?:[.,]\d+)?|[.,]\d+|\d+\.)(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: ?/ ?({_DECIMAL}))? ?(%?)", re.IGNORECASE)
_ZEROS = ("", "-", "–", "—")
_EDGE_HEADERS = (["from", "to"], ["source", "target"])
_TOTALS = ("total", "sum")
_SAMPLE = 2**16  # characters
_LABEL_WORDS = 4  # more than this in the usual cell of a column is prose


def number_in(cell: str) -> float | None:
    """The value of 0.25, 0,25, 1/4, ¼ or 25%."""
    try:
        return float(cell)
    except ValueError:
        found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).replace("⁄", "/").replace("−", "-").strip())
    if not found:
        return None
    above, below = (float(part.replace(",", ".")) for part in (found[1], found[2] or "1"))
    return above / (below * (100 if found[3] else 1)) if below else None


def is_numeric(text: str) -> bool:
    """Whether a text begins like a table of numbers, right or wrong, rather than like something to read."""
    try:
        rows = _rows(text[:_SAMPLE])
    except BadChain:
        return False
    body = rows[_body(rows)]
    cells = [cell for row in body for cell in row[len(row) > 1 :] if cell]
    is_prose = any(median(len(cell.split()) for cell in column) > _LABEL_WORDS for column in zip(*body, strict=False))
    return 3 * len(body) >= len(rows) and not is_prose and 2 * _count_numbers(cells) >= len(cells) > 0


def matrix_in(text: str) -> tuple[Any, list[str] | None]:
    """The arguments for `Chain`."""
    rows = _rows(text)
    span = _body(rows)
    body, above = rows[span], rows[span.start - 1] if span.start else []
    if not body:
        raise BadChain("It holds no table of numbers. A matrix has a row of chances for each state.")
    if _are_edges(above, body):
        return _of_edges(body), None
    header, body = _header(above, body)
    has_labels = _has_labels(header, body)
    if header and header[-1].casefold() in _TOTALS:
        header = header[:-1]
        body = [row[:-1] for row in body]
    if body[-1][0].casefold() in _TOTALS and body[-1][0] not in header:
        body = body[:-1]
    labels = [row[0] for row in body] if has_labels else header
    table = [_values(row[has_labels:], number, labels) for number, row in enumerate(body)]
    if header and has_labels and all(len(row) == len(table) for row in table):
        columns = _columns(header[-len(table) :], labels)
        table = [[row[column] for column in columns] for row in table]
    return table, labels or None


def _rows(text: str) -> Rows:
    """Without empty rows, and without empty columns at either side."""
    separator = max(_SEPARATORS, key=lambda each: sum(map(_count_numbers, islice(_cut(text[:_SAMPLE], each), 50))))
    rows = [row for row in _cut(text, separator) if any(row) and not re.fullmatch(r"sep=.?", row[0])]
    left = min((next(place for place, cell in enumerate(row) if cell) for row in rows), default=0)
    ends = [len(row) - next(place for place, cell in enumerate(reversed(row)) if cell) for row in rows]
    right = max(ends, default=0)
    return [row[left:right] for row in rows]


def _cut(text: str, separator: str) -> Iterator[list[str]]:
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
            yield [cell.strip() for cell in row if cell or separator != " "]
    except csv.Error:  # a cell past the module's limit: this is not the separator
        return


def _count_numbers(cells: list[str]) -> int:
    return sum(number_in(cell) is not None for cell in cells)


def _body(rows: Rows) -> slice:
    """From the first row of numbers to the last, which leaves out titles, a header of words and notes."""

    def is_numbers(row: list[str]) -> bool:
        filled = [cell for cell in row[number_in(row[0]) is None :] if cell not in _ZEROS][:50]
        return 2 * _count_numbers(filled) >= len(filled) > 0

    found = [place for place, row in enumerate(rows) if is_numbers(row)]
    usual = median(len(rows[place]) for place in found) if found else 0
    # "Table 1" is a title, though it looks like a label and a number.
    found = [place for place in found if len(rows[place]) >= usual or number_in(rows[place][0]) is not None]
    return slice(found[0], found[-1] + 1) if found else slice(0, 0)


def _header(above: list[str], body: Rows) -> tuple[list[str], Rows]:
    """The names over the columns, perhaps after a corner, and the rows under them. Names may be numbers."""
    first, rest = [cell for cell in body[0] if cell], body[1:]
    names_the_rows = len(rest) > 1 and sorted(first[-len(rest) :]) == sorted(row[0] for row in rest)
    has_corner = len(first) == len(rest) or number_in(first[0]) is None or _count_up(first[1:]) != _count_up(first)
    if names_the_rows and len(set(first[-len(rest) :])) == len(rest) and has_corner:
        return first, rest
    if len(first) == len(rest) == len(rest[-1] if rest else []) and (
        _count_up(first) or _count_numbers(first) < len(first)
    ):
        return first, rest
    names = [cell for cell in above if cell]
    return (names if len(names) >= max(2, len(body) - 1) else []), body


def _has_labels(header: list[str], body: Rows) -> bool:
    column = [row[0] for row in body]
    if 2 * sum(cell not in _ZEROS and number_in(cell) is None for cell in column) > len(column):
        return True
    is_wider = all(len(row) == len(body) + 1 for row in body) and not (header and header[-1].casefold() in _TOTALS)
    return (set(column) <= set(header) and len(set(column)) == len(body) < len(body[0])) or (
        is_wider and _count_up(column)
    )


def _count_up(cells: list[str]) -> bool:
    """Whether these are whole numbers that rise, as the numbers of states do."""
    return all(re.fullmatch(r"-?\d{1,9}", cell) for cell in cells) and all(a < b for a, b in pairwise(map(int, cells)))


def _columns(header: list[str], labels: list[str]) -> list[int]:
    """The column of each row's state. Letter case counts only where it tells states apart."""
    key = str.casefold if len(set(map(str.casefold, labels))) == len(labels) else str
    places = {key(name): place for place, name in enumerate(header)}
    for number, label in enumerate(labels):
        if key(label) not in places:
            raise BadChain(f"{row_name(number, labels)} has no column of that name. Spell rows and columns alike.")
    return [places[key(label)] for label in labels]


def _are_edges(above: list[str], body: Rows) -> bool:
    """Whether each row is one step: from, to, chance."""
    is_named = [cell.casefold() for cell in above[:2]] in _EDGE_HEADERS
    return all(len(row) == 3 for row in body) and (
        is_named or all(row[1] and number_in(row[1]) is None for row in body)
    )


def _of_edges(body: Rows) -> dict[tuple[str, str], float]:
    steps: dict[tuple[str, str], float] = {}
    for number, (before, after, chance) in enumerate(body):
        if (before, after) in steps:
            raise BadChain(f"{row_name(number)} repeats the step from {before!r} to {after!r}. Give each step once.")
        steps[before, after] = _values([chance], number, [])[0]
    return steps


def _values(cells: list[str], row: int, labels: list[str]) -> list[float]:
    values = [0.0 if cell in _ZEROS else number_in(cell) for cell in cells]
    if None in values:
        raise BadChain(
            f"{row_name(row, labels)} holds {cells[values.index(None)]!r:.40}, which is not a number. "
            "Write a chance as 0.25, 1/4 or 25%."
        )
    return values  # type: ignore[return-value]
