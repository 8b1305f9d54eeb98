"""The endless stream of passages that meet a request, or the reason why there are none."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, choose
from burble.generation.drafts import Drafter
from burble.generation.judge import Judge
from burble.generation.ladder import Rung, ladder_of
from burble.generation.merit import Merit
from burble.generation.refusals import nothing_learned, refusal
from burble.generation.variety import Variety, is_repetitive
from burble.limits import check_time
from burble.options import Options

# A rung has plenty if so many outputs come with few repeats, at no more than so many drafts for each.
_PLENTY, _PLENTY_WITH_PHRASE = (100, 150), (6, 30)
_DISTINCT = 0.83
_STRICT_ORDER, _STRICT_SHARE = 3, 0.5
_WORK_PER_DRAFT = 300  # steps, in turning a patience in drafts into one in work
_BUDGET_PER_DRAFT, _BUDGET = (5_000, 40_000_000)  # steps on the floor without an output: a second or two at most
_ACCEPT_PATIENCE, _ACCEPT_BUDGET = 2_000, 20_000  # refusals in a row, above the floor and on it


class Plan(NamedTuple):
    rungs: list[Rung]  # from the first with plenty
    floors: int  # how many of them, at the end, are searched to exhaustion
    guided: bool = False  # whether the first needs a table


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
    return _following(None, snapshot, options, rng, hasty, set() if seen is None else seen)


def one_off(snapshot: Snapshot, options: Options, rng: np.random.Generator) -> str:
    """One passage, hastily, for a request that is unlikely to come again. The probe's own drafts will do for it."""
    plan, texts = _probed(snapshot, options, rng)
    return next(chain(filter(options.accept, texts), _following(plan, snapshot, options, rng, True, set())))


def _following(
    plan: Plan | None, snapshot: Snapshot, options: Options, rng: np.random.Generator, hasty: bool, seen: set[str]
) -> Iterator[str]:
    search = _Search(snapshot, options, rng, seen)
    plan = plan or plan_for(snapshot, options)
    for rung in plan.rungs[: -plan.floors]:
        yield from search.draw_at(rung, plan.guided and rung == plan.rungs[0])
    for rung in plan.rungs[-plan.floors :]:
        proved = yield from search.exhaust(rung, hasty)
    raise refusal(snapshot, options, search.refusals, proved, len(search.seen))


def plan_for(snapshot: Snapshot, options: Options) -> Plan:
    """Where on the ladder to begin. It depends on neither the seed nor the temperature, so it is kept."""
    if not len(snapshot.corpus):
        raise nothing_learned()
    options = replace(options, seed=None, accept=None, unique=False, temperature=1)
    return snapshot.cache.get(("plan", options), lambda: _probed(snapshot, options, np.random.default_rng(0))[0])


def _probed(snapshot: Snapshot, options: Options, rng: np.random.Generator) -> tuple[Plan, list[str]]:
    """The plan, and the outputs that showed its first rung to have plenty."""
    ladder = ladder_of(snapshot, options)
    for place, rung in enumerate(ladder.choices):
        drafter = Drafter(snapshot, options, rung)
        if texts := _plenty(snapshot, options, rung, drafter, rng):
            return Plan(ladder.rungs[place:], len(ladder.floors), drafter.guided), texts
    return Plan(ladder.floors, len(ladder.floors)), []


def _plenty(snapshot: Snapshot, options: Options, rung: Rung, drafter: Drafter, rng: np.random.Generator) -> list[str]:
    """Some outputs of the rung, or none if it lacks plenty."""
    wanted, drafts_each = _PLENTY_WITH_PHRASE if options.has_phrase else _PLENTY
    if snapshot.is_huge and not options.has_phrase:  # its drafts are dear, and seldom alike
        wanted //= 5
    judge = Judge(snapshot, options, rung)
    found: list[list[int]] = []
    texts: list[str] = []
    while len(found) < wanted:
        is_slow = drafter.tries > drafts_each * (len(found) + 1)
        if is_slow or drafter.work > _WORK_PER_DRAFT * drafter.patience * (len(found) + 1) or drafter.is_barren:
            return []
        drafts = drafter.draw(rng)
        passed, places = judge.passing(drafts)
        texts += passed
        found += drafts[places[: wanted - len(found)]].lists()
        if len(found) - len(set(map(tuple, found))) > (1 - _DISTINCT) * wanted:
            return []
        # The strictest limits are a luxury, not worth outputs that only rearrange the same phrases.
        if rung.varied and rung.copy_share <= _STRICT_SHARE and is_repetitive(found, snapshot.tokens_per_word):
            return []
    return texts


def _chooser(snapshot: Snapshot, rung: Rung) -> Merit | Variety | None:
    """What passes over some of the drafts. Only a source that meets strict settings has many to spare."""
    if not rung.varied:
        return None
    is_strict = rung.order >= _STRICT_ORDER and rung.copy_share <= _STRICT_SHARE
    if is_strict and snapshot.tokens_per_word == 1 and snapshot.corpus.has_text:
        return Merit(snapshot.index)
    return Variety(snapshot.tokens_per_word)


class _Search:
    def __init__(self, snapshot: Snapshot, options: Options, rng: np.random.Generator, seen: set[str]) -> None:
        self._snapshot, self._options, self._rng = snapshot, options, rng
        self._refused_in_a_row = 0
        self._delivered = 0
        self.seen = seen

    def draw_at(self, rung: Rung, guided: bool = False) -> Iterator[str]:
        """Outputs for as long as they come readily."""
        self._drafter = Drafter(self._snapshot, self._options, rung, guided and self._options.temperature == 1)
        self._judge = Judge(self._snapshot, self._options, rung)
        self._chooser = _chooser(self._snapshot, rung)
        self.refusals = self._judge.refusals
        self._refused_in_a_row = 0
        patience = self._drafter.patience
        return self._drawn(patience, _WORK_PER_DRAFT * patience, _ACCEPT_PATIENCE)

    def exhaust(self, rung: Rung, hasty: bool) -> Generator[str, None, bool]:
        """All that the rung can give, within the budget. Returns whether it is proved to have no more."""
        yield from self.draw_at(rung)
        if self._drafter.is_barren:
            return True
        key = ("listing", rung, replace(self._options, seed=None, accept=None, unique=False))
        listing = self._snapshot.cache.get(key, lambda: self._list(rung))
        if not listing.complete and not hasty:
            budget = min(_BUDGET_PER_DRAFT * self._drafter.patience, _BUDGET)
            yield from self._drawn(budget, budget, _ACCEPT_BUDGET)
        self.refusals.update(listing.refusals)
        was_emptied = yield from self._picked(listing)
        return listing.complete and was_emptied

    def _drawn(self, max_drafts: int, max_work: int, max_refused: int) -> Iterator[str]:
        """Outputs, until one of these amounts has been spent without any."""
        drafter = self._drafter
        shaped, work = drafter.shaped, drafter.work
        while drafter.shaped - shaped < max_drafts and drafter.work - work < max_work and not drafter.is_barren:
            delivered = self._delivered
            drafts = drafter.draw(self._rng)
            texts, places = self._judge.passing(drafts)
            if self._chooser:
                texts = list(compress(texts, self._chooser.admitted(drafts[places])))
            yield from self._wanted(texts, max_refused)
            if self._refused_in_a_row >= max_refused:
                return
            if self._delivered > delivered:
                shaped, work = drafter.shaped, drafter.work

    def _list(self, rung: Rung) -> Listing:
        drafts, judge = self._drafter.list_all(), Judge(self._snapshot, self._options, rung)
        texts, places = judge.passing(drafts.nodes)
        return Listing(texts, drafts.weights[places], drafts.complete, judge.refusals)

    def _picked(self, listing: Listing) -> Generator[str, None, bool]:
        """Listed outputs by their weights. Returns whether every one of them was turned down in the end."""
        weights = listing.weights.copy()
        self._refused_in_a_row = 0
        while (left := np.flatnonzero(weights)).size:
            check_time()
            if self._refused_in_a_row >= _ACCEPT_BUDGET:
                return False
            for place in left[choose(weights[left], max(256, len(left) // 8), self._rng)].tolist():
                if weights[place]:
                    delivered = self._delivered
                    yield from self._wanted([listing.texts[place]], _ACCEPT_BUDGET)
                    weights[place] *= self._delivered > delivered
        return True

    def _wanted(self, texts: list[str], max_refused: int) -> Iterable[str]:
        if self._options.unique or self._options.accept:
            return self._vetted(texts, max_refused)
        self._delivered += len(texts)
        return texts

    def _vetted(self, texts: list[str], max_refused: int) -> Iterator[str]:
        """Lazy, so that the user's function sees no more texts than it must."""
        unique, accept = self._options.unique, self._options.accept
        for text in texts:
            if self._refused_in_a_row >= max_refused:
                return
            if unique and text in self.seen:
                self.refusals["unique"] += 1
            elif accept and not accept(text):
                self.refusals["accept"] += 1
                self._refused_in_a_row += 1
            else:
                if unique:
                    self.seen.add(text)
                self._refused_in_a_row = 0
                self._delivered += 1
                yield text
