"""Offer partners for a cut: other gaps that follow the same words and, under `grammar`, have the same label.

There are two ways to find them. For the gap in "sat on the | roof":

- `AnyPartners` picks among all the places of "on the" in the index. About one in ten turns out to have the label, and
  each that is tried may have to be labelled first. It needs no preparation, so it suits a few particular gaps.
- `ListedPartners` labels some passages and sorts their gaps. All that it offers have the label, at no further cost.
"""

from typing import NamedTuple, Protocol

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Ints, find, firsts, owners, paired, ranges
from burble.generation import tuning
from burble.generation.contexts import contexts_of
from burble.generation.settings import Settings
from burble.grammar.arcs import UNSURE
from burble.grammar.labels import labels_of


class Partners(Protocol):
    def offered(self, gaps: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Some partners for each gap: their gaps' places in `gaps`, ascending, and their own in the corpus."""
        ...


class AnyPartners(NamedTuple):
    snapshot: Snapshot
    settings: Settings

    def offered(self, gaps: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        snapshot, settings = self
        first_rows, counts = contexts_of(snapshot, settings.order).at(gaps)
        tries = np.minimum(counts - 1, tuning.CUTS_TRIED)
        if not settings.grammar:
            return _drawn(snapshot.index.places, first_rows, counts, tries, rng)
        labels = labels_of(snapshot).at(gaps, settings.is_lenient)
        chosen, partners = _drawn(snapshot.index.places, first_rows, counts, tries * (labels != UNSURE), rng)
        kept = labels_of(snapshot).may_agree(gaps.take(chosen), labels.take(chosen), partners)
        return chosen[kept], partners[kept]


class ListedPartners:
    def __init__(self, snapshot: Snapshot, settings: Settings, numbers: Ints) -> None:
        """The gaps of these passages."""
        self._contexts, self._labels = contexts_of(snapshot, settings.order), labels_of(snapshot)
        self._is_lenient = settings.is_lenient
        passages = snapshot.corpus.passages[numbers]
        places, keys = self._keyed(gaps := ranges(passages.starts, passages.lengths))
        by_key = keys.argsort(kind="stable")
        self._places, keys = gaps[places[by_key]], keys[by_key]
        self._first = np.flatnonzero(np.append(firsts(keys), True))
        self._keys = keys[self._first[:-1]]
        self.nbytes = 24 * len(keys)

    def offered(self, gaps: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        usable, keys = self._keyed(gaps)
        groups = find(self._keys, keys) - 1
        is_listed = self._keys[groups] == keys if len(self._keys) else groups >= 0
        usable, groups = usable[is_listed], groups[is_listed]
        counts = self._first[groups + 1] - self._first[groups]
        chosen, partners = _drawn(
            self._places, self._first[groups], counts, np.minimum(counts, tuning.LISTED_TRIED), rng
        )
        return usable[chosen], partners

    def _keyed(self, gaps: Ints) -> tuple[Ints, Ints]:
        """Which gaps can have a partner, and for each a number that its partners share."""
        (first_rows, counts), labels = self._contexts.at(gaps), self._labels.at(gaps, self._is_lenient)
        usable = np.flatnonzero((counts > 1) & (labels != UNSURE))
        return usable, paired(first_rows[usable], labels[usable])


def partners_in(snapshot: Snapshot, settings: Settings, is_long_job: bool = False) -> Partners:
    """From the whole source. They are listed if that takes little time, or if the job is long enough to repay it."""
    if not settings.grammar:
        return AnyPartners(snapshot, settings)
    is_quick = not labels_of(snapshot).are_dear or is_long_job
    if len(snapshot.corpus.tokens) > (tuning.MOST_LISTED if is_quick else tuning.FEWEST_LISTED):
        return AnyPartners(snapshot, settings)
    key = ("partners", settings.order, settings.is_lenient)
    return snapshot.cache.get(key, lambda: ListedPartners(snapshot, settings, np.arange(len(snapshot.corpus))))


def _drawn(places: Ints, first: Ints, counts: Ints, tries: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """So many random tries from each range of `places`, with the number of the range that each is from."""
    chosen = owners(tries)
    return chosen, places.take(first.take(chosen) + (rng.random(len(chosen)) * counts.take(chosen)).astype(np.int32))
