"""Count what a model has learned."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from burble.corpus.corpus import Corpus


class Summary(NamedTuple):
    """How a model reads text, and how much it has learned from where and whom."""

    unit: str
    split: str
    fold: bool
    passages: int
    tokens: int
    different_tokens: int
    sources: Counter[str]  # passages from each
    authors: Counter[str]


def summarise(corpus: Corpus) -> Summary:
    sources: Counter[str] = Counter()
    authors: Counter[str] = Counter()
    for origin, count in zip(corpus.origins, np.bincount(corpus.origin_numbers).tolist(), strict=True):
        if origin.source:
            sources[origin.source] += count
        if origin.author:
            authors[origin.author] += count
    how, tokens = corpus.tokenizer, len(corpus.tokens) - len(corpus)
    return Summary(how.unit, how.split, how.fold, len(corpus), tokens, len(corpus.vocabulary) - 1, sources, authors)
