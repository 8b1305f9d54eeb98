"""One unchanging state of a model: its corpus, and all that has been derived from it so far."""

from dataclasses import replace
from functools import cached_property

from burble.corpus.cache import Cache
from burble.corpus.corpus import Corpus
from burble.corpus.editing import combine
from burble.corpus.learning import corpus_of_documents
from burble.engine.arrays import Bools
from burble.engine.index import Index
from burble.engine.index_chain import RowChain
from burble.engine.transitions import Transitions
from burble.errors import BadOption
from burble.text.documents import Document
from burble.text.lexicon import Lexicon
from burble.text.punctuation import is_final
from burble.text.tokens import Tokenizer

_CACHE_BYTES = 600_000_000
_CACHE_BYTES_PER_TOKEN = 100  # so that a huge model still has room for the chains in use
_BYTES_PER_TOKEN, _BYTES_PER_SPELLING = 24, 400  # with the index, and with the lexicon
_HUGE = 8_000_000  # tokens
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

    def relabelled(self, corpus: Corpus) -> "Snapshot":
        """For a corpus with the same tokens, which can keep the index."""
        return Snapshot(corpus, self._index)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.corpus.vocabulary)

    def chain(self, order: int, temperature: float = 1, by_sentence: bool = False) -> Transitions:
        """The chain of this order. `by_sentence` makes a walk through whole documents stop with each sentence."""
        self.check_order(order)

        def make() -> Transitions:
            if temperature != 1:
                return self.chain(order, 1, by_sentence).tempered(temperature)
            if by_sentence:
                return self.chain(order).cut_after(self.final_tokens)
            weights = self.corpus.place_weights
            chain = Transitions.of_order(self.index, order, None if weights is None else weights[self.index.places])
            return chain if self.corpus.step_weights is None else replace(chain, is_balanced=False)

        return self.cache.get(("chain", order, temperature, by_sentence), make)

    def check_order(self, order: int) -> None:
        if order > (known := self.corpus.max_order):
            raise BadOption(f"order can be at most {known}: this model holds a chain that was saved without its text.")

    def walkable(self, order: int, temperature: float, by_sentence: bool) -> Transitions | RowChain:
        """The chain, or something that is quicker to make and just as good for plain walks."""
        corpus = self.corpus
        is_plain = corpus.weights is None and corpus.step_weights is None and order <= corpus.max_order
        if self.is_huge and is_plain and temperature == 1 and not by_sentence:
            return self.cache.get(("rows", order), lambda: RowChain(self.index, order))
        return self.chain(order, temperature, by_sentence)

    @property
    def is_huge(self) -> bool:
        """Whether a pass over all the tokens is too slow to wait for."""
        return len(self.corpus.tokens) > _HUGE

    @property
    def nbytes(self) -> int:
        corpus = self.corpus
        held = _BYTES_PER_TOKEN * len(corpus.tokens) + _BYTES_PER_SPELLING * len(corpus.vocabulary)
        return held + self.cache.nbytes + (self._respelled.nbytes if "_respelled" in vars(self) else 0)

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
        if unspaced.any() and corpus.share_of(unspaced) > 0.5:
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
