"""A model's text as verse needs it: one run of bare words, each with the mark that follows it.

    “Well--I _never_!” said Ann.    ->    well,  I  never!  said  Ann.

Quotes and brackets are dropped, since a poem's lines come from many places and could not close them.
"""

import re
from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, ranges
from burble.forms.verse.pronunciations import TITLES
from burble.text.passages import Break
from burble.text.punctuation import is_final


class Mark(IntEnum):
    """The punctuation after a word. Of several marks, the highest stands."""

    NONE = 0
    COMMA = 1
    COLON = 2
    SEMICOLON = 3
    STOP = 4
    EXCLAMATION = 5
    QUESTION = 6


MARKS = ("", ",", ":", ";", ".", "!", "?")
_PUNCTUATION = r"""\s.,;:!?…—–―"“”„«»‘’'`()\[\]{}_*\-"""
_PIECE = re.compile(rf"(?=.)((?:[^{_PUNCTUATION}]+(?:['’.,:-](?=[^{_PUNCTUATION}]))?)*)([{_PUNCTUATION}]*)", re.DOTALL)
_MARK_OF = dict.fromkeys("—–―-()[]", Mark.COMMA) | {"…": Mark.STOP} | {MARKS[mark]: mark for mark in Mark}


class Wording(NamedTuple):
    """The arrays have an entry for each place in the text."""

    spellings: list[str]
    keys: list[str]  # each word in lower case; the first is empty, like the engine's boundary
    spelled: Ints  # places in `spellings`
    is_plain: Bools  # whether any capitals here are no part of the word
    words: Ints  # places in `keys`
    marks: Ints
    opens: Bools  # whether a sentence starts here
    weights: Floats  # in a blend

    def at(self, places: Ints) -> "Wording":
        return self._replace(**{name: getattr(self, name)[places] for name in self._fields[2:]})

    def as_prose(self, is_first: Bools) -> tuple[list[str], Ints]:
        """The distinct tokens of the text, if sentences start at these places, and which of them is at each place."""
        marks = np.where(np.roll(is_first, -1), np.maximum(self.marks, Mark.STOP), self.marks)
        shape = len(self.spellings), len(Mark), 2, 2
        codes = np.ravel_multi_index((self.spelled, marks, self.is_plain, is_first), shape)
        distinct, which = np.unique(codes, return_inverse=True)
        tokens = []
        for spelled, mark, is_plain, opens in np.transpose(np.unravel_index(distinct, shape)).tolist():
            word = uncapitalised(self.spellings[spelled]) if is_plain else self.spellings[spelled]
            tokens.append((word[0].upper() + word[1:] if opens else word) + MARKS[mark])
        return tokens, which


def wording_of(snapshot: Snapshot) -> Wording:
    corpus = snapshot.corpus
    numbers = defaultdict(count(1).__next__, {"": 0})
    spelled, marks, passages = _cut(snapshot, numbers)

    # A piece with no word, such as a lone dash, gives its mark to the word before.
    places = np.flatnonzero(spelled)
    follows_punctuation = spelled[places - 1] == 0
    spelled, marks, passages = spelled[places], np.maximum.reduceat(marks, places), passages[places]

    lasts = np.flatnonzero(np.diff(passages, append=-1))
    ends = lasts[~_runs_on(snapshot, passages[lasts], marks[lasts])]
    marks[ends] = np.maximum(marks[ends], Mark.STOP)
    is_lower = np.array([spelling.islower() for spelling in numbers])[spelled]
    is_first = np.diff(passages, prepend=-1) != 0
    opens = np.roll(marks >= Mark.STOP, 1) & (is_first | ~is_lower | is_lower[is_first].all())

    key_numbers: dict[str, int] = defaultdict(count().__next__)
    key_of = np.array([key_numbers[_key(spelling)] for spelling in numbers], np.int32)
    words = key_of[spelled]
    # A capital tells of a name only where nothing else calls for one.
    is_called_for = follows_punctuation | np.roll(marks != Mark.NONE, 1)
    votes = np.where(opens | is_first, 0, np.where(is_called_for, 0.01, 1)) * np.where(is_lower, -1, 1)
    is_name = np.bincount(words, votes, len(key_numbers)) > 0
    is_shouted = np.array([spelling.isupper() for spelling in numbers])[spelled]
    is_plain = (is_called_for | is_shouted) & ~is_name[words]
    weights = corpus.passage_weights[passages]
    return Wording(list(numbers), list(key_numbers), spelled, is_plain, words, marks, opens, weights)


def _cut(snapshot: Snapshot, numbers: defaultdict[str, int]) -> tuple[Ints, Ints, Ints]:
    """The spelling's number, the mark and the passage of each piece of the text. Each token is cut only once."""
    tokens = snapshot.corpus.tokens
    bounds, flat = [0], []
    for pieces in map(_pieces, snapshot.corpus.vocabulary.spellings):
        bounds.append(bounds[-1] + len(pieces))
        for word, mark in pieces:
            flat += [numbers[word], mark]
    sizes = np.diff(bounds)[tokens]
    spelled, marks = np.array(flat, np.int32).reshape(-1, 2)[ranges(np.array(bounds)[tokens], sizes)].T
    return spelled, marks, np.repeat(np.cumsum(tokens == BOUNDARY, dtype=np.int32) - 1, sizes)


def _pieces(token: str) -> list[tuple[str, int]]:
    """The words of a token, each with its mark. Punctuation before the first makes a piece with no word."""
    if token.isalpha() or not token:
        return [(token, 0)]
    if token[-1] in ",;:!?" and token[:-1].isalpha():  # most of the rest, and far quicker than the pattern
        return [(token[:-1], _mark(token[-1]))]
    pieces = []
    for word, after in _PIECE.findall(token):
        if word and after in ("'", "’"):  # dogs' and goin' are not dogs and goin
            word += after
        elif word and after == "." and not is_final(token):
            word, after = word + after, ""
        pieces.append((word, _mark(after)))
    return pieces


@lru_cache(maxsize=1024)
def _mark(punctuation: str) -> int:
    return int(max(_MARK_OF.get(char, Mark.NONE) for char in punctuation or " "))


def _runs_on(snapshot: Snapshot, passages: Ints, marks: Ints) -> Bools:
    """Which of these passages, ending in these marks, are lines whose sentence goes on in the next."""
    corpus = snapshot.corpus
    has_next = (corpus.breaks[passages] == Break.LINE) & (np.diff(corpus.origin_numbers[passages], append=-1) == 0)
    pauses = (marks > Mark.NONE) & (marks < Mark.STOP)
    is_verse = 5 * np.count_nonzero(pauses) > len(marks)  # posts and list items seldom end in a comma
    runs_on: Bools = has_next & (pauses | is_verse)
    return runs_on


def _key(spelling: str) -> str:
    key = "u.s." if spelling == "US" else spelling.lower().replace("’", "'")
    return key[:-1] if key.endswith(".") and key[:-1] in TITLES else key


def uncapitalised(spelling: str) -> str:
    if spelling in ("I", "O") or spelling.startswith(("I'", "I’")):
        return spelling.capitalize()
    return spelling if spelling.endswith(".") else spelling.lower()
