"""Make a corpus from documents, a few thousand words at a time so that their strings never pile up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress, count
from typing import NamedTuple

import numpy as np

from burble.corpus.corpus import Corpus, Origin, check_size
from burble.engine.arrays import BOUNDARY, Ints
from burble.errors import BadSource
from burble.limits import check_time
from burble.text.documents import Document
from burble.text.passages import Break, split_passages
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary

_CHUNK = 100_000  # characters, or tokens of the user's own


class Chunk(NamedTuple):
    """Some passages: the tokens, break and origin of each."""

    tokens: list[list[str]]
    breaks: list[int]
    origins: list[tuple[str, str | None]]


def corpus_of_documents(
    documents: Iterable[Document], tokenizer: Tokenizer, progress: Callable[[int], None] | None = None
) -> Corpus:
    """`progress` is told now and then how many characters have been learned."""
    return _numbered(_document_chunks(documents, tokenizer, progress), tokenizer)


def corpus_of_sequences(sequences: Iterable[Iterable[object]]) -> Corpus:
    return _numbered(_sequence_chunks(sequences), Tokenizer("token", "line"))


def _document_chunks(
    documents: Iterable[Document], tokenizer: Tokenizer, progress: Callable[[int], None] | None
) -> Iterator[Chunk]:
    passages: list[str] = []
    breaks: list[int] = []
    origins: list[tuple[str, str | None]] = []
    size = done = 0
    for document in documents:
        origin = document.source, document.author
        for passage, after in zip(*split_passages(document, tokenizer.split), strict=True):
            passages.append(passage)
            breaks.append(after)
            origins.append(origin)
            size += len(passage)
            if size > _CHUNK:
                yield Chunk(tokenizer.tokens(passages), breaks, origins)
                passages, breaks, origins, size, done = [], [], [], 0, done + size
                if progress:
                    progress(done)
    yield Chunk(tokenizer.tokens(passages), breaks, origins)


def _sequence_chunks(sequences: Iterable[Iterable[object]]) -> Iterator[Chunk]:
    passages: list[list[str]] = []
    size = 0
    for number, sequence in enumerate(sequences, 1):
        if isinstance(sequence, str | bytes) or not isinstance(sequence, Iterable):
            raise BadSource(
                f"Sequence {number} is {type(sequence).__name__}, not a list of tokens. For text, use from_text."
            )
        passages.append(list(map(str, sequence)))
        if not all(map(str.strip, passages[-1])):
            raise BadSource(f"Sequence {number} has a blank token. Tokens are joined by spaces, so each must show.")
        size += len(passages[-1])
        if size > _CHUNK:
            yield Chunk(passages, [Break.LINE] * len(passages), [("", None)] * len(passages))
            passages, size = [], 0
    yield Chunk(passages, [Break.LINE] * len(passages), [("", None)] * len(passages))


def _numbered(chunks: Iterable[Chunk], tokenizer: Tokenizer) -> Corpus:
    numbers = defaultdict(count(BOUNDARY + 1).__next__, {"": BOUNDARY})
    origins: dict[tuple[str, str | None], int] = defaultdict(count().__next__)
    tokens: list[Ints] = []
    breaks: list[int] = []
    origin_numbers: list[int] = []
    total = 0
    for chunk in chunks:
        check_time()
        if not all(chunk.tokens):
            chunk = Chunk._make(list(compress(column, chunk.tokens)) for column in chunk)
        lengths = np.fromiter(map(len, chunk.tokens), np.int64, len(chunk.tokens))
        size = int(lengths.sum())
        check_size(total := total + size + len(lengths))
        numbered = np.fromiter(map(numbers.__getitem__, chain.from_iterable(chunk.tokens)), np.int32, size)
        tokens.append(np.insert(numbered, np.cumsum(lengths) - lengths, BOUNDARY))
        breaks += chunk.breaks
        origin_numbers += map(origins.__getitem__, chunk.origins)
    return Corpus(
        tokenizer,
        Vocabulary(list(numbers), tokenizer.unit),
        np.concatenate(tokens),
        np.array(breaks, np.uint8),
        list(map(Origin._make, origins)),
        np.array(origin_numbers, np.int32),
    )
