"""Tables of any layout, from CSV or JSON: find the column of text, and make a post of each cell."""

import re
from collections.abc import Callable
from itertools import islice, repeat
from typing import Any, NamedTuple
from unicodedata import normalize

from burble.errors import BadOption, near_spellings
from burble.readers.files import File
from burble.readers.posts import post, unescape
from burble.readers.reasons import LeftOut, Records
from burble.text.documents import Document
from burble.text.rows import parse_rows
from burble.text.scripts import has_unspaced

_TEXT = "text content contents tweet tweets tweet_text message body post comment review quote lyrics sentence line"
TEXT_NAMES = ("full_text", *_TEXT.split())
_AUTHOR = "screen_name username user_name author_name author user handle sender from speaker who nick"
_AUTHOR_NAMES = (
    *_AUTHOR.split(),
    *(f"{who}.{name}" for who in ("user", "author", "account") for name in ("screen_name", "username", "name")),
)
_MAYBE_AUTHOR_NAMES = ("character", "artist", "name")  # or the text itself, in a list of names
_REPOST_NAMES = ("retweeted_status_id", "retweeted_status.id", "is_retweet", "isretweet", "reblog.id")
_HEADER_NAMES = {*TEXT_NAMES, *_AUTHOR_NAMES, *_MAYBE_AUTHOR_NAMES, "id", "title", "word", "words", "names"}
_HEADER_NAMES |= {"date", "timestamp", "created_at"}
_PROTECTED_NAMES = ("protected", "user.protected", "author.protected")
_NOTHING = ("", "false", "falsch", "faux", "falso", "f", "no", "0", "0.0", "na", "nan", "null", "none", "n/a", "-")
_COLUMNS_LISTED = 30
_SAMPLE = 200


class Table(NamedTuple):
    names: list[str]
    cells: Callable[[int], list[Any]]  # a column by its position; JSON has more than strings

    def find(self, *wanted: str) -> int | None:
        """The position of the first of these columns that is there."""
        positions = {comparable(name): number for number, name in reversed(list(enumerate(self.names)))}
        return next((positions[name] for name in map(comparable, wanted) if name in positions), None)

    def has(self, *wanted: str) -> bool:
        return all(self.find(name) is not None for name in wanted)

    def column(self, name: str) -> list[Any]:
        if (position := self.find(name)) is None:
            raise KeyError(name)
        return self.cells(position)


def comparable(name: str) -> str:
    return "_".join(normalize("NFC", name).casefold().split())


def is_json(file: File) -> bool:
    """For a format that comes as JSON or as CSV."""
    return "json" in file.suffix or (file.suffix not in (".csv", ".tsv") and file.head.startswith(("{", "[")))


def parse_csv(file: File) -> Table:
    """The table in delimited text. Without a header, its columns are named 1, 2, 3 and so on."""
    column = (file.options.column or "").strip().casefold()
    known = _HEADER_NAMES | {column} if column and not column.isdigit() else _HEADER_NAMES
    rows = parse_rows(file.text, file.label, known)
    first = [cell.strip() for cell in rows[0]] if rows else []
    if not known.isdisjoint(map(str.casefold, first)) or _looks_like_header(first, rows[1:_SAMPLE]):
        del rows[0]
    else:
        first = [""] * len(first)
    names = [name or str(number) for number, name in enumerate(first, 1)]
    return Table(names, lambda position: [row[position] for row in rows])


def _looks_like_header(first: list[str], below: list[list[str]]) -> bool:
    if len(first) == 1:  # a lone word above sentences
        return first[0].isalpha() and first[0].isascii() and _mean_words([row[0] for row in below]) >= 3
    recurs = any(cell and cell == other.strip() for row in below for cell, other in zip(first, row, strict=True))
    return bool(first) and not any(map(_is_data, first)) and (not recurs or first in below)


def _is_data(cell: str) -> bool:
    """A number or a sentence is no column name, but a form's question is."""
    words = len(cell.split())
    if words > 2 and (cell[0].islower() or cell.endswith((".", "!"))):
        return True
    return cell[:1].isdigit() or (words > 4 and not cell.endswith("?"))


def read_table(table: Table, file: File) -> Records:
    if not table.names:
        return
    position = _text_column(table, file)

    def optional(*names: str) -> Any:
        found = table.find(*names)
        return repeat(None) if found in (None, position) else table.cells(found)

    texts = table.cells(position)
    if not file.options.column and position == table.find("full_text"):  # short posts may have only "text"
        texts = [whole or short for whole, short in zip(texts, optional("text"), strict=False)]
    authors = optional(*_AUTHOR_NAMES, *_MAYBE_AUTHOR_NAMES)
    flags = optional(*_REPOST_NAMES), optional("visibility"), optional(*_PROTECTED_NAMES)
    for text, author, repost, visibility, protected in zip(texts, authors, *flags, strict=False):
        if not isinstance(text, str):
            yield LeftOut.NO_WORDS
        elif repost and _is_set(repost):
            yield LeftOut.REPOST
        elif (visibility or protected) and _is_withheld(visibility, protected, file):
            yield LeftOut.PRIVATE
        else:
            yield cell_post(text, (str(author).strip() or None) if author else None, file)


def cell_post(cell: str, author: str | None, file: File) -> Document | LeftOut:
    if cell.startswith("RT @"):
        return LeftOut.REPOST
    return LeftOut.NOTICE if cell in ("[deleted]", "[removed]") else post(cell, author, file, _plain)


def _is_set(flag: object) -> bool:
    return bool(flag) and str(flag).strip().lower() not in _NOTHING


def _is_withheld(visibility: object, protected: object, file: File) -> bool:
    is_private = str(visibility).strip().lower().startswith(("private", "direct", "followers", "specified"))
    return (is_private or _is_set(protected)) and not file.options.include_private


def _plain(cell: str, file: File) -> str:
    if "<" in cell and re.search(r"</(?:p|a|div|span|b|i|em|strong)>|<br ?/?>", cell):
        from burble.readers.markup import fragment_text

        return fragment_text(cell)
    return unescape(cell)


def _text_column(table: Table, file: File) -> int:
    if wanted := file.options.column:
        found = table.find(wanted)
        if found is None and wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(table.names):
            return int(wanted) - 1
        if found is None:
            hint = near_spellings(wanted, table.names)
            raise BadOption(f"{file.label} has no column {wanted!r}.{hint} Its columns are {_listed(table)}.")
        return found
    named = [position for position, name in enumerate(table.names) if comparable(name) in TEXT_NAMES]
    if (whole := table.find("full_text")) is not None:
        return whole
    if len(named) == 1 or len(table.names) == 1:
        return named[0] if named else 0
    positions = named or [at for at, name in enumerate(table.names) if comparable(name) not in _AUTHOR_NAMES]
    # Among several, the only one that holds sentences; or else the only one that holds words at all.
    lengths = {position: _mean_words(table.cells(position)) for position in positions[:_SAMPLE]}
    for least in (3, 0.5):
        if len(wordy := [position for position in lengths if lengths[position] >= least]) == 1:
            return wordy[0]
    raise file.error(f"has no one column that is plainly the text. Choose with --column: {_listed(table)}.")


def _mean_words(cells: list[Any]) -> float:
    sample = list(islice((cell for cell in cells if cell and isinstance(cell, str)), _SAMPLE))
    # A date such as "Mon Mar 04 07:10" is not writing.
    texts = [cell for cell in sample if not re.search(r"\d:\d\d|://", cell) or len(cell) > 40]
    words = sum(word[0].isalpha() or not word.isascii() for text in texts for word in text.split()[:50])
    unspaced = sum(len(text) // 3 for text in texts if has_unspaced(text))
    return (words + unspaced) / max(len(sample), 1)


def _listed(table: Table) -> str:
    more = len(table.names) - _COLUMNS_LISTED
    shown = ", ".join(" ".join(name.split())[:60] for name in table.names[:_COLUMNS_LISTED])
    return shown + (f" and {more:,} more" if more > 0 else "")
