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
from burble.text.rows import parse_rows
from burble.text.scripts import has_unspaced

_TEXT = "text content contents tweet tweets tweet_text message body post comment review quote lyrics sentence line"
_TEXT_NAMES = ("full_text", *_TEXT.split())
_AUTHOR = "screen_name username user_name author_name author user handle sender from speaker who nick"
_AUTHOR_NAMES = (
    *_AUTHOR.split(),
    *(
        f"{who}.{name}"
        for who in ("user", "author", "account")
        for name in ("screen_name", "username", "name")
    ),
)
_MAYBE_AUTHOR_NAMES = ("character", "artist", "name")  # or the text itself, in a list of names
_REPOST_NAMES = ("retweeted_status_id", "retweeted_status.id", "is_retweet", "isretweet", "reblog.id")
_HEADER_NAMES = {*_TEXT_NAMES, *_AUTHOR_NAMES, *_MAYBE_AUTHOR_NAMES, "id", "title", "word", "words", "names"}
_NOTHING = ("false", "f", "no", "0", "na", "nan", "null", "none", "n/a", "-")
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
    if not known.isdisjoint(map(str.casefold, first)) or (len(first) > 1 and not any(map(_is_data, first))):
        del rows[0]
    else:
        first = [""] * len(first)
    names = [name or str(number) for number, name in enumerate(first, 1)]
    return Table(names, lambda position: [row[position] for row in rows])


def _is_data(cell: str) -> bool:
    """A number or a sentence is no column name, but a form's question is."""
    return cell[:1].isdigit() or (len(cell.split()) > 4 and not cell.endswith("?"))


def read_table(table: Table, file: File) -> Records:
    if not table.names:
        return
    position = _text_column(table, file)

    def optional(*names: str) -> Any:
        found = table.find(*names)
        return repeat(None) if found in (None, position) else table.cells(found)

    columns = optional(*_AUTHOR_NAMES, *_MAYBE_AUTHOR_NAMES), optional(*_REPOST_NAMES), optional("visibility")
    for text, author, repost, visibility in zip(table.cells(position), *columns, strict=False):
        if not isinstance(text, str):
            yield LeftOut.NO_WORDS
        elif text.startswith("RT @") or (repost and str(repost).lower() not in _NOTHING):
            yield LeftOut.REPOST
        elif visibility and _is_private(visibility) and not file.options.include_private:
            yield LeftOut.PRIVATE
        else:
            yield post(_plain(text), (str(author).strip() or None) if author else None, file)


def _is_private(visibility: object) -> bool:
    return str(visibility).strip().lower().startswith(("private", "direct", "followers", "specified"))


def _plain(cell: str) -> str:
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
    named = [position for position, name in enumerate(table.names) if comparable(name) in _TEXT_NAMES]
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
