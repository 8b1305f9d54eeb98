"""Trace a text back to the passages that it was pieced together from."""

from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Spans
from burble.engine.copies import copied_runs
from burble.errors import BadOption

MAX_TOKENS = 10_000
_NEAR = 30  # words


class Run(NamedTuple):
    """Tokens that stand together in the text, from number `start` up to `end`, and in one learned passage."""

    text: str
    start: int
    end: int
    source: str
    author: str | None
    passage: str  # that passage, or as much of a long one as lies near the run


def explain(text: str, snapshot: Snapshot) -> list[Run]:
    corpus = snapshot.corpus
    tokens = corpus.number(corpus.tokens_of(text))
    if len(tokens) > MAX_TOKENS:
        raise BadOption(f"explain takes at most {MAX_TOKENS:,} tokens at a time, not {len(tokens):,}.")
    if not corpus.has_text:
        raise BadOption("The model was saved without its text, so there is nothing to trace a sentence back to.")
    if not len(corpus):
        return []
    starts, lengths, places = copied_runs(snapshot.index, tokens)
    texts = corpus.spell(Spans(tokens, starts, lengths))
    numbers, near = corpus.passage_at(places), _NEAR * snapshot.tokens_per_word
    origins = [corpus.origins[number] for number in corpus.origin_numbers[numbers].tolist()]
    found = corpus.passages[numbers]
    before, after = places + 1 - lengths - found.starts, found.starts + found.lengths - places - 1
    passages = corpus.spell(found.trimmed(np.maximum(before - near, 0), np.maximum(after - near, 0)))
    runs = zip(texts, starts.tolist(), (starts + lengths).tolist(), origins, passages, strict=True)
    return [Run(text, start, end, source, by, passage) for text, start, end, (source, by), passage in runs if text]
