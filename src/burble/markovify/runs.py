"""Runs of items of any hashable kind, numbered for the engine. They never change, so models can share them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice, pairwise, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burble.corpus.corpus import check_size, pooled
from burble.engine.arrays import BOUNDARY, Ints
from burble.engine.index import Index
from burble.engine.scalar_walk import Searcher
from burble.importing.parsing import BEGIN, in_bulk
from burble.text.numbering import Numbering

_CHUNK = 1_000  # runs
# `Numbering` takes the empty word for the boundary, so one of the two needs a stand-in.
_EMPTY, _EDGE = object(), object()


class Runs:
    def __init__(self, items: list[Any], tokens: Ints) -> None:
        self.items = items  # by number; the boundary is BEGIN
        self.tokens = tokens  # each run, with a boundary before it

    @classmethod
    def of_lists(cls, runs: Iterable[list[Any]]) -> Self:
        numbering = Numbering()
        numbering.numbers[_EDGE] = numbering.numbers.pop("")
        return cls._of(numbering, [_numbered(runs, numbering, _EDGE)])

    @classmethod
    def of_sentences(cls, sentences: Iterable[str]) -> Self:
        """Cut at white space, which at either end of a sentence gives an empty word."""
        numbering, parts = Numbering(), []
        for chunk in _chunks(sentences):
            for is_trim, group in groupby(chunk, lambda sentence: sentence.strip() == sentence != ""):
                if is_trim and len(chunk) == _CHUNK:  # the words of a short text are mostly new
                    parts.append(numbering.of_words([sentence.replace("\r", " ") for sentence in group]))
                else:
                    parts.append(_numbered(map(str.split if is_trim else _with_edges, group), numbering, ""))
        return cls._of(numbering, parts)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        check_size(sum(len(part.tokens) for part in parts))
        whole = cls(*pooled([(part.items, part.tokens) for part in parts]))
        if "index" in vars(parts[0]):
            whole.index = parts[0].index.extended(whole.tokens)
        return whole

    @classmethod
    def _of(cls, numbering: Numbering, parts: list[Ints]) -> Self:
        check_size(sum(map(len, parts)))
        items = [BEGIN, *islice(numbering.numbers, 1, None)]
        if _EMPTY in numbering.numbers:
            items[numbering.numbers[_EMPTY]] = ""
        return cls(items, np.concatenate([np.zeros(0, np.int32), *parts]))

    @in_bulk()
    def lists(self) -> list[list[Any]]:
        flat, edges = self.objects.take(self.tokens).tolist(), np.flatnonzero(self.tokens == BOUNDARY).tolist()
        return [flat[start + 1 : end] for start, end in pairwise([*edges, len(flat)])]

    def numbered(self, items: Iterable[Any]) -> list[int]:
        """An item that the runs lack gets the boundary's number."""
        return list(map(self.numbers.get, items, repeat(BOUNDARY)))

    @cached_property
    def numbers(self) -> dict[Any, int]:
        return dict(zip(self.items, range(len(self.items)), strict=True))

    @cached_property
    def objects(self) -> NDArray[np.object_]:
        return np.fromiter(self.items, object, len(self.items))

    @cached_property
    def index(self) -> Index:
        return Index.build(self.tokens)

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(self.index)

    def __reduce__(self) -> tuple[Any, ...]:
        return Runs, (self.items, self.tokens)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, _CHUNK)), [])


def _numbered(runs: Iterable[list[Any]], numbering: Numbering, boundary: object) -> Ints:
    items = chain.from_iterable(map([boundary].__add__, runs))  # a run that is not a list is a TypeError
    return np.fromiter(map(numbering.numbers.__getitem__, items), np.int32)


def _with_edges(sentence: str) -> list[Any]:
    before = [] if sentence[:1].strip() else [_EMPTY]
    after = [_EMPTY] if sentence[-1:].isspace() else []
    return [*before, *sentence.split(), *after]
