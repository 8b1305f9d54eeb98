"""Cut a table of numbers into cells, and read them as people write chances.

`text.rows` cannot serve: it would cut at decimal commas, and take a row of many blank cells for a title.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from math import isinf

from burble.chain.errors import BadChain

Rows = list[list[str]]

SAMPLE = 2**16  # characters that show what kind of table it is
ZEROS = ("", "-", "–", "—")

_SEPARATORS = ";\t| ,"  # a tie goes to the first, as in "0,5;0,5", which has two numbers either way
_DECIMAL = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+|\d+\.)(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?: ?/ ?({_DECIMAL}))? ?(%?)", re.IGNORECASE)
_DECORATION = re.compile(r"|sep=.?|:?-{3,}:?")  # nothing; a hint for Excel; the rule in a Markdown table


def rows_in(text: str) -> Rows:
    """Cut at the separator that brings out the most numbers. Empty rows are dropped."""

    def score(separator: str) -> int:
        rows = islice(_cut(text[:SAMPLE], separator), 50)
        # A cell that ends in a separator was cut at the space after the real one.
        return sum(max(0, count_numbers(row) - sum(cell.endswith((",", ";")) for cell in row)) for row in rows)

    return [row for row in _cut(text, max(_SEPARATORS, key=score)) if not all(map(_DECORATION.fullmatch, row))]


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


def count_numbers(cells: Iterable[str]) -> int:
    return sum(number_in(cell) is not None for cell in cells)


def are_mostly_numbers(cells: Iterable[str]) -> bool:
    filled = list(islice((cell for cell in cells if cell not in ZEROS), 100))
    return 2 * count_numbers(filled) >= len(filled) > 0


def is_word(cell: str) -> bool:
    return cell not in ZEROS and number_in(cell) is None


def _cut(text: str, separator: str) -> Iterator[list[str]]:
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
            yield [cell.strip() for cell in row if cell or separator != " "]
    except csv.Error:  # a cell longer than any sample
        raise BadChain("It has a cell of over 128 KB. Look for a quotation mark that is never closed.") from None
