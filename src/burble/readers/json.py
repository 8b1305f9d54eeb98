"""JSON and JSON Lines of any layout, seen as a table.

A list of objects has a column for each key, and "user.name" for a key inside another. A list of
strings is one column, named by the key that holds it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from burble.readers.files import File
from burble.readers.genius import is_genius
from burble.readers.parsing import first_of, has_keys, parse_json
from burble.readers.reasons import LeftOut, Records
from burble.readers.tables import TEXT_NAMES, Table, has_sentences, read_table

_MAX_DEPTH = 4  # of the keys that are looked through
_SAMPLE = 1000  # records
_KEEP_OUTER = (*TEXT_NAMES, "visibility")  # the inner records would lose a mark of privacy

_Path = tuple[str, ...]


def recognises(file: File) -> bool:
    return bool(file.options.column) or not is_genius(file.view(parse_json))


def read(file: File) -> Records:
    value = file.view(parse_json)
    if _is_markovify_model(value, file):
        if not file.shelf.all_read:
            raise file.error("is a saved markovify model, not text. Save it as a plain file, and load that.")
        yield LeftOut.MODEL
        return
    if _is_one_record(value, file):
        lists = [([value], "")]
    else:
        lists = list(_lists(value, ()))
        beside = value.values() if isinstance(value, dict) else ()  # such as a description of the list
        file.count(LeftOut.COLUMN, sum(isinstance(inner, str) for inner in beside))
    tables = [innermost_table(records, name, file) for records, name in lists]
    if len(tables) > 1:
        tables = [_side_by_side(tables, [name for _, name in lists], file)]
    for table in tables:
        yield from read_table(table, file)


def _is_markovify_model(value: Any, file: File) -> bool:
    has_chain = not file.options.column and re.search(r'\[\s*\[\s*\[\s*\\*"___BEGIN__', file.head) is not None
    return has_chain or has_keys(value, "state_size", "chain")


def _is_one_record(value: Any, file: File) -> bool:
    """JSON Lines with one line is a lone object, and the lists in it are its tags, not the table."""
    if not isinstance(value, dict):
        return not isinstance(value, list)
    named = table_of([value]).find(*(file.options.columns or ["text"]))
    is_line = "jsonl" in file.suffix or file.first is not None
    return named is not None or is_line or not any(_lists(value, ()))


def _lists(value: Any, path: _Path) -> Iterator[tuple[list[Any], str]]:
    """Each list that holds strings or objects, with the name of its key."""
    if isinstance(value, list) and any(isinstance(item, str | dict | list) for item in value):
        yield value, ".".join(path)
    elif isinstance(value, dict) and len(path) < _MAX_DEPTH:
        for key, inner in value.items():
            yield from _lists(inner, (*path, key))


def innermost_table(records: list[Any], name: str, file: File) -> Table:
    """The records; or if they are pages, threads or conversations with no text of their own, those that they list."""
    if has_keys(first_of(records), "mapping", "current_node"):
        return table_of(list(_chatgpt_turns(records)))
    outer = table_of(records[:_SAMPLE], name)
    if outer.find(*(file.options.columns or _KEEP_OUTER)) is not None:
        return table_of(records, name)
    merged: dict[str, list[Any]] = defaultdict(list)
    for record in records:
        for inner, key in _lists(record, ()) if type(record) is dict else ():
            merged[key] += inner
    tables = {key: table_of(inner, key) for key, inner in merged.items()}
    holding = [key for key, table in tables.items() if _has_text(table, file)]
    if not holding and tables and not has_sentences(outer):
        holding = [key for key, table in tables.items() if has_sentences(table)]
    if not holding:
        return table_of(records, name)
    if not file.first and not file.text_columns:
        file.count(LeftOut.COLUMN, len(outer.names) + len(tables) - len(holding))
    return _side_by_side([tables[key] for key in holding], holding, file) if holding[1:] else tables[holding[0]]


def _has_text(table: Table, file: File) -> bool:
    if file.options.columns:
        return table.find(*file.options.columns) is not None
    return table.find("full_text", "text", "content") is not None or table.has("from", "value")


def table_of(records: list[Any], name: str = "") -> Table:
    if has_keys(first_of(records), "role", "content"):
        records = list(map(_with_parts_joined, records))
    # Nested keys are taken from a sample, and outer ones from every record: a rare one may be "visibility".
    shapes = {tuple(record): record for record in records if type(record) is dict}
    sample = [*records[:: max(1, len(records) // _SAMPLE)], *shapes.values()]
    paths = list(dict.fromkeys(path for record in sample for path in _paths(record, ())))
    holders = {path[:-1] for path in paths if len(path) > 1}  # "user" is no column just because one user is null
    paths = [path for path in paths if path not in holders]
    names = [".".join(path) or name or "1" for path in paths]
    return Table(names, lambda position: _cells(records, paths[position]))


def _chatgpt_turns(conversations: list[Any]) -> Iterator[dict[str, Any]]:
    """ChatGPT's export keeps the messages of a conversation under their ids."""
    for conversation in conversations:
        for node in conversation["mapping"].values():
            if message := node.get("message"):
                yield {"role": message["author"]["role"], "content": message["content"].get("parts")}


def _with_parts_joined(turn: Any) -> Any:
    """A chatbot's turn can hold a list of parts, some of text and some of pictures."""
    if type(turn) is not dict or type(parts := turn.get("content")) is not list:
        return turn
    texts = (part.get("text") if type(part) is dict else part for part in parts)
    return turn | {"content": "\n\n".join(text for text in texts if isinstance(text, str))}


def _paths(value: Any, path: _Path) -> Iterator[_Path]:
    if isinstance(value, list) and not path:
        value = _numbered(value)
    if isinstance(value, dict) and len(path) < _MAX_DEPTH:
        for key, inner in value.items():
            yield from _paths(inner, (*path, key))
    elif isinstance(value, str | int) or (value is None and path):
        yield path


def _numbered(row: list[Any]) -> dict[str, Any]:
    return {str(number): cell for number, cell in enumerate(row, 1)}


def _cells(values: list[Any], path: _Path) -> list[Any]:
    for key in path:
        values = [
            it.get(key) if type(it) is dict else _numbered(it).get(key) if type(it) is list else None for it in values
        ]
    return values


def _side_by_side(tables: list[Table], keys: list[str], file: File) -> Table:
    """The one table with the text column; failing that, every column of each, to be chosen from."""
    if len(holding := [table for table in tables if _has_text(table, file)]) == 1:
        file.count(LeftOut.COLUMN, len(tables) - 1)
        return holding[0]
    columns = [
        (name if name == key else f"{key}.{name}", table, position)
        for table, key in zip(tables, keys, strict=True)
        for position, name in enumerate(table.names)
    ]
    return Table([name for name, _, _ in columns], lambda at: columns[at][1].cells(columns[at][2]))
