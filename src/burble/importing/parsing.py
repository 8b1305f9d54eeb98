"""Check markovify's JSON, and give it the shape that it has in memory.

A chain is a list of states with their followers, which are counts or, once compiled, running totals:

    [[["___BEGIN__"], {"a": 3}], [["a"], [["b", "c"], [2, 3]]], ...]

A text is an object with a `state_size`, its `chain` as a string of such JSON, and perhaps `parsed_sentences`.
"""

import gc
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from math import inf
from numbers import Number
from operator import itemgetter, sub
from typing import Any, NamedTuple

BEGIN = "___BEGIN__"
END = "___END__"

_FAULT = "Not a markovify model: "
NOT_SENTENCES = f"{_FAULT}`parsed_sentences` is not a list of lists of words."

State = tuple[Any, ...]
Table = dict[State, Any]


class SavedText(NamedTuple):
    state_size: int
    chain: Any  # not parsed yet
    sentences: list[list[str]] | None


@contextmanager
def in_bulk() -> Iterator[None]:
    """While a million containers are made, the garbage collector would take most of the time and find nothing."""
    if was_enabled := gc.isenabled():  # if not, another thread may be about to enable it for good
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        message = f"{_FAULT}it is not JSON, or is cut short. {error.msg}"
        raise json.JSONDecodeError(message, error.doc, error.pos) from None
    except RecursionError:
        raise ValueError(f"{_FAULT}it is nested too deeply.") from None


def saved_text(thing: Any) -> SavedText:
    _require(isinstance(thing, Mapping), "a text is an object with a `state_size` and a `chain`")
    for key in ("state_size", "chain"):
        _require(key in thing, f"it has no `{key}`")
    _require(isinstance(thing["state_size"], Number), "`state_size` is not a number")
    sentences = thing.get("parsed_sentences")
    is_lists = sentences is None or (isinstance(sentences, list) and set(map(type, sentences)) <= {list})
    if not is_lists:
        raise ValueError(NOT_SENTENCES)
    return SavedText(thing["state_size"], thing["chain"], sentences)


def table_of(thing: Any) -> Table:
    """From a chain's JSON, or the list that it parses to."""
    pairs = parsed(thing) if isinstance(thing, str) else thing
    _require(isinstance(pairs, list) and pairs, "a chain is a list of states with their followers")
    try:
        table = {tuple(state): followers for state, followers in pairs}
        rows, is_even = table.values(), True
        if is_compiled(table):
            is_even = all(len(words) == len(totals) for words, totals in rows)
        counts = list(chain.from_iterable(map(itemgetter(1) if is_compiled(table) else dict.values, rows)))
        is_counted = min(counts) >= 0 and float(sum(counts)) < inf
    except (TypeError, ValueError, OverflowError, LookupError):
        raise ValueError(f"{_FAULT}each entry of a chain is a state, and then its followers with counts.") from None
    _require(is_even, "a state has more or fewer totals than followers")
    _require(is_counted, "a count is negative or not finite")
    size = len(next(iter(table)))
    _require(set(map(len, table)) == {size}, "its states are not all of one size")
    _require((BEGIN,) * size in table, f"no state is all {BEGIN}, so there is nowhere to begin")
    return table


def is_compiled(table: Table) -> bool:
    return isinstance(next(iter(table.values())), list)


def counts_of(row: Any) -> dict[Any, Any]:
    """A state's followers with their counts, whether or not it is compiled."""
    return row if isinstance(row, dict) else dict(zip(row[0], map(sub, row[1], [0, *row[1]]), strict=True))


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(f"{_FAULT}{fault}.")
