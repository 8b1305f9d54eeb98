"""A list of names as numbered letters. A letter is what a reader sees as one: "é", "क्षि" or an emoji family."""

from collections import defaultdict
from collections.abc import Set
from functools import cached_property
from itertools import count

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans
from burble.engine.index import Index
from burble.engine.transitions import Transitions
from burble.errors import BadSource
from burble.text.passages import normalise
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary

MAX_LETTERS = 50_000_000  # in a list


class Letters:
    """Capitals are letters of their own, so a walk puts them only where the list does."""

    def __init__(self, entries: list[str], weights: Floats | None = None, known: Set[str] = frozenset()) -> None:
        if not entries:
            raise BadSource("There are no names to learn from. Give a list with a name on each line.")
        text = "\n".join(entries)
        if len(text) > MAX_LETTERS:
            raise BadSource(f"The list is too large: it can hold {MAX_LETTERS:,} letters. Use a part of it.")
        spellings, self.tokens = _numbered(text)
        self.vocabulary = Vocabulary(spellings, "char")
        self._cases: dict[str, list[int]] = defaultdict(list)
        for token, spelling in enumerate(spellings):
            self._cases[caseless(spelling)].append(token)
        self._folds = np.array([self._cases[caseless(spelling)][0] for spelling in spellings], np.int32)
        boundaries = np.flatnonzero(self.tokens == BOUNDARY)
        self.entries = Spans.between(self.tokens, boundaries)
        self.weights = weights  # of each entry
        self.known = known  # caseless words that are no entries, and no new names either
        self._chains: dict[int, Transitions] = {}
        self.nbytes = 100 * (len(self.tokens) + len(known))  # with both indexes and the chains

    def chain(self, order: int) -> Transitions:
        if order not in self._chains:
            index, weights = self._index, self.weights
            if weights is not None:
                weights = np.repeat(weights, self.entries.lengths + 1)[index.places]
            self._chains[order] = Transitions.of_order(index, order, weights)
        return self._chains[order]

    def cases(self, letter: str) -> frozenset[int]:
        """The tokens that are this letter, in any case."""
        return frozenset(self._cases.get(caseless(letter), ()))

    def are_pieces(self, walks: Spans) -> Bools:
        """Which walks spell an entry or a piece of one, in any case."""
        matched, _ = self._caseless_index.match(self._folds.take(walks.values), walks.starts, walks.lengths)
        is_whole: Bools = matched == walks.lengths
        return is_whole

    def spell(self, walks: Spans) -> list[str]:
        packed = walks.packed()
        return self.vocabulary.spell(packed.values, packed.lengths)

    @cached_property
    def is_capitalised(self) -> bool:
        return bool(self.vocabulary.where(str.istitle)[self.entries.first].mean() > 0.5)

    @cached_property
    def _index(self) -> Index:
        return Index.build(self.tokens)

    @cached_property
    def _caseless_index(self) -> Index:
        has_one_case = len(self._cases) == len(self.vocabulary)
        return self._index if has_one_case else Index.build(self._folds.take(self.tokens))


def letters_in(text: str) -> list[str]:
    guarded = f"\0{normalise(text)}\0"  # or a space at either end would be trimmed
    return Tokenizer("char", "document").tokens([guarded])[0][1:-1]


def caseless(text: str) -> str:
    return text.casefold().replace("i\u0307", "i")  # the Turkish İ folds to an i with a second dot


def _numbered(text: str) -> tuple[list[str], Ints]:
    """The spelling of each token, and the tokens of each line with a boundary before it."""
    codes = np.frombuffer(f"\n{text}".encode("utf-32-le"), "<u4")
    used = np.flatnonzero(np.bincount(codes))
    characters = [chr(code) for code in used.tolist() if code != ord("\n")]
    # Any character that can join its neighbour also joins a copy of itself. With none, NumPy can do it all.
    doubled = "".join(character * 2 for character in characters if not character.isascii())
    if len(letters_in(doubled)) == len(doubled):
        numbers = np.full(used[-1] + 1, BOUNDARY, np.int32)
        numbers[used[used != ord("\n")]] = np.arange(1, len(used))
        return ["", *characters], numbers.take(codes)
    numbering = defaultdict(count(BOUNDARY + 1).__next__, {"\n": BOUNDARY})
    tokens = np.fromiter(map(numbering.__getitem__, ["\n", *letters_in(text)]), np.int32)
    return ["", *list(numbering)[1:]], tokens
