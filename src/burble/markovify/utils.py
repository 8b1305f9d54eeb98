"""markovify's combine: counts times weights, summed, with nothing normalised."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from burble.importing.parsing import Table, in_bulk
from burble.markovify.chain import Chain, as_own
from burble.markovify.counts import Counts
from burble.markovify.hooks import is_default
from burble.markovify.runs import Runs
from burble.markovify.text import Text

_MAX_SPREAD = 2**40  # of all the weight to the least: beyond it, sums over a whole array would lose the smaller counts
_MAX_REPEATS = 16  # of the average step, before a dictionary is smaller and quicker than the runs
_SMALL = 50_000  # tokens


@in_bulk()
def combine(models: Sequence[Any], weights: Sequence[float] | None = None) -> Any:
    """One model of the same kind as these Texts, Chains, model dictionaries or lists of their items."""
    weights = [1] * len(models) if weights is None else list(weights)
    if len(models) != len(weights):
        raise ValueError("`models` and `weights` must be of one length.")
    models = list(map(as_own, models))
    sources = list(map(_source, models))
    if len({each.order if isinstance(each, Counts) else len(next(iter(each), ())) for each in sources}) != 1:
        raise ValueError("`models` must be one or more, all of one state size.")
    if len(set(map(type, models))) != 1:
        raise ValueError("`models` must all be of one type.")
    first = models[0]
    is_seen = isinstance(first, Text) and not is_default(first, "from_chain")  # by the program's own code
    is_private = isinstance(first, Text) and first._takes_runs() and not is_seen
    may_share = is_private and not as_own(first.chain)._is_lent  # neither table will ever be edited
    total = (None if is_seen else _joined(sources, weights)) or _summed(sources, weights, may_share)
    if isinstance(first, Text):
        combined = first.from_chain(total, parsed_sentences=_sentences(models, total, is_private))
        combined.chain._is_lent &= not is_private
        return combined
    if isinstance(first, Chain):
        return Chain.from_json(total)
    assert isinstance(total, dict)
    return total if isinstance(first, dict) else list(total.items())


def get_model_dict(thing: Any) -> Any:
    """The model dictionary of anything that `combine` takes."""
    source, chain = _source(thing), as_own(thing.chain if isinstance(thing, Text) else thing)
    return chain.model if isinstance(chain, Chain) else source


def _source(model: Any) -> Any:
    chain = as_own(model.chain if isinstance(model, Text) else model)
    if isinstance(chain, Chain):
        if chain.compiled:
            raise ValueError("A compiled model cannot be combined. Combine first, and compile the result.")
        return chain._source
    if not isinstance(chain, list | dict):
        raise ValueError(
            "`models` must be Texts, Chains, model dictionaries or lists of their items. "
            "Move a Text of markovify's own class across as JSON: Text.from_json(old.to_json())."
        )
    return chain if isinstance(chain, dict) else dict(chain)


def _joined(sources: list[Any], weights: Sequence[float]) -> Counts | Table | None:
    """The runs of each model in turn, with a weight for every step; or None if arrays cannot hold the sum."""
    are_plain = all(isinstance(weight, int | float | np.integer) and 0 <= weight < _MAX_SPREAD for weight in weights)
    if not (are_plain and all(isinstance(each, Counts) for each in sources)):
        return None
    sizes = [len(each.runs.tokens) for each in sources]
    factors = np.array(weights)
    steps = np.repeat(factors.astype(float), sizes)
    is_whole = factors.dtype.kind != "f"
    for each, end, size in zip(sources, accumulate(sizes), sizes, strict=True):
        if each.weights is not None:
            steps[end - size : end] *= each.weights
            is_whole &= each.weights.dtype.kind != "f"
    if steps.sum() > _MAX_SPREAD * steps.min(where=steps > 0, initial=1):
        return None
    kept = None if is_whole and (steps == 1).all() else steps.astype(np.int64) if is_whole else steps
    counts = Counts(Runs.joined([each.runs for each in sources]), sources[0].order, kept)
    # A program that adds the same text again and again would make the runs grow without end. Look at each doubling.
    has_doubled = len(steps).bit_length() > max(_SMALL, *sizes).bit_length()
    return counts.table() if has_doubled and len(steps) > _MAX_REPEATS * counts.count_steps() else counts


def _summed(sources: list[Counts | Table], weights: Sequence[float], may_share: bool) -> Table:
    total: Table = {}
    shared: Table = {}  # the first model's rows, each of which is copied only if it changes
    for source, weight in zip(sources, weights, strict=True):
        table = source.table() if isinstance(source, Counts) else source
        if source is sources[0] and not total and weight == 1 and type(weight) is int:
            shared = table if may_share else {}
            is_own = may_share or table is not source
            total = table.copy() if is_own else dict(zip(table, map(dict.copy, table.values()), strict=True))
            continue
        for state, followers in table.items():
            counts = total.setdefault(state, {})
            if state in shared and counts is shared[state]:
                counts = total[state] = counts.copy()
            for item, count in followers.items():
                counts[item] = counts.get(item, 0) + count * weight
    return total


def _sentences(texts: Sequence[Text], total: Counts | Table, as_runs: bool) -> Runs | list[list[str]] | None:
    """Those of the texts that kept theirs."""
    kept = [text for text in texts if text.retain_original]
    parts = [runs for text in kept if (runs := text._untouched)]
    if not (as_runs and 0 < len(parts) == len(kept)):
        return [sentence for text in kept for sentence in text._sentence_lists()] or None
    if isinstance(total, Counts) and parts == [_source(text).runs for text in texts]:
        return total.runs
    return Runs.joined(parts)
