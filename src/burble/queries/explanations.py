"""Trace a text back to the passages that it was pieced together from."""

from typing import NamedTuple

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Spans
from burble.engine.copies import copied_runs
from burble.errors import BadOption

MAX_TOKENS = 10_000


class Run(NamedTuple):
    """Tokens that stand together in the text, from number `start` up to `end`, and in one learned passage."""

    text: str
    start: int
    end: int
    source: str
    author: str | None


def explain(text: str, snapshot: Snapshot) -> list[Run]:
    corpus = snapshot.corpus
    tokens = corpus.number(corpus.tokens_of(text))
    if len(tokens) > MAX_TOKENS:
        raise BadOption(f"explain takes at most {MAX_TOKENS:,} tokens at a time, not {len(tokens):,}.")
    if not len(corpus):
        return []
    starts, lengths, places = copied_runs(snapshot.index, tokens)
    texts = corpus.spell(Spans(tokens, starts, lengths))
    origins = [corpus.origins[number] for number in corpus.origin_numbers[corpus.passage_at(places)].tolist()]
    runs = zip(texts, starts.tolist(), (starts + lengths).tolist(), origins, strict=True)
    return [Run(text, start, end, *origin) for text, start, end, origin in runs if text]
