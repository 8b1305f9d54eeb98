"""Give each entry of a list its weight."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf

import numpy as np

from burble.corpus.corpus import Corpus
from burble.errors import BadOption
from burble.forms.naming.entries import entries_among, entries_of
from burble.forms.naming.letters import Letters, caseless
from burble.forms.naming.name_list import NameList, known_in
from burble.options.checks import is_number

_MAX_RATIO = 1e12  # beyond it, the lightest entries would be lost in rounding


def weighted_letters(source: Iterable[str], weights: Iterable[float]) -> Letters:
    """An entry of weight 0 is not learned, but is still no new name."""
    if isinstance(source, set | frozenset):
        raise BadOption("A set has no order for weights to follow. Give the entries as a list.")
    strings = list(source) if isinstance(source, Iterable) and not isinstance(source, str | bytes) else source
    entries = entries_of(strings)
    shares = _checked(weights, len(list(strings)), "entries")
    if entries != strings:  # some string is blank, or may hold several lines
        shares = [share for string, share in zip(strings, shares, strict=True) for _ in entries_of([string])]
    learned = [entry for entry, share in zip(entries, shares, strict=True) if share]
    unlearned = "\n".join(entry for entry, share in zip(entries, shares, strict=True) if not share)
    known = known_in(source) | set(caseless(unlearned).splitlines())
    return Letters(learned, np.array([share for share in shares if share]), known)


def blended_letters(corpus: Corpus) -> Letters:
    """Each part of a blend is read alone, and its entries divide its share among them."""
    entries = NameList()
    weights: list[float] = []
    for weight in np.unique(corpus.passage_weights):
        part = corpus.passages[corpus.passage_weights == weight]
        if found := entries_among(corpus.spell(part)):
            entries.add(found)
            weights += [weight * len(part) / len(found)] * len(found)
    return Letters(entries, np.array(weights), entries.known())


def shared_out(shares: Iterable[float], lists: Sequence[Sequence[str]]) -> list[float]:
    """A weight for each entry, so that each list has its share whatever its length."""
    shares = _checked(shares, len(lists), "sources")
    return [share / len(entries) for share, entries in zip(shares, lists, strict=True) for _ in entries]


def _checked(weights: Iterable[float], count: int, of_what: str) -> list[float]:
    """The weights as shares of the largest."""
    if isinstance(weights, Mapping | set | frozenset) or not isinstance(weights, Iterable):
        raise BadOption(f"weights must be a list of numbers, not {weights!r:.60}.")
    weights = list(weights)
    if len(weights) != count:
        raise BadOption(f"weights needs one number for each of the {count:,} {of_what}, not {len(weights):,}.")
    if not all(is_number(weight) and 0 <= weight < inf for weight in weights) or not any(weights):
        raise BadOption("weights must be numbers of 0 or more, and not all 0.")
    largest = max(weights)
    if min(filter(None, weights)) / largest < 1 / _MAX_RATIO:
        raise BadOption(f"weights can differ by a factor of at most {_MAX_RATIO:g}. Use 0 to leave one out.")
    return [float(weight / largest) for weight in weights]
