"""See a model's text as a reader does: as words and full stops, whatever their case and the marks around them.

    “Mr. Vale,” I said. “Use C#!”   ->   mr  vale  i  said  .  use  c#  !

Those are the words' keys. Their spellings keep the marks that belong to them, as "Mr." and "C#" do.
"""

import re
from collections import Counter
from functools import cached_property

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Ints
from burble.text.lexicon import without_punctuation
from burble.text.punctuation import ends_sentence, is_final

_OWN_OPENING = re.compile(r"(?:[#@]|(?<!\.)\.)\Z")  # as in #tag, @ann and .NET


class Words:
    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus = corpus = snapshot.by_word.corpus
        self._is_literal = corpus.tokenizer.unit == "token"  # tokens of the user's own are words just as they are
        self._spellings, stops = self._parted(corpus.vocabulary.spellings)
        keys = list(map(self._key, self._spellings))
        # Numbered in alphabetical order, the words that begin alike are one range. The boundary's key is "".
        self.keys = sorted({*keys, *stops})
        self._numbers = dict(zip(self.keys, range(len(self.keys)), strict=True))
        self._by_token = np.column_stack([self.numbered(keys), self.numbered(stops)])  # its word and its stop, or 0
        self._chosen: dict[int, str] = {}
        self.nbytes = 300 * len(keys)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Words":
        return snapshot.cache.get("words", lambda: cls(snapshot))

    def learned(self) -> tuple[Ints, Ints]:
        """All the words, with a boundary before each passage; and the place of the token that each is from."""
        tokens = self._corpus.tokens
        both = self._by_token.take(tokens, axis=0)
        kept = both != BOUNDARY
        kept[:, 0] |= tokens == BOUNDARY
        places = np.flatnonzero(kept)
        return both.take(places), places // 2

    def keys_in(self, text: str) -> list[str]:
        keys = []
        tokens = [token for token in self._corpus.tokens_of(text) if not token.isspace()]
        for spelling, stop in zip(*self._parted(tokens), strict=True):
            key = self._key(spelling)
            keys.append(key)
            # The source tells that "mr.", typed in a hurry, ends no sentence.
            if not (stop == "." and key and key in self._numbers and self.spelling(self._numbers[key]).endswith(".")):
                keys.append(stop)
        return list(filter(None, keys))

    def numbered(self, keys: list[str]) -> Ints:
        """A word that the model lacks gets a number past the last."""
        return np.array([self._numbers.get(key, len(self.keys)) for key in keys], np.int32)

    def is_stop(self, key: str) -> bool:
        return not self._is_literal and len(key) == 1 and ends_sentence(key)

    def spelling(self, word: int) -> str:
        """The commonest. It is kept, because a common word in a large text has hundreds."""
        if word not in self._chosen:
            tokens, first = self._tokens
            uses = Counter[str]()
            for token in tokens[first[word] : first[word + 1]].tolist():
                uses[self._spellings[token]] += self._corpus.counts.item(token)
            self._chosen[word] = max(uses, key=uses.__getitem__, default=self.keys[word])
        return self._chosen[word]

    @cached_property
    def _tokens(self) -> tuple[Ints, Ints]:
        """The tokens in the order of their words, and where those of each word begin."""
        words = self._by_token[:, 0]
        tokens = words.argsort(kind="stable")
        return tokens, words[tokens].searchsorted(np.arange(len(self.keys) + 1))

    def _key(self, spelling: str) -> str:
        return spelling if self._is_literal else spelling.removesuffix(".").casefold().replace("’", "'")

    def _parted(self, tokens: list[str]) -> tuple[list[str], list[str]]:
        """The word of each token, and the stop that follows it. Either may be empty."""
        words, stops = list(tokens), [""] * len(tokens)
        if not self._is_literal:
            for place, bare in enumerate(without_punctuation(tokens)):
                if bare != tokens[place]:
                    words[place], stops[place] = _word_and_stop(tokens[place], bare)
        return words, stops


def _word_and_stop(token: str, bare: str) -> tuple[str, str]:
    before, word, after = token.partition(bare) if bare else ("", "", token)
    if opening := _OWN_OPENING.search(before):
        word = opening[0] + word
    if word and after[:1] in ("#", "%"):
        word, after = word + after[0], after[1:]
    elif word and after[:1] == "." and not is_final(word + "."):
        word, after = word + ".", after[1:]
    return word, next(filter(ends_sentence, after), "") if ends_sentence(after) else ""
