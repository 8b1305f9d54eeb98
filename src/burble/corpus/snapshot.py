"""One unchanging state of a model: its corpus, and all that has been derived from it so far."""

from functools import cached_property

import numpy as np

from burble.corpus.cache import Cache
from burble.corpus.corpus import Corpus
from burble.corpus.editing import combine
from burble.corpus.learning import corpus_of_documents
from burble.engine.arrays import Bools
from burble.engine.index import Index
from burble.engine.transitions import Transitions
from burble.text.documents import Document
from burble.text.lexicon import Lexicon
from burble.text.punctuation import is_final
from burble.text.tokens import Tokenizer

_CACHE_BYTES = 600_000_000
_CACHE_BYTES_PER_TOKEN = 100  # so that a huge model still has room for the chains in use
_LONG_DOCUMENT = 100  # words


class Snapshot:
    def __init__(self, corpus: Corpus, index: Index | None = None) -> None:
        self.corpus = corpus
        self.cache = Cache(max(_CACHE_BYTES, _CACHE_BYTES_PER_TOKEN * len(corpus.tokens)))
        self._index = index

    @property
    def index(self) -> Index:
        if self._index is None:
            self._index = Index.build(self.corpus.tokens)
        return self._index

    def extended(self, addition: Corpus) -> "Snapshot":
        corpus = combine([self.corpus, addition])
        return Snapshot(corpus, self._index and self._index.extended(corpus.tokens))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.corpus.vocabulary)

    def chain(self, order: int, temperature: float = 1, by_sentence: bool = False) -> Transitions:
        """The chain of this order. `by_sentence` makes a walk through whole documents stop with each sentence."""

        def make() -> Transitions:
            if temperature != 1:
                return self.chain(order, 1, by_sentence).tempered(temperature)
            if by_sentence:
                return self.chain(order).cut_after(self.final_tokens)
            weights = self.corpus.weights
            row_weights = None if weights is None else weights[self.corpus.passage_at(self.index.places)]
            return Transitions.of_order(self.index, order, row_weights)

        return self.cache.get(("chain", order, temperature, by_sentence), make)

    @cached_property
    def final_tokens(self) -> Bools:
        """Which tokens end a sentence."""
        return self.corpus.vocabulary.where(is_final)

    @cached_property
    def has_long_documents(self) -> bool:
        """Whether passages are whole documents, too long to be asked for one at a time."""
        corpus = self.corpus
        is_long = len(corpus.tokens) > _LONG_DOCUMENT * self.tokens_per_word * len(corpus)
        return corpus.tokenizer.split == "document" and is_long and bool(self.final_tokens.any())

    @cached_property
    def tokens_per_word(self) -> int:
        """Roughly how many tokens carry as much as one English word."""
        corpus = self.corpus
        unspaced = corpus.vocabulary.unspaced
        if unspaced.any() and 2 * np.sum(corpus.counts, where=unspaced) > len(corpus.tokens):
            return 2
        return 5 if corpus.tokenizer.unit == "char" else 1

    @property
    def by_word(self) -> "Snapshot":
        """The same passages as words, for the questions about words that a model of characters is asked."""
        return self._respelled if self.corpus.tokenizer.unit == "char" else self

    @cached_property
    def _respelled(self) -> "Snapshot":
        texts = self.corpus.spell(self.corpus.passages)
        return Snapshot(corpus_of_documents(map(Document, texts), Tokenizer("word", "document")))
