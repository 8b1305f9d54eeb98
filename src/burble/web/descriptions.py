"""Describe a model for the API: its size, its authors, and a fingerprint that tells it from others."""

import json
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import numpy as np

from burble.corpus.corpus import Corpus
from burble.model import Model, snapshot_of
from burble.text.documents import author_key
from burble.web.schemas import Author, Description

_AUTHORS_LISTED = 1_000


def described(
    model: Model,
    key: str,
    sources: Sequence[str],
    reading: dict[str, Any],
    warnings: Sequence[str] = (),
    left_out: dict[str, int] | None = None,
) -> Description:
    summary, corpus = model.info(), snapshot_of(model).corpus
    return {
        "id": key,
        "sources": list(sources),
        "reading": {name: _unwrapped(value) for name, value in reading.items()},
        "unit": summary.unit,
        "passages": summary.passages,
        "tokens": summary.tokens,
        "has_text": corpus.has_text,
        "max_order": corpus.max_order,
        "authors": _authors_of(corpus),
        "warnings": list(warnings),
        "left_out": left_out or {},
    }


def fingerprint(model: Model, description: Description) -> str:
    """The same whenever a server is started on the same text, read in the same way."""
    corpus = snapshot_of(model).corpus
    digest = sha256(json.dumps(description, default=str).encode())
    for array in (corpus.tokens, corpus.vocabulary.strings.data):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:24]


def _unwrapped(value: object) -> object:
    """One author or column is told as a string, although it came as a list."""
    match value:
        case [str(only)]:
            return only
    return value


def _authors_of(corpus: Corpus) -> list[Author]:
    """Spellings that `author` does not tell apart, such as "Sam" and "sam", are listed once, as the commonest."""
    passages = np.bincount(corpus.origin_numbers).tolist()
    tokens = np.bincount(corpus.origin_numbers, corpus.passages.lengths).tolist()
    spellings: dict[str, Counter[str]] = {}
    sizes: Counter[str] = Counter()
    for origin, passage_count, token_count in zip(corpus.origins, passages, tokens, strict=True):
        if origin.author:
            key = author_key(origin.author)
            spellings.setdefault(key, Counter())[origin.author] += passage_count
            sizes[key] += int(token_count)
    authors: list[Author] = [
        {"name": names.most_common(1)[0][0], "passages": names.total(), "tokens": sizes[key]}
        for key, names in spellings.items()
    ]
    return sorted(authors, key=lambda author: -author["passages"])[:_AUTHORS_LISTED]
