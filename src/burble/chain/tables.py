"""Find the matrix in a table, among titles, totals and notes. There are three layouts:

named                          steps                   bare
        ; sun  ; rain          from, to,   chance      0.75  0.25
    sun ; 0,75 ; 25%           sun,  rain, 1/4         0.1   0.9
    rain; 1/10 ; 0,9           ...                     (perhaps with names above, or at the left)
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

from burble.chain.cells import SAMPLE, ZEROS, Rows, are_mostly_numbers, count_numbers, is_word, number_in, rows_in
from burble.chain.errors import BadChain, row_name

_MAX_NOTES = 12  # rows above the table, or columns before its labels
_LABEL_WORDS = 4  # more than this in the usual cell of a column is prose
_TOTALS = ("total", "totals", "sum")
_STEP_HEADINGS = (("from", "to"), ("source", "target"))


def matrix_in(text: str) -> tuple[Any, list[str] | None]:
    """The arguments for `Chain`."""
    if (layout := _layout(rows_in(text))) is None:
        raise BadChain("It holds no table of numbers. A matrix has a row of chances for each state.")
    return layout.read()


def is_matrix(text: str) -> bool:
    """Whether a text begins like a matrix, right or wrong, rather than like prose or a table of posts."""
    rows = rows_in(text[:SAMPLE])
    layout = _layout(rows)
    return layout is not None and len(rows) <= len(layout.body) + _MAX_NOTES and layout.is_likely()


def _layout(rows: Rows) -> "_Named | _Steps | _Bare | None":
    return _Steps.find(rows) or _Named.find(rows) or _Bare.find(rows)


@dataclass
class _Named:
    """The header names the rows. Columns are found by name, so their order is free and any others are ignored."""

    header: list[str]
    body: Rows
    labels: int  # the column that holds them

    @classmethod
    def find(cls, rows: Rows) -> "_Named | None":
        for top, header in enumerate(rows[: min(_MAX_NOTES, len(rows) - 1)]):
            if len(rows[top + 1]) == len(header) + 1 and header[0] != "":  # R writes no corner
                header = ["", *header]
            if any((number_in(cell) or 0) % 1 for cell in header):
                break
            for column, corner in enumerate(header[:_MAX_NOTES]):
                names = {_key(name) for name in header[:column] + header[column + 1 :] if name}
                found = [row for row in rows[top + 1 : top + 51] if _key(_cell(row, column)) in names]
                labels = {row[column] for row in found}
                is_named = len(labels) > 1 or (len(names) <= 2 and any(map(is_word, labels)))
                entries = [cell for row in found for cell in row[:column] + row[column + 1 :] if cell not in ZEROS]
                if (
                    is_named
                    and number_in(corner) is None
                    and 4 * count_numbers(entries[:100]) >= len(entries[:100]) > 0
                ):
                    return cls(header, rows[top + 1 :], column)
        return None

    def is_likely(self) -> bool:
        return len(self.body) <= len(self.header) + _MAX_NOTES

    def read(self) -> tuple[list[list[float]], list[str]]:
        names = {place: name for place, name in enumerate(self.header) if name and place != self.labels}
        # Letter case counts only where it tells states apart.
        key: Callable[[str], object] = _key if len(set(map(_key, names.values()))) == len(set(names.values())) else str
        places = {key(name): place for place, name in reversed(names.items())}
        body = [row for row in self.body if key(_cell(row, self.labels)) in places or are_mostly_numbers(row)]
        if _cell(body[-1], self.labels).casefold() in _TOTALS:
            body.pop()
        labels = [_cell(row, self.labels) for row in body]
        for number, (label, row) in enumerate(zip(labels, body, strict=True)):
            if key(label) not in places:
                raise BadChain(f"{row_name(number, labels)} has no column of that name. Spell rows and columns alike.")
            if any(map(number_in, row[len(self.header) :])):
                raise BadChain(f"{row_name(number, labels)} is wider than the header, so the matrix is not square.")
        columns = [places[key(label)] for label in labels]
        for place in sorted(names.keys() - columns):
            has_chances = any(0 < (number_in(_cell(row, place)) or 0) < 1 for row in body)
            if has_chances and names[place].casefold() not in _TOTALS:
                raise BadChain(f"The matrix is not square: the column {names[place]!r} has no row. Add one for it.")
        return [_values(row, number, labels) for number, row in enumerate(_columns(body, columns))], labels


@dataclass
class _Steps:
    """Each row is one step."""

    body: Rows  # from, to, chance
    others: Rows  # the other columns

    @classmethod
    def find(cls, rows: Rows) -> "_Steps | None":
        for top, header in enumerate(rows[:_MAX_NOTES]):
            names, body = [cell.casefold() for cell in header], rows[top + 1 :]
            for pair in (pair for pair in _STEP_HEADINGS if {*pair} <= {*names}):
                if names[0] not in pair and {*pair} <= {row[0].casefold() for row in body}:
                    return None  # they are states
                ends = [names.index(name) for name in pair]
                others = [place for place, name in enumerate(names) if name and place not in ends]
                numeric = [place for place in others if are_mostly_numbers(_cell(row, place) for row in body)]
                if numeric:  # a column of row numbers stands before the chances, and one of counts may stand after
                    chances = max(numeric, key=lambda place: (all(map(_is_chance, _columns(body, [place]))), place))
                    return cls(_columns(body, [*ends, chances]), _columns(body, others))
        body = [row for row in rows if len(row) == 3 and is_word(row[1])]
        body = body[bool(body) and is_word(body[0][2]) :]
        if 2 * len(body) > len(rows) and are_mostly_numbers(row[2] for row in body):
            return cls(body, [])
        # Numbered states. No row of a matrix but 0, 0, 1 has two whole numbers and then a chance above 0.
        body = [row for row in rows if count_numbers(row) > 1]
        are_steps = all(
            len(row) == 3 and row[0].isdigit() and row[1].isdigit() and number_in(row[2]) and _is_chance(row)
            for row in body
        )
        return cls(body, []) if are_steps and len(body) > 2 and len({row[1] for row in body}) > 1 else None

    def is_likely(self) -> bool:
        """Without headings, it could be posts and their scores, unless its rows lead on or share out a chance of 1."""
        before, after, cells = zip(*self.body, strict=True)
        chances = [number_in(cell) or 0 for cell in cells]
        shares = [chance for state, chance in zip(before, chances, strict=True) if state == before[0]]
        is_linked = not set(before).isdisjoint(after) or (max(shares) < 1 and abs(sum(shares) - 1) < 0.01)
        return median(chances) <= 1 and (not _has_prose(self.others) if self.others else is_linked)

    def read(self) -> tuple[dict[tuple[str, str], float], None]:
        steps: dict[tuple[str, str], float] = {}
        for number, (before, after, chance) in enumerate(self.body):
            if (before, after) in steps:
                raise BadChain(f"{row_name(number)} repeats the step from {before!r} to {after!r}. Give it once.")
            if before and after:  # and not a total or a note
                steps[before, after] = _values([chance], number, [])[0]
        return steps, None


@dataclass
class _Bare:
    """A block of numbers, whose columns are in the order of its rows."""

    body: Rows
    labels: list[str]

    @classmethod
    def find(cls, rows: Rows) -> "_Bare | None":
        found = [place for place, row in enumerate(rows) if are_mostly_numbers(row)]
        if found and len(title := rows[found[0]]) == 2 and is_word(title[0]):  # such as "Table 1"
            del found[0]
        if not found or (len(found) == 1 and len(rows) > 2):  # a lone number among lines of text
            return None
        header = [cell for cell in rows[found[0] - 1] if cell] if found[0] else []
        header = [name for cell in header if (name := cell.removeprefix("# ")) != "#"]  # as numpy.savetxt writes it
        body = rows[found[0] : found[-1] + 1]
        left, right = min(map(_margin, body)), max(len(row) - _margin(row[::-1]) for row in body)
        if any(len(row) != len(body) for row in body):  # or else a blank column is a state that is never entered
            body = [row[left:right] for row in body]
        if len(body) == len(body[0]) + 1 > 2 and (_count_up(body[0]) or any(map(is_word, body[0]))):
            return cls(body[1:], body[0])
        column = [_cell(row, 0) for row in body]
        is_wider = all(len(row) == len(body) + 1 for row in body)
        if 2 * sum(map(is_word, column)) > len(body) or (is_wider and (any(map(is_word, column)) or _count_up(column))):
            return cls([row[1:] or [""] for row in body], column)
        return cls(body, header if len(header) == len(body) else [])

    def is_likely(self) -> bool:
        """Chances may be a few rows out. Counts or percentages must be no taller than a square."""
        cells = [cell for row in self.body for cell in row]
        width, are_chances = max(map(len, self.body)), all((number_in(cell) or 0) < 2 for cell in cells)
        is_sequence = len(self.body) == 1 < width and all(map(str.isdigit, cells))  # such as the throws of a die
        fits = len(self.body) <= (2 * width + 1 if are_chances else width) and not is_sequence
        return (
            fits
            and are_mostly_numbers(cells)
            and not _has_prose(self.body)
            and not _has_prose([[label] for label in self.labels])
        )

    def read(self) -> tuple[list[list[float]], list[str] | None]:
        return [_values(row, number, self.labels) for number, row in enumerate(self.body)], self.labels or None


def _cell(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _columns(rows: Rows, places: list[int]) -> Rows:
    return [[_cell(row, place) for place in places] for row in rows]


def _is_chance(row: list[str]) -> bool:
    """Of its last cell."""
    return (number_in(row[-1]) or 0) <= 1


def _has_prose(rows: Rows) -> bool:
    return any(median(len(cell.split()) for cell in column) > _LABEL_WORDS for column in zip(*rows, strict=False))


def _key(name: str) -> str | float:
    """The state 1 is the state 1.0, and Sun is sun, as are the headings "to sun" and "from sun"."""
    number = number_in(name)
    return (
        number if number is not None and number == number else name.casefold().removeprefix("to ").removeprefix("from ")
    )


def _margin(row: list[str]) -> int:
    return next(place for place, cell in enumerate(row) if cell)


def _count_up(cells: list[str]) -> bool:
    """Whether these are whole numbers that rise, as the numbers of states do."""
    return all(re.fullmatch(r"-?\d{1,9}", cell) for cell in cells) and all(a < b for a, b in pairwise(map(int, cells)))


def _values(cells: list[str], row: int, labels: list[str]) -> list[float]:
    values: list[Any] = [0.0 if cell in ZEROS else number_in(cell) for cell in cells]
    if None in values:
        raise BadChain(
            f"{row_name(row, labels)} holds {cells[values.index(None)]!r:.40}, which is not a number. "
            "Write a chance as 0.25, 1/4 or 25%."
        )
    return values
