"""Tell which gaps lie inside a quotation.

    “Go  home,”  she  said.      is inside after the first token, and outside after the rest

A gap is inside if the last quotation mark before it opens one. Counting marks would not do: a speech of several
paragraphs opens each and closes only the last.
"""

import re

import numpy as np

from burble.corpus.corpus import Corpus
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Bools, Ints
from burble.text.strings import decoded

_LONGEST = 1_000  # tokens. A quotation that is open for longer has lost its closing mark
_BLOCK = 2**18  # tokens that are searched at a time
_OPENS, _CLOSES = 1, 2
# The mark comes first, which lets `re` skip to it. A single quote counts only where no apostrophe could stand.
_MARK = re.compile(
    r"""["“”„«»‘’'「」『』](?:(?P<opens>(?<=[「『])|(?<![\w,.!?].)(?:(?<=["“„«»‘])(?=[\w_.…'‘])|(?<=')(?=[A-Z])))"""
    r"""|(?<=[」』])|(?<=[^ ]["“”«»])(?!\w)|(?<=[,.!?;:—-][’'])(?!\w))"""
)


class Quotations:
    def __init__(self, corpus: Corpus) -> None:
        strings = corpus.vocabulary.strings
        marks = list(_MARK.finditer(decoded(strings.data)))
        characters = np.flatnonzero(strings.data >> 6 != 0b10)  # the byte at which each begins
        tokens = strings.edges.searchsorted(characters[[mark.start() for mark in marks]], "right") - 1
        last_marks = dict(zip(tokens.tolist(), (_OPENS if m["opens"] == "" else _CLOSES for m in marks), strict=True))
        effects = np.zeros(len(strings), np.int8)
        effects[list(last_marks)] = list(last_marks.values())
        blocks = range(0, len(corpus.tokens) if marks else 0, _BLOCK)
        found = [start + np.flatnonzero(effects.take(corpus.tokens[start : start + _BLOCK])) for start in blocks]
        self._places = np.concatenate([[0], *found])
        self._opens = effects[corpus.tokens[self._places]] == _OPENS
        self.nbytes = self._places.nbytes + self._opens.nbytes

    def inside(self, places: Ints) -> Bools:
        """Whether the gap after each place is in a quotation."""
        last = self._places.searchsorted(places, "right") - 1
        is_open: Bools = self._opens[last] & (places - self._places[last] < _LONGEST)
        return is_open

    def open_at(self, places: Ints) -> Bools:
        """Whether the token at each place itself opens a quotation, and leaves it open."""
        return np.isin(places, self._places[self._opens])


def quotations_of(snapshot: Snapshot) -> Quotations:
    return snapshot.cache.get("quotations", lambda: Quotations(snapshot.corpus))
