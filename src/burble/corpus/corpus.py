"""The learned text as arrays, and the ways to put corpora together and take them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans
from burble.errors import BadSource
from burble.options import MAX_ORDER
from burble.text.passages import normalise
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary

MAX_TOKENS = 300_000_000

Item = TypeVar("Item")


class Origin(NamedTuple):
    """Where a passage came from."""

    source: str
    author: str | None


@dataclass(frozen=True, eq=False)
class Corpus:
    """Tokens and origins are numbered by first appearance, so equal text always gives equal arrays."""

    tokenizer: Tokenizer
    vocabulary: Vocabulary
    tokens: Ints  # (n,) int32: each passage, with a boundary before it
    breaks: Ints  # (passages,) uint8: the Break after each
    origins: list[Origin]
    origin_numbers: Ints  # (passages,) int32: places in `origins`
    weights: Floats | None = None  # (passages,) in a blend; they average 1 when it is made
    # A chain imported from markovify may have counts that are not its text's, or no text at all.
    step_weights: Floats | None = None  # (n,) a further factor for the step that leaves each place
    max_order: int = MAX_ORDER  # above this, the passages are not known to be real
    has_text: bool = True  # false if all the passages are made up, to carry a chain
    parser: str | None = None  # the spaCy pipeline that gave the labels
    labels: Ints | None = None  # (n,) uint32: that of the gap after each place; 0 in a passage that it has not seen
    parts: Ints | None = None  # (passages,) int32: the part of a blend that each is from, from 1; 0 if learned later

    def __len__(self) -> int:
        return len(self.breaks)

    @cached_property
    def passages(self) -> Spans:
        return Spans.between(self.tokens, np.flatnonzero(self.tokens == BOUNDARY))

    @cached_property
    def counts(self) -> Ints:
        """How often each token occurs."""
        return np.bincount(self.tokens, minlength=len(self.vocabulary))

    def share_of(self, marked: Bools) -> float:
        """The share of the text that is these tokens. For a long text, that of a sample."""
        return float(marked.take(self.tokens[:: 1 + len(self.tokens) // 500_000]).mean())

    def spell(self, passages: Spans) -> list[str]:
        packed = passages.packed()
        return self.vocabulary.spell(packed.values, packed.lengths)

    def tokens_of(self, text: str) -> list[str]:
        """Cut a text as one passage. Tokens of the user's own may hold spaces, and the longest that fits is taken."""
        if self.tokenizer.unit != "token":
            return self.tokenizer.tokens([normalise(text)])[0]
        pieces, tokens = text.split(), []
        at, numbers = 0, self.vocabulary.numbers
        while at < len(pieces):
            longer = (" ".join(pieces[at : at + size]) for size in range(self.vocabulary.most_words, 1, -1))
            tokens.append(next((token for token in longer if token in numbers), pieces[at]))
            at += tokens[-1].count(" ") + 1
        return tokens

    def number(self, tokens: list[str]) -> Ints:
        """The numbers of these tokens. One that the corpus lacks gets a number past the vocabulary."""
        numbers = self.vocabulary.numbers
        return np.array([numbers.get(token, len(numbers)) for token in tokens], np.int32)

    def passage_at(self, places: Ints) -> Ints:
        return self.passages.starts.searchsorted(places + 1, "right") - 1

    def keeping(self, kept: Bools) -> "Corpus":
        """Only these passages, with no trace of the others."""
        places = np.repeat(kept, self.passages.lengths + 1)
        spellings, tokens = _renumbered(self.vocabulary.spellings, self.tokens[places])
        origins, origin_numbers = _renumbered(self.origins, self.origin_numbers[kept])
        return replace(
            self,
            vocabulary=Vocabulary(spellings or [""], self.tokenizer.unit),
            tokens=tokens,
            breaks=self.breaks[kept],
            origins=origins,
            origin_numbers=origin_numbers,
            weights=None if self.weights is None else self.weights[kept],
            step_weights=None if self.step_weights is None else self.step_weights[places],
            labels=None if self.labels is None else self.labels[places],
            parts=None if self.parts is None else self.parts[kept],
        )

    @staticmethod
    def concatenate(parts: Sequence["Corpus"]) -> "Corpus":
        """The passages of each part in turn, under the tokenizer of the first."""
        check_size(sum(len(part.tokens) for part in parts))
        spellings, tokens = pooled([(part.vocabulary.spellings, part.tokens) for part in parts])
        origins, origin_numbers = pooled([(part.origins, part.origin_numbers) for part in parts])
        return Corpus(
            parts[0].tokenizer,
            Vocabulary(spellings, parts[0].tokenizer.unit),
            tokens,
            np.concatenate([part.breaks for part in parts]),
            origins,
            origin_numbers,
            _joined_weights([(part.weights, len(part)) for part in parts]),
            _joined_weights([(part.step_weights, len(part.tokens)) for part in parts]),
            min(part.max_order for part in parts),
            any(part.has_text and len(part) for part in parts) or not len(tokens),
            next((part.parser for part in parts if part.parser), None),
            _joined_numbers([(part.labels, len(part.tokens)) for part in parts], np.uint32),
            _joined_numbers([(part.parts, len(part)) for part in parts], np.int32),
        )

    @property
    def passage_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def place_weights(self) -> Floats | None:
        """(n,) the weight of the step that leaves each place, unless each weighs 1."""
        if self.weights is None:
            return self.step_weights
        weights = np.repeat(self.weights, self.passages.lengths + 1)
        return weights if self.step_weights is None else weights * self.step_weights


def check_size(token_count: int) -> None:
    if token_count > MAX_TOKENS:
        raise BadSource(f"The text is too large: a model holds at most {MAX_TOKENS:,} tokens. Use a part of it.")


def _joined_weights(parts: list[tuple[Floats | None, int]]) -> Floats | None:
    if all(weights is None for weights, _ in parts):
        return None
    return np.concatenate([np.ones(size) if weights is None else weights for weights, size in parts])


def _joined_numbers(parts: list[tuple[Ints | None, int]], kind: type) -> Ints | None:
    if all(numbers is None for numbers, _ in parts):
        return None
    return np.concatenate([np.zeros(size, kind) if numbers is None else numbers for numbers, size in parts])


def _renumbered(items: list[Item], numbers: Ints) -> tuple[list[Item], Ints]:
    """The items in use, by first appearance, and their new numbers."""
    first_seen = np.full(len(items), len(numbers))
    np.minimum.at(first_seen, numbers, np.arange(len(numbers)))
    used = np.argsort(first_seen)[: np.count_nonzero(first_seen < len(numbers))]
    new_numbers = np.zeros(len(items), np.int32)
    new_numbers[used] = np.arange(len(used))
    return [items[number] for number in used.tolist()], new_numbers[numbers]


def pooled(parts: list[tuple[list[Item], Ints]]) -> tuple[list[Item], Ints]:
    """Several numberings as one."""
    pool = list(dict.fromkeys(chain.from_iterable(items for items, _ in parts)))
    numbering = {item: number for number, item in enumerate(pool)}
    renumbered = [np.array([numbering[item] for item in items], np.int32)[numbers] for items, numbers in parts]
    return pool, np.concatenate(renumbered)
