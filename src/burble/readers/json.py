"""JSON and JSON Lines of any layout, seen as a table.

A list of objects has a column for each key, and "user.name" for a key inside another. A list of
strings is one column, named by the key that holds it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from burble.readers.files import File
from burble.readers.parsing import has_keys, parse_json
from burble.readers.reasons import LeftOut, Records
from burble.readers.tables import TEXT_NAMES, Table, read_table

_MAX_DEPTH = 4  # of the keys that are looked through
_SAMPLE = 1000  # records
_KEEP_OUTER = (*TEXT_NAMES, "visibility")  # the inner records would lose a mark of privacy

_Path = tuple[str, ...]


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    value = file.view(parse_json)
    if _is_markovify_model(value, file):
        if not file.shelf.all_read:
            raise file.error("is a saved markovify model, not text. Save it as a plain file, and load that.")
        yield LeftOut.MODEL
        return
    lists = [([value], "")] if _is_one_record(value, file) else list(_lists(value, ()))
    lists = [_innermost(records, name, file) for records, name in lists]
    tables = [_table(records, name) for records, name in lists]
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
    named = _table([value], "").find(file.options.column or "text")
    return named is not None or "jsonl" in file.suffix or not any(_lists(value, ()))


def _lists(value: Any, path: _Path) -> Iterator[tuple[list[Any], str]]:
    """Each list that holds strings or objects, with the name of its key."""
    if isinstance(value, list) and any(isinstance(item, str | dict | list) for item in value):
        yield value, ".".join(path)
    elif isinstance(value, dict) and len(path) < _MAX_DEPTH:
        for key, inner in value.items():
            yield from _lists(inner, (*path, key))


def _innermost(records: list[Any], name: str, file: File) -> tuple[list[Any], str]:
    """The records; or if they are pages or threads with no text of their own, those that they list."""
    outer = _table(records[:_SAMPLE], name)
    if outer.find(*([file.options.column] if file.options.column else _KEEP_OUTER)) is not None:
        return records, name
    merged: dict[str, list[Any]] = defaultdict(list)
    for record in records:
        for inner, key in _lists(record, ()) if type(record) is dict else ():
            merged[key] += inner
    holding = [key for key, inner in merged.items() if _has_text(_table(inner, key), file)]
    return (merged[holding[0]], holding[0]) if len(holding) == 1 else (records, name)


def _has_text(table: Table, file: File) -> bool:
    wanted = [file.options.column] if file.options.column else ["full_text", "text", "content"]
    return table.find(*wanted) is not None


def _table(records: list[Any], name: str) -> Table:
    # Nested keys are taken from a sample, and outer ones from every record: a rare one may be "visibility".
    shapes = {tuple(record): record for record in records if type(record) is dict}
    sample = [*records[:: max(1, len(records) // _SAMPLE)], *shapes.values()]
    paths = list(dict.fromkeys(path for record in sample for path in _paths(record, ())))
    names = [".".join(path) or name or "1" for path in paths]
    return Table(names, lambda position: _cells(records, paths[position]))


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
        return holding[0]
    columns = [
        (name if name == key else f"{key}.{name}", table, position)
        for table, key in zip(tables, keys, strict=True)
        for position, name in enumerate(table.names)
    ]
    return Table([name for name, _, _ in columns], lambda at: columns[at][1].cells(columns[at][2]))
