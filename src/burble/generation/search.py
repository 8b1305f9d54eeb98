"""The endless stream of passages that meet a request, or the reason why there are none.

One loop, `Attempt.outputs`, draws drafts, filters them and delivers what passes, until it runs out of patience. It is
first run as a probe at each of the settings in turn: if `contains="walrus"` gives the same four sentences over and over
at order 2, and twenty different ones at order 1, the search starts at order 1. It goes on down the list if those
settings run dry. At the last resort, all that can be made is listed, which may prove that there is nothing.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import chain, islice
from math import inf
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, choose
from burble.errors import NoText
from burble.generation import tuning
from burble.generation.drafts import Drafter, Method, patience_of
from burble.generation.filters import Filter
from burble.generation.refusals import nothing_learned, refusal
from burble.generation.sentences import for_passages
from burble.generation.settings import Settings, fallbacks_for, uses_grammar
from burble.generation.vetting import Vetter, spaced_out
from burble.grammar.labels import labels_of
from burble.limits import check_time
from burble.options import Options


class Plan(NamedTuple):
    fallbacks: list[Settings]  # from the first that yields enough
    method: Method = Method.FREE  # the sampler that those turned out to need


class Patience(NamedTuple):
    """What each output earns, to be spent on finding the next."""

    drafts: int
    work: int
    saved: int = 1  # how many outputs' earnings can be saved up
    refusals: int = tuning.REFUSALS  # by `accept`, in a row


class Listing(NamedTuple):
    texts: list[str]
    weights: Floats
    complete: bool
    refusals: Counter[str]

    @property
    def nbytes(self) -> int:
        return 400 * len(self.texts)


def passages(
    snapshot: Snapshot, options: Options, rng: np.random.Generator, hasty: bool = False, seen: set[str] | None = None
) -> Iterator[str]:
    """Passages for as long as there are any, and then NoText.

    A hasty search has another request to fall back on. `seen` holds what `unique` must not repeat.
    """
    return _from_sentences(snapshot, options, rng, Vetter(options, seen), hasty)


def repeating(snapshot: Snapshot, options: Options, rng: np.random.Generator) -> Iterator[str]:
    """Like `passages`, for callers that each take a few. It would sooner repeat itself than step down."""
    texts = _from_sentences(snapshot, options, rng, Vetter(options, avoids_repeats=False), False)
    # Leaving out repeats would undo the odds that a temperature or a blend asks for.
    has_odds = options.temperature != 1 or snapshot.corpus.weights is not None
    return spaced_out(texts) if options.is_automatic and uses_grammar(snapshot, options) and not has_odds else texts


def one_off(snapshot: Snapshot, options: Options, rng: np.random.Generator) -> str:
    """One passage, hastily, for a request that is unlikely to come again. The probe's own outputs will do for it."""
    snapshot = for_passages(snapshot, options)
    plan, texts = _probed(snapshot, options, rng, tuning.REPLY_PROBE)
    texts[: tuning.ENOUGH_REPLIES] = rng.permutation(np.array(texts[: tuning.ENOUGH_REPLIES], object)).tolist()
    return next(chain(filter(options.accept, texts), _searched(plan, snapshot, options, rng, Vetter(options), True)))


def at_hand(snapshot: Snapshot, options: Options, rng: np.random.Generator) -> list[str]:
    """The few passages that a quick probe finds, for a caller that can do without any."""
    return list(filter(options.accept, _probed(for_passages(snapshot, options), options, rng, tuning.REPLY_PROBE)[1]))


def plan_for(snapshot: Snapshot, options: Options) -> Plan:
    """Where among the settings to begin. It depends on neither the seed nor the temperature, so it is kept."""
    options = replace(options, seed=None, accept=None, unique=False, temperature=1)
    return snapshot.cache.get(("plan", options), lambda: _probed(snapshot, options, np.random.default_rng(0))[0])


class Attempt:
    """The search at one choice of settings."""

    def __init__(self, snapshot: Snapshot, options: Options, settings: Settings, method: Method = Method.FREE) -> None:
        self._snapshot, self._options, self._settings = snapshot, options, settings
        self.drafter, self.filter = Drafter(snapshot, options, settings, method), Filter(snapshot, options, settings)

    def outputs(self, rng: np.random.Generator, patience: Patience, vetter: Vetter) -> Iterator[str]:
        drafter, credit = self.drafter, float(min(patience.saved, tuning.FIRST_CREDIT))
        repeats = tuning.LAST_REPEATS if self._settings.is_last_resort else tuning.REPEATS
        vetter.begin(self.filter.refusals, patience.refusals, repeats)
        while credit > 0 and not drafter.proves_none and not vetter.has_given_up:
            tries, work, offered = drafter.tries, drafter.work, vetter.offered
            yield from vetter.wanted(self.filter.passing(drafter.draw(rng))[0])
            spent = max((drafter.tries - tries) / patience.drafts, (drafter.work - work) / patience.work)
            credit = min(credit - spent + vetter.offered - offered, patience.saved)

    def listed(self) -> Listing:
        def make() -> Listing:
            drafts, own_filter = self.drafter.list_all(), Filter(self._snapshot, self._options, self._settings)
            texts, places = own_filter.passing(drafts.nodes)
            return Listing(texts, drafts.weights[places], drafts.complete, own_filter.refusals)

        key = ("listing", self._settings, replace(self._options, seed=None, accept=None, unique=False))
        return self._snapshot.cache.get(key, make)


def _probed(
    snapshot: Snapshot, options: Options, rng: np.random.Generator, size: tuple[int, int] | None = None
) -> tuple[Plan, list[str]]:
    """The plan, and the different outputs that were seen on the way, the soundest first."""
    if not len(snapshot.corpus):
        raise nothing_learned()
    fallbacks = fallbacks_for(snapshot, options)
    found: dict[str, None] = {}
    while not (settings := fallbacks[0]).is_last_resort and not _is_sure_to_yield(snapshot, options, settings):
        wanted, drafts_each = size or _probe_size(snapshot, options, settings)
        attempt = Attempt(snapshot, options, settings._replace(is_probed=True))
        patience = Patience(drafts_each, tuning.WORK_PER_DRAFT * patience_of(snapshot), wanted)
        texts = list(islice(attempt.outputs(rng, patience, Vetter(Options(), avoids_repeats=False)), wanted))
        found |= dict.fromkeys(texts)
        # A rare word's next settings break more sentences than not, so a few of its last sound splices will do.
        is_last_sound = options.has_phrase and settings.is_lenient and settings.spliced
        enough = tuning.FEWEST_SOUND if is_last_sound else tuning.DISTINCT * wanted
        if len(set(texts)) >= enough or (size and len(found) >= tuning.ENOUGH_REPLIES):
            return Plan(fallbacks, attempt.drafter.method), list(found)
        fallbacks = fallbacks[1:]
    return Plan(fallbacks), list(found)


def _is_sure_to_yield(snapshot: Snapshot, options: Options, settings: Settings) -> bool:
    is_steered = options.has_phrase or options.mix or options.order or options.max_copy or options.max_copy_words
    is_short = (options.max_words or inf) < tuning.ROOMY_WORDS or (options.max_chars or inf) < tuning.ROOMY_CHARS
    is_large = len(snapshot.corpus.tokens) >= tuning.UNPROBED_SOURCE * snapshot.tokens_per_word
    if not settings.spliced or not is_large or is_steered or is_short or options.min_words or options.min_chars:
        return False
    return labels_of(snapshot).are_dear  # other labels are scarcer, and cheap to probe


def _probe_size(snapshot: Snapshot, options: Options, settings: Settings) -> tuple[int, int]:
    if settings.spliced:
        is_late = settings.is_lenient or (settings.grammar and settings.copy_share == tuning.RARE_SHARE)
        return tuning.LAST_SOUND_PROBE if is_late else tuning.SPLICED_PROBE
    # A huge source's drafts are dear, and seldom alike.
    return tuning.STEERED_PROBE if options.has_phrase or snapshot.is_huge or settings.grammar else tuning.PROBE


def _from_sentences(
    snapshot: Snapshot, options: Options, rng: np.random.Generator, vetter: Vetter, hasty: bool
) -> Iterator[str]:
    """Whole documents are tried as their sentences first. Automatic grammar gives way if those have nothing."""
    if (sentences := for_passages(snapshot, options)) is not snapshot:
        try:
            yield from _searched(plan_for(sentences, options), sentences, options, rng, vetter, hasty)
        except NoText:
            if options.grammar or options.mix:
                raise
        options = replace(options, grammar=False)
    yield from _searched(plan_for(snapshot, options), snapshot, options, rng, vetter, hasty)


def _searched(
    plan: Plan, snapshot: Snapshot, options: Options, rng: np.random.Generator, vetter: Vetter, hasty: bool
) -> Iterator[str]:
    drafts = patience_of(snapshot)
    patience = Patience(drafts, tuning.WORK_PER_DRAFT * drafts)
    while True:
        method, proved = plan.method if options.temperature == 1 else Method.FREE, False
        refusals: Counter[str] = Counter()
        for settings in plan.fallbacks:
            attempt = Attempt(snapshot, options, settings, method)
            method, refusals = Method.FREE, attempt.filter.refusals
            yield from attempt.outputs(rng, patience, vetter)
            if settings.is_last_resort and vetter.can_repeat:
                break  # what else could be dug up would read worse than a repeat
            if settings.is_last_resort:
                proved = yield from _exhausted(attempt, drafts, rng, vetter, hasty)
        if not vetter.can_repeat:
            raise refusal(snapshot, options, refusals, proved, len(vetter.seen))
        vetter.allow_repeats()


def _exhausted(
    attempt: Attempt, drafts: int, rng: np.random.Generator, vetter: Vetter, hasty: bool
) -> Generator[str, None, bool]:
    """All else that a last resort can give, within the budget. Returns whether it is proved to have no more."""
    if attempt.drafter.proves_none:
        return attempt.drafter.covers_source
    listing = attempt.listed()
    if not listing.complete and not hasty:
        budget = min(tuning.LAST_WORK_PER_DRAFT * drafts, tuning.LAST_WORK)
        yield from attempt.outputs(rng, Patience(budget, budget, refusals=tuning.LAST_REFUSALS), vetter)
    attempt.filter.refusals.update(listing.refusals)
    vetter.begin(attempt.filter.refusals, tuning.LAST_REFUSALS)
    weights = listing.weights.copy()
    while (left := np.flatnonzero(weights)).size and not vetter.has_given_up:
        check_time()
        for place in left[choose(weights[left], max(256, len(left) // 8), rng)].tolist():
            if weights[place] and (texts := list(vetter.wanted([listing.texts[place]]))):
                yield from texts
            else:
                weights[place] = 0
    return listing.complete and not weights.any() and attempt.drafter.covers_source
