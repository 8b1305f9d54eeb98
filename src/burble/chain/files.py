"""Read a matrix from a CSV or JSON file."""

import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from burble.chain import tables
from burble.chain.cells import are_mostly_numbers, is_word, number_in
from burble.chain.errors import BadChain
from burble.chain.printouts import as_table_or_json
from burble.errors import BadOption, BadSource
from burble.text.decoding import check_encoding, decode, with_lf

MAX_BYTES = 2**28

_MATRIX_MARKET = "%%MatrixMarket"


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put the file's name before what is wrong with it."""
    if not isinstance(path, str | os.PathLike):
        raise BadOption(f"path must be a string or a Path, not {path!r:.60}.")
    name = "Standard input" if path == "-" else os.fspath(path)
    try:
        yield
    except BadChain as error:
        cause = str(error)
        raise BadChain(f"{name}: {cause[0].lower()}{cause[1:]}") from None
    except OSError as error:
        raise BadSource(f"{name} cannot be read: {(error.strerror or str(error)).lower()}.") from None


def read_matrix(path: str | os.PathLike[str], encoding: str | None) -> tuple[Any, Any]:
    """The arguments for `Chain`."""
    text = _text(path, encoding)
    if text.startswith(_MATRIX_MARKET):
        return _of_matrix_market(text), None
    text = as_table_or_json(text)
    return _of_json(text) if _is_json(text) else tables.matrix_in(text)


def holds_matrix(data: bytes) -> bool:
    """Whether a file is meant as a matrix, right or wrong, rather than as text to learn."""
    # Only digits and separators matter here, and those are ASCII, with or without the NULs of UTF-16.
    head = with_lf(data[: 2**17].replace(b"\0", b"").decode("utf-8", "replace")).lstrip("\ufeff\ufffd")
    if head.startswith(_MATRIX_MARKET):
        return True
    if not _is_json(head := as_table_or_json(head)):
        return tables.is_matrix(head)
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return bool(re.match(r'\s*(\[\s*\[[\s"]*[-.\d]|{\s*"(states|matrix)")', head))
    if _labelled(value):
        return True
    if isinstance(value, dict) and all(isinstance(row, dict) for row in value.values()):
        if value.keys().isdisjoint(state for row in value.values() for state in row):
            return False
        cells = [cell for row in value.values() for cell in row.values()]
    elif isinstance(value, list) and all(isinstance(row, list) for row in value):
        cells = [cell for row in value[:50] for cell in row]
        if any(isinstance(cell, str) and is_word(cell) for row in value[:1] for cell in row):
            return False
    else:
        return False
    return are_mostly_numbers(map(str, cells))


def _text(path: str | os.PathLike[str], encoding: str | None) -> str:
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadChain(f"It is over {MAX_BYTES >> 20} MiB. List the steps of a large chain as from, to, chance.")
    if encoding is not None:
        check_encoding(encoding)
    try:
        decoded = decode(data, encoding)
    except UnicodeError:
        raise BadChain(f"It is not valid {encoding or 'text'}. Name its encoding, or save it as UTF-8.") from None
    if decoded is None:
        raise BadChain("It is a binary file, not text. Save the matrix as CSV or JSON.")
    return with_lf(decoded.text)


def _of_matrix_market(text: str) -> Any:
    from scipy.io import mminfo, mmread

    try:
        # The reader sets memory aside for whatever sizes the header states.
        if max(mminfo(io.StringIO(text))[:3]) > len(text):
            raise ValueError("its header promises more than it holds")
        return mmread(io.StringIO(text))
    except (ValueError, OverflowError) as error:
        raise BadChain(f"It is cut short or is not valid Matrix Market ({error}).") from None


def _is_json(text: str) -> bool:
    return text.lstrip()[:1] in ("[", "{")


def _of_json(text: str) -> tuple[Any, Any]:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except BadChain:
        raise
    except (ValueError, RecursionError) as error:
        raise BadChain(f"It is cut short or is not valid JSON ({error}).") from None
    rows, states = _labelled(value) or (value, None)
    return _parsed(rows), states


def _labelled(value: Any) -> tuple[Any, Any] | None:
    """The matrix and the states of an object that holds both. Beside "states", the rows may have any key."""
    if not isinstance(value, dict):
        return None
    if {"columns", "index", "data"} == value.keys():  # as pandas writes a frame with orient="split"
        return _of_split(value["data"], value["index"], value["columns"])
    if "matrix" in value and (isinstance(value["matrix"], list) or "states" in value):
        return value["matrix"], value.get("states")
    grids = [rows for rows in value.values() if isinstance(rows, list) and rows and isinstance(rows[0], list)]
    return (grids[0], value["states"]) if "states" in value and len(grids) == 1 else None


def _of_split(rows: Any, index: Any, columns: Any) -> tuple[Any, Any] | None:
    """Columns are matched to rows by name, unless the rows are only numbered."""
    try:
        if not are_mostly_numbers(str(cell) for row in rows[:50] for cell in row):
            return None
        if set(index).isdisjoint(columns):
            return rows, columns
        return {name: dict(zip(columns, row, strict=True)) for name, row in zip(index, rows, strict=True)}, None
    except (TypeError, ValueError, LookupError):
        return None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise BadChain(f"The key {repeated!r} appears twice in one object. Give each state once.")
    return members


def _parsed(value: Any, depth: int = 0) -> Any:
    """The rows, with strings such as "1/3" as numbers."""
    if depth == 2:
        number = number_in(value) if isinstance(value, str) else None
        return value if number is None else number
    if isinstance(value, dict):
        return {key: _parsed(member, depth + 1) for key, member in value.items()}
    return [_parsed(member, depth + 1) for member in value] if isinstance(value, list) else value
