"""Make a corpus from documents, some thousand words at a time so that their strings never pile up."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import compress, count

import numpy as np

from burble.corpus.corpus import Corpus, Origin, check_size
from burble.engine.arrays import Ints
from burble.errors import BadSource
from burble.limits import check_time
from burble.text.documents import Document
from burble.text.numbering import Numbering
from burble.text.passages import Break, passages_in_parts
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary

_CHUNK = 100_000  # characters, or tokens of the user's own


def corpus_of_documents(
    documents: Iterable[Document], tokenizer: Tokenizer, progress: Callable[[int], None] | None = None
) -> Corpus:
    """`progress` is told now and then how many characters have been learned."""
    growing = _Growing(tokenizer)
    waiting: list[str] = []
    size = done = 0
    for document in documents:
        for passages, breaks in passages_in_parts(document, tokenizer.split):
            if tokenizer.fold:
                passages = [passage.strip() for passage in tokenizer.folded(passages)]
                passages, breaks = list(filter(None, passages)), list(compress(breaks, passages))
            growing.describe(breaks, (document.source, document.author))
            waiting += passages
            size += sum(map(len, passages))
            if size > _CHUNK:
                step = -(-len(waiting) // (size // _CHUNK))
                for start in range(0, len(waiting), step):
                    done += growing.add_texts(waiting[start : start + step])
                    if progress:
                        progress(done)
                waiting, size = [], 0
    growing.add_texts(waiting)
    return growing.corpus()


def corpus_of_sequences(sequences: Iterable[Iterable[object]]) -> Corpus:
    growing = _Growing(Tokenizer("token", "line"))
    waiting: list[list[str]] = []
    size = 0
    for number, sequence in enumerate(sequences, 1):
        if isinstance(sequence, str | bytes) or not isinstance(sequence, Iterable):
            raise BadSource(
                f"Sequence {number} is {type(sequence).__name__}, not a list of tokens. For text, use from_text."
            )
        if tokens := list(map(str, sequence)):
            if not all(map(str.strip, tokens)):
                raise BadSource(f"Sequence {number} has a blank token. Tokens are joined by spaces, so each must show.")
            growing.describe([Break.LINE], ("", None))
            waiting.append(tokens)
            size += len(tokens)
        if size > _CHUNK:
            growing.add_tokens(waiting)
            waiting, size = [], 0
    growing.add_tokens(waiting)
    return growing.corpus()


class _Growing:
    """The parts of a corpus so far."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._numbering = tokenizer, Numbering()
        self._tokens: list[Ints] = []
        self._size = 0
        self._breaks = bytearray()
        self._origins: dict[tuple[str, str | None], int] = defaultdict(count().__next__)
        self._origin_numbers: list[int] = []

    def describe(self, breaks: list[int], origin: tuple[str, str | None]) -> None:
        """Say of the next passages what follows each, and where they are from."""
        if breaks:
            self._breaks.extend(breaks)
            self._origin_numbers += [self._origins[origin]] * len(breaks)

    def add_texts(self, passages: list[str]) -> int:
        """Returns their number of characters."""
        self._add(self._tokenizer.numbered(passages, self._numbering))
        return sum(map(len, passages))

    def add_tokens(self, passages: list[list[str]]) -> None:
        self._add(self._numbering.of_tokens(passages))

    def corpus(self) -> Corpus:
        return Corpus(
            self._tokenizer,
            Vocabulary(list(self._numbering.numbers), self._tokenizer.unit),
            np.concatenate(self._tokens),
            np.frombuffer(self._breaks, np.uint8),
            list(map(Origin._make, self._origins)),
            np.array(self._origin_numbers, np.int32),
        )

    def _add(self, tokens: Ints) -> None:
        check_time()
        self._size += len(tokens)
        check_size(self._size)
        self._tokens.append(tokens)
