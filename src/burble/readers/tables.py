"""Tables of any layout, from CSV or JSON: find the column of text, and make a post of each cell."""

import re
from collections.abc import Callable
from itertools import chain, islice, repeat
from typing import Any, NamedTuple
from unicodedata import normalize

from burble.errors import BadOption, near_spellings
from burble.readers.chat_marks import unmark
from burble.readers.directions import without_directions
from burble.readers.files import File
from burble.readers.posts import post, unescape
from burble.readers.reasons import LeftOut, Records
from burble.text.documents import Document
from burble.text.rows import Rows, parse_table
from burble.text.scripts import has_unspaced

_TEXT = (
    "text content contents tweet tweets tweet_text message body post comment review quote lyrics lyric sentence line "
    "line_text dialogue utterance"
)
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
# What Reddit puts for a post that is gone, and what databases, R and spreadsheets put for a missing value.
_PLACEHOLDERS = frozenset(("[deleted]", "[removed]", "NULL", "\\N", "NA", "NaN", "N/A", "#N/A"))
_NOT_WRITING = r"(?:^|[._])(?:id|uuid|hash|url)$"
_ROLES = ("user", "assistant", "human", "gpt", "model")  # those that show the rows to be the turns of a chatbot
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function", "function_call", "observation", "ipython")
_COLUMNS_LISTED = 30
_SAMPLE = 200

_Maker = Callable[[str, str | None, File], Document | LeftOut]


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


def header_names(file: File) -> set[str]:
    """The lower-case names that show which row is a table's header."""
    return _HEADER_NAMES | {name.strip().casefold() for name in file.options.columns if not name.strip().isdigit()}


def parse_csv(file: File) -> Table:
    """The table in delimited text. Without a header, its columns are named 1, 2, 3 and so on."""
    rows, _, titles = file.view(_rows)
    first = [cell.strip() for cell in rows[0]] if rows else []
    file.count(LeftOut.HEADER_ROW, titles)
    if file.first:
        first = file.first.view(parse_csv).names
    elif not header_names(file).isdisjoint(map(str.casefold, first)):
        rows = rows[1:]
    elif _looks_like_header(first, rows[1:_SAMPLE]):
        rows = rows[1:]
        file.count(LeftOut.HEADER_ROW)
    else:
        first = [""] * len(first)
    names = [name or str(number) for number, name in enumerate(first, 1)]
    return Table(names, lambda position: [row[position] for row in rows])


def _rows(file: File) -> Rows:
    return parse_table(file.text, file.label, header_names(file), file.first.view(_rows) if file.first else None)


def _looks_like_header(first: list[str], below: list[list[str]]) -> bool:
    """For a row with no usual name in it. In doubt it is data, since a lost row is worse than a learned label."""
    if len(first) == 1:  # a lone word above sentences
        return first[0].isalpha() and first[0].isascii() and _mean_words([row[0] for row in below]) >= 3
    if not first or any(map(_is_data, first)):
        return False
    recurs = any(cell and cell == other.strip() for row in below for cell, other in zip(first, row, strict=True))
    if recurs:
        return first in below  # tables were joined, each with its header
    if below and any(all(cell.strip()[:1].isdigit() for cell in cells) for cells in zip(*below, strict=True)):
        return True  # a word above numbers or dates
    labels = list(filter(None, first))
    if any(label.endswith(("?", ".", "!")) for label in labels):  # a form's questions, or somebody's first words
        return all(label.endswith("?") for label in labels)
    return len({label[0].isupper() for label in labels}) == 1 or any("_" in label for label in labels)


def _is_data(cell: str) -> bool:
    """A number or a sentence is no column name, but a form's question is."""
    words = len(cell.split())
    if words > 2 and (cell[0].islower() or cell.endswith((".", "!"))):
        return True
    return cell[:1].isdigit() or (words > 4 and not cell.endswith("?"))


def read_table(table: Table, file: File) -> Records:
    """The posts in a table's columns of text, row by row."""
    if not table.names:
        return
    positions = _text_columns(table, file)
    used = set(positions)

    def optional(*names: str) -> Any:
        found = table.find(*names)
        if found is None or found in positions:
            return repeat(None)
        used.add(found)
        return table.cells(found)

    columns = [table.cells(position) for position in positions]
    if not file.options.column and positions == [table.find("full_text")]:  # short posts may have only "text"
        columns = [[whole or short for whole, short in zip(columns[0], optional("text"), strict=False)]]
    authors = optional(*_AUTHOR_NAMES, *_MAYBE_AUTHOR_NAMES)
    flags = optional(*_REPOST_NAMES), optional("visibility"), optional(*_PROTECTED_NAMES)
    if not file.text_columns and not file.first:
        file.text_columns = [table.names[position] for position in positions]
        file.count(LeftOut.COLUMN, len(table.names) - len(used))
    roles = optional("role", "from")
    are_turns = isinstance(roles, list) and any(role in _ROLES for role in map(str, roles[:_SAMPLE]))
    records = [
        _posts(texts, roles if are_turns else authors, flags, _maker(table, position, are_turns, file), file)
        for position, texts in zip(positions, columns, strict=True)
    ]
    yield from records[0] if len(records) == 1 else chain.from_iterable(zip(*records, strict=True))


def _posts(texts: list[Any], authors: Any, flags: tuple[Any, ...], make: _Maker, file: File) -> Records:
    for text, author, repost, visibility, protected in zip(texts, authors, *flags, strict=False):
        if not isinstance(text, str):
            yield LeftOut.NO_WORDS
        elif repost and _is_set(repost):
            yield LeftOut.REPOST
        elif (visibility or protected) and _is_withheld(visibility, protected, file):
            yield LeftOut.PRIVATE
        else:
            yield make(text, (str(author).strip() or None) if author else None, file)


def _maker(table: Table, position: int, are_turns: bool, file: File) -> _Maker:
    """What to make of a column's cells, which may be songs, speeches or a chatbot's turns."""
    if file.options.format == "lyrics" or comparable(table.names[position]) in ("lyrics", "lyric"):
        return _song
    if file.options.format == "script" or table.find("speaker", "character") not in (None, position):
        return _speech
    return _turn if are_turns else cell_post


def _song(cell: str, artist: str | None, file: File) -> Document | LeftOut:
    from burble.readers.songs import song

    return song(_plain(cell, file), artist, file)


def _speech(cell: str, speaker: str | None, file: File) -> Document | LeftOut:
    return post(without_directions(cell, file), speaker, file, _plain)


def _turn(cell: str, role: str | None, file: File) -> Document | LeftOut:
    return LeftOut.PROMPT if str(role).lower() in _UNSPOKEN_ROLES else post(cell, role, file, unmark)


def cell_post(cell: str, author: str | None, file: File) -> Document | LeftOut:
    if cell.startswith("RT @"):
        return LeftOut.REPOST
    return LeftOut.NOTICE if cell in _PLACEHOLDERS else post(cell, author, file, _plain)


def _is_set(flag: object) -> bool:
    return bool(flag) and str(flag).strip().lower() not in _NOTHING


def _is_withheld(visibility: object, protected: object, file: File) -> bool:
    is_private = str(visibility).strip().lower().startswith(("private", "direct", "followers", "specified"))
    return (is_private or _is_set(protected)) and not file.options.include_private


def _plain(cell: str, file: File) -> str:
    if "<" in cell and re.search(r"</(?:p|a|div|span|b|i|em|strong)>|<br ?/?>", cell):
        from burble.readers.markup import fragment_text

        return fragment_text(cell, file)
    return unescape(cell)


def named_columns(table: Table, file: File) -> list[int]:
    """The positions of the columns that the options name, by name or number."""
    file.job.obeyed.add("column")
    positions = []
    for wanted in file.options.columns:
        found = table.find(wanted)
        if found is None and wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(table.names):
            found = int(wanted) - 1
        if found is None:
            hint = near_spellings(wanted, table.names)
            raise BadOption(f"{file.label} has no column {wanted!r}.{hint} Its columns are {_listed(table)}.")
        positions.append(found)
    return list(dict.fromkeys(positions))


def _text_columns(table: Table, file: File) -> list[int]:
    if chosen := (file.first or file).text_columns:  # by an earlier part of the same table
        return [position for name in chosen if (position := table.find(name)) is not None]
    return named_columns(table, file) or [_plainest_text(table, file)]


def has_sentences(table: Table) -> bool:
    return any(_mean_words(table.cells(position)) >= 3 for position in range(min(len(table.names), _SAMPLE)))


def _plainest_text(table: Table, file: File) -> int:
    named = [position for position, name in enumerate(table.names) if comparable(name) in TEXT_NAMES]
    if (whole := table.find("full_text")) is not None:
        return whole
    if len(named) == 1:
        return named[0]
    if table.has("from") and (turn := table.find("value")) is not None:  # ShareGPT
        return turn
    positions = named or [at for at, name in enumerate(table.names) if not re.search(_NOT_WRITING, comparable(name))]
    if len(table.names) == 1 and positions:
        return 0
    positions = [at for at in positions if comparable(table.names[at]) not in _AUTHOR_NAMES]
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
