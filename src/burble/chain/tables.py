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
from math import isinf
from statistics import median
from typing import Any

from burble.chain.errors import BadChain
from burble.chain.matrices import row_name

Rows = list[list[str]]

_SEPARATORS = ";\t| ,"  # a tie goes to the first, as in "0,5;0,5", which has two numbers either way
_DECIMAL = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+|\d+\.)(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: ?/ ?({_DECIMAL}))? ?(%?)", re.IGNORECASE)
_DECORATION = re.compile(r"|sep=.?|:?-{3,}:?")  # nothing; a hint for Excel; the rule in a Markdown table
_ZEROS = ("", "-", "–", "—")
_EDGE_HEADERS = (["from", "to"], ["source", "target"])
_TOTALS = ("total", "sum")
_SAMPLE = 2**16  # characters
_MAX_NOTES = 12  # rows above and below the numbers
_LABEL_WORDS = 4  # more than this in the usual cell of a column is prose


def number_in(cell: str) -> float | None:
    """The value of 0.25, 0,25, 1/4, ¼ or 25%."""
    try:
        return None if isinf(number := float(cell)) else number  # "Inf" is a state in many an epidemic
    except ValueError:
        found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).replace("⁄", "/").replace("−", "-").strip())
    if not found:
        return None
    above, below = (float(part.replace(",", ".")) for part in (found[1], found[2] or "1"))
    return above / (below * (100 if found[3] else 1)) if below else None


def is_matrix(text: str) -> bool:
    """Whether a text begins like a matrix, right or wrong, rather than like prose or a table of posts."""
    rows = _rows(text[:_SAMPLE])
    header, body = _table(rows)
    if not body or len(rows) > len(body) + _MAX_NOTES:
        return False
    if _are_edges(header, body[:-1] or body):  # the sample may end within a row
        return not {row[0] for row in body}.isdisjoint(row[1] for row in body[:-1] or body)
    cells = [cell for row in body for cell in row[number_in(row[0]) is None :] if cell not in _ZEROS]
    numbers = [number for number in map(number_in, cells) if number is not None]
    width = max(map(len, body)) - _has_labels(header, body)
    # Counts or percentages must be no taller than a square to pass; chances may be a few rows out.
    tallest = 2 * width + 1 if not any(number > 1 for number in numbers[len(numbers) // 2 :]) else width
    is_prose = any(median(len(cell.split()) for cell in column) > _LABEL_WORDS for column in zip(*body, strict=False))
    height = len(body) - _is_header(body[0], body[1:]) - (body[-1][0].casefold() in _TOTALS)
    return 2 * len(numbers) >= len(cells) and height <= tallest and not is_prose


def matrix_in(text: str) -> tuple[Any, list[str] | None]:
    """The arguments for `Chain`."""
    header, body = _table(_rows(text))
    if not body:
        raise BadChain("It holds no table of numbers. A matrix has a row of chances for each state.")
    if _are_edges(header, body):
        return _of_edges(body), None
    if _is_header(body[0], body[1:]):
        header, body = [cell for cell in body[0] if cell], body[1:]
    if header and header[-1].casefold() in _TOTALS:
        header, body = header[:-1], [row[:-1] or [""] for row in body]
    if len(body) > 1 and body[-1][0].casefold() in _TOTALS and body[-1][0] not in header:
        body = body[:-1]
    has_labels = _has_labels(header, body)
    labels = [row[0] for row in body] if has_labels else header if len(header) == len(body) else []
    table = [_values(row[has_labels:], number, labels) for number, row in enumerate(body)]
    if has_labels and all(len(row) == len(table) <= len(header) for row in table):
        columns = _columns(header[-len(table) :], labels)
        table = [[row[column] for column in columns] for row in table]
    return table, labels or None


def _rows(text: str) -> Rows:
    separator = max(_SEPARATORS, key=lambda each: sum(map(_count_numbers, islice(_cut(text[:_SAMPLE], each), 50))))
    return [row for row in _cut(text, separator) if not all(map(_DECORATION.fullmatch, row))]


def _cut(text: str, separator: str) -> Iterator[list[str]]:
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
            yield [cell.strip() for cell in row if cell or separator != " "]
    except csv.Error:  # a cell past the module's limit: this is not the separator
        return


def _count_numbers(cells: list[str]) -> int:
    return sum(number_in(cell) is not None for cell in cells)


def _table(rows: Rows) -> tuple[list[str], Rows]:
    """The words just above the numbers, and the rows of numbers, without titles, notes or empty margins."""
    found: list[int] = []
    words: set[str] = set()
    for place, row in enumerate(rows):
        filled = list(islice((cell for cell in row[number_in(row[0]) is None :] if cell not in _ZEROS), 50))
        # A row that the header names belongs to the table, however little of it is numbers.
        if 2 * _count_numbers(filled) >= len(filled) > 0 or (row[0] in words and len(row) > len(words)):
            found.append(place)
        elif not found:
            words = {cell for cell in row[1:] if cell}
    # "Table 1" is a title, though it looks like a label and a number.
    least = max(3, median(len(rows[place]) for place in found)) if found else 0
    found = [
        place
        for place, row in ((place, rows[place]) for place in found)
        if len(row) >= least or not row[0] or row[0] in words or number_in(row[0]) is not None
    ]
    if not found:
        return [], []
    body = rows[found[0] : found[-1] + 1]
    above = rows[found[0] - 1] if found[0] and sum(map(bool, rows[found[0] - 1])) >= min(2, len(body)) else []
    left = min(_margin(row) for row in body)
    right = max(len(row) - _margin(row[::-1]) for row in [*body, above] if row)
    if above and _margin(above) == 0 and len(body[0][:right]) == len(body):  # its first column is all zeros
        left = 0
    return [cell for cell in above if cell], [row[left:right] for row in body]


def _margin(row: list[str]) -> int:
    return next(place for place, cell in enumerate(row) if cell)


def _is_header(first: list[str], rest: Rows) -> bool:
    """Whether the first row of numbers names the states, as in a walk on 0, 1, 2."""
    names = [cell for cell in first if cell]
    if len(rest) < 2:
        return False
    if len(rest[0]) == len(rest):
        return len(names) == len(rest) and (_count_up(names) or _count_numbers(names) < len(names))
    has_corner = len(names) == len(rest) or number_in(first[0]) is None
    are_names = all((number_in(name) or 0) % 1 == 0 for name in names)
    is_square = len(rest[0]) == len(rest) + 1
    return is_square and has_corner and are_names and sorted(names[-len(rest) :]) == sorted(row[0] for row in rest)


def _has_labels(header: list[str], body: Rows) -> bool:
    column = [row[0] for row in body]
    words = [cell for cell in column if cell not in _ZEROS and number_in(cell) is None]
    is_wider = all(len(row) == len(body) + 1 for row in body)
    return 2 * len(words) > len(column) or (is_wider and (bool(words) or _count_up(column) or {*column} <= {*header}))


def _count_up(cells: list[str]) -> bool:
    """Whether these are whole numbers that rise, as the numbers of states do."""
    return all(re.fullmatch(r"-?\d{1,9}", cell) for cell in cells) and all(a < b for a, b in pairwise(map(int, cells)))


def _columns(header: list[str], labels: list[str]) -> list[int]:
    """The column of each row's state. Letter case counts only where it tells states apart."""
    key = str.casefold if len(set(map(str.casefold, labels))) == len(labels) else str
    places = {key(name): place for place, name in enumerate(header)}
    if places.keys().isdisjoint(map(key, labels)):  # a title, or headings such as "to sun"
        return list(range(len(labels)))
    for number, label in enumerate(labels):
        if key(label) not in places:
            raise BadChain(f"{row_name(number, labels)} has no column of that name. Spell rows and columns alike.")
    return [places[key(label)] for label in labels]


def _are_edges(header: list[str], body: Rows) -> bool:
    """Whether each row is one step: from, to, chance."""
    is_named = [cell.casefold() for cell in header[:2]] in _EDGE_HEADERS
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
