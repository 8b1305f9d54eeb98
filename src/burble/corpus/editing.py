"""Blend corpora, and find the passages that are to be forgotten."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np

from burble.corpus.corpus import Corpus
from burble.corpus.paths import sources_meant
from burble.engine.arrays import BOUNDARY, Bools, Ints
from burble.errors import BadOption, BadSource
from burble.text.documents import Document, author_key
from burble.text.passages import split_passages

_MAX_WEIGHT_RATIO = 1e12


def combine(parts: Sequence[Corpus]) -> Corpus:
    """The passages of all the parts, which must be cut into the same kind of token."""
    kinds = dict.fromkeys(map(_kind, parts))
    if len(kinds) > 1:
        raise BadSource(f"Models of {' and of '.join(kinds)} do not mix. Train them with the same options.")
    return parts[0] if len(parts) == 1 else Corpus.concatenate(parts)


def blend(parts: Sequence[Corpus], shares: Sequence[float]) -> Corpus:
    """A corpus in which each part begins its share of the walks, whatever its size."""
    if len(shares) != len(parts):
        raise BadOption(f"weights needs one number for each of the {len(parts)} sources, not {len(shares)}.")
    if not all(isinstance(share, Real) and 0 <= share < 1e308 for share in shares) or not any(shares):
        raise BadOption("weights must be numbers of 0 or more, under 1e308, and not all 0.")
    if any(0 < share < max(shares) / _MAX_WEIGHT_RATIO for share in shares):
        raise BadOption(
            f"weights can differ by a factor of at most {_MAX_WEIGHT_RATIO:g}. Use 0 to leave a source out."
        )
    voiced = [(part, share / max(shares)) for part, share in zip(parts, shares, strict=True) if share and len(part)]
    if not voiced:
        return parts[0].keeping(np.zeros(len(parts[0]), np.bool_))
    scale = sum(len(part) for part, _ in voiced) / sum(share for _, share in voiced)
    return combine(
        [
            replace(
                part,
                weights=part.passage_weights * (share * scale / part.passage_weights.sum()),
                parts=np.full(len(part), number, np.int32),
            )
            for number, (part, share) in enumerate(voiced, 1)
        ]
    )


def passages_from(corpus: Corpus, source: str | None, author: str | None) -> Bools:
    """The passages of this source and by this author; `None` matches any."""
    sources = None if source is None else sources_meant((origin.source for origin in corpus.origins), source)
    matches = [
        (sources is None or origin.source in sources)
        and (author is None or author_key(origin.author or "") == author_key(author))
        for origin in corpus.origins
    ]
    return np.array(matches, np.bool_)[corpus.origin_numbers]


def passages_saying(corpus: Corpus, text: str) -> Bools:
    """The passages that spell this text, however it was cut up; failing that, any of its lines or sentences."""
    document = Document(text)
    found = _consecutive_passages(corpus, corpus.number(corpus.tokens_of(text)))
    if found.any():
        return found
    pieces = [p for split in (corpus.tokenizer.split, "line", "sentence") for p in split_passages(document, split)[0]]
    wanted = {corpus.number(corpus.tokens_of(piece)).tobytes() for piece in set(pieces)}
    spans = corpus.passages
    for number in np.flatnonzero(np.isin(spans.lengths * corpus.tokens.itemsize, list(map(len, wanted)))).tolist():
        start = spans.starts[number]
        found[number] = corpus.tokens[start : start + spans.lengths[number]].tobytes() in wanted
    return found


def _consecutive_passages(corpus: Corpus, tokens: Ints) -> Bools:
    """The passages in any run of whole passages whose tokens are these."""
    found = np.zeros(len(corpus), np.bool_)
    if not len(tokens) or not len(corpus):
        return found
    flat = corpus.tokens[corpus.tokens != BOUNDARY]
    edges = np.append(0, np.cumsum(corpus.passages.lengths))
    openers = np.flatnonzero(corpus.passages.first == tokens[0])
    closers = np.minimum(edges.searchsorted(edges[openers] + len(tokens)), len(corpus))
    aligned = edges[closers] - edges[openers] == len(tokens)
    for opener, closer in zip(openers[aligned].tolist(), closers[aligned].tolist(), strict=True):
        if np.array_equal(flat[edges[opener] : edges[closer]], tokens):
            found[opener:closer] = True
    return found


def _kind(corpus: Corpus) -> str:
    tokenizer = corpus.tokenizer
    kind = {"word": "words", "char": "characters", "token": "your own tokens"}[tokenizer.unit]
    if tokenizer.fold:
        kind = f"folded {kind}"
    if tokenizer.split == "document":
        kind += " in whole documents"
    return kind
