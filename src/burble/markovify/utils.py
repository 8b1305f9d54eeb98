"""markovify's combine: counts times weights, summed, with nothing normalised."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from burble.importing.parsing import Table, in_bulk
from burble.markovify.chain import Chain
from burble.markovify.counts import Counts
from burble.markovify.runs import Runs
from burble.markovify.text import Text

_MAX_WEIGHT = 1e6  # and its inverse: beyond these, sums over a whole array would lose the smaller counts


@in_bulk()
def combine(models: Sequence[Any], weights: Sequence[float] | None = None) -> Any:
    """One model of the same kind as these Texts, Chains, model dictionaries or lists of their items."""
    weights = [1] * len(models) if weights is None else weights
    if len(models) != len(weights):
        raise ValueError("`models` and `weights` must be of one length.")
    sources = list(map(_source, models))
    if len({each.order if isinstance(each, Counts) else len(next(iter(each))) for each in sources}) != 1:
        raise ValueError("`models` must be one or more, all of one state size.")
    if len(set(map(type, models))) != 1:
        raise ValueError("`models` must all be of one type.")
    first = models[0]
    is_ours = type(first).__init__ in (Text.__init__, Chain.__init__)  # or it may look at what it is given
    is_plain = is_ours and all(isinstance(each, Counts) for each in sources)
    is_plain &= all(type(weight) in (int, float) and 1 / _MAX_WEIGHT < weight < _MAX_WEIGHT for weight in weights)
    total = _joined(sources, weights) if is_plain else _summed(sources, weights)
    if isinstance(first, Text):
        combined = first.from_chain(total, parsed_sentences=_sentences(models, total))
        combined.chain._is_lent &= not is_ours
        return combined
    if isinstance(first, Chain):
        return Chain.from_json(total)
    assert isinstance(total, dict)
    return total if isinstance(first, dict) else list(total.items())


def _source(model: Any) -> Any:
    chain = model.chain if isinstance(model, Text) else model
    if isinstance(chain, Chain):
        if chain.compiled:
            raise ValueError("A compiled model cannot be combined. Combine first, and compile the result.")
        return chain._source
    if not isinstance(chain, list | dict):
        raise ValueError("`models` must be Texts, Chains, model dictionaries or lists of their items.")
    return dict(chain)


def _joined(sources: list[Counts], weights: Sequence[float]) -> Counts:
    parts = [
        np.full(len(each.runs.tokens), weight) if each.weights is None else each.weights * weight
        for each, weight in zip(sources, weights, strict=True)
    ]
    return Counts(Runs.joined([each.runs for each in sources]), sources[0].order, np.concatenate(parts))


def _summed(sources: list[Counts | Table], weights: Sequence[float]) -> Table:
    total: Table = {}
    for source, weight in zip(sources, weights, strict=True):
        for state, followers in (source.table() if isinstance(source, Counts) else source).items():
            counts = total.setdefault(state, {})
            for item, count in followers.items():
                counts[item] = counts.get(item, 0) + count * weight
    return total


def _sentences(texts: Sequence[Text], total: Counts | Table) -> Runs | list[list[str]] | None:
    """Those of the texts that kept theirs."""
    if isinstance(total, Counts) and all(
        text._original is _source(text).runs and "parsed_sentences" not in vars(text) for text in texts
    ):
        return total.runs
    return [sentence for text in texts if text.retain_original for sentence in text.parsed_sentences] or None
