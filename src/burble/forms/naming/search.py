"""Draw new names, from the highest order that has enough down to the last name of the lowest."""

from collections.abc import Callable, Iterator
from itertools import chain, repeat, zip_longest

import numpy as np

from burble.engine.arrays import Spans
from burble.engine.transitions import Transitions
from burble.forms.naming.letters import Letters, caseless
from burble.forms.naming.request import Request
from burble.generation.samplers import Sampler
from burble.generation.samplers.guided import GuidedSampler
from burble.generation.samplers.plain import PlainSampler
from burble.limits import check_time
from burble.options import Options
from burble.text.punctuation import is_balanced

_TOP_ORDER = 4
_ENOUGH = 0.1  # the share of walks that must be new names, to stay at an order above 2
_DRY = 0.03  # the share at which listing the names that are left beats drawing them
_TABLE_BELOW = 0.05  # the share of walks that fit, at which guided ones become cheaper
_LISTED_STEPS = 3_000_000  # names are so short that a hundred thousand can be listed
_MAX_REFUSALS = 20_000  # by `accept`, in a row
# The batches do not depend on how many names are wanted, so that asking for more only adds to a seed's names.
_FIRST_BATCHES, _BATCH = (256, 1024, 4096), 8192


class Search:
    def __init__(self, letters: Letters, request: Request, options: Options) -> None:
        self._letters, self._request, self._options = letters, request, options
        self._rng = np.random.default_rng(options.seed)
        self._seen = set(letters.known)
        self._rarities: dict[str, str] = {}  # from orders that have too few names to stay at
        self._has_brackets = not all(map(is_balanced, letters.vocabulary.spellings))
        self.is_exhausted = False  # whether it is proved that there are no more

    def names(self) -> Iterator[str]:
        names = chain.from_iterable(self._batches())
        return self._accepted(names, self._options.accept) if self._options.accept else names

    def _accepted(self, names: Iterator[str], accept: Callable[[str], object]) -> Iterator[str]:
        refusals = 0  # in a row
        for name in names:
            if accept(name):
                refusals = 0
                yield name
            elif (refusals := refusals + 1) == _MAX_REFUSALS:
                self.is_exhausted = False
                return

    def _batches(self) -> Iterator[list[str]]:
        order, temperature = self._options.order, self._options.temperature
        for each in [order] if order else range(_TOP_ORDER, 0, -1):
            steps = self._letters.chain(each)
            yield from self._batches_of(
                steps if temperature == 1 else steps.tempered(temperature), to_the_last=bool(order) or each <= 2
            )

    def _batches_of(self, steps: Transitions, to_the_last: bool) -> Iterator[list[str]]:
        table = None
        for size in chain(_FIRST_BATCHES, repeat(_BATCH)):
            check_time()
            if table is None:
                drafts = self._drafts(PlainSampler(steps), size if self._request.openers is None else 0)
                if len(drafts) < _TABLE_BELOW * size:
                    table = self._request.table(steps)
            if table and table.has_walks:
                drafts = self._drafts(GuidedSampler(table), size)
            fresh = self._fresh(drafts)
            is_dry = len(fresh) <= (_DRY if to_the_last else _ENOUGH) * max(len(drafts), _TABLE_BELOW * size)
            if is_dry and not to_the_last:
                self._rarities |= fresh
                return
            yield self._taken(fresh)
            if is_dry and (table or size == _BATCH):
                break
        table = table or self._request.table(steps)
        self.is_exhausted = bool(table and table.proves_none)
        if table and table.has_walks:
            walks = table.all_walks(self._request.shape.limit, _LISTED_STEPS)
            self.is_exhausted = walks.complete
            # This order is that of drawing by weight without putting back (Efraimidis and Spirakis).
            by_chance = np.argsort(self._rng.exponential(size=len(walks.weights)) / walks.weights)
            yield self._taken(self._fresh(walks.nodes[by_chance]))

    def _drafts(self, sampler: Sampler, count: int) -> Spans:
        walks, arrived = sampler.draw(count, self._request.shape.limit, self._rng)
        return walks[arrived][self._request.shape.fits(walks[arrived])]

    def _fresh(self, drafts: Spans) -> dict[str, str]:
        """The names among the drafts that are new, under their caseless spellings."""
        names = self._letters.spell(drafts[~self._letters.are_pieces(drafts)])
        if self._has_brackets:
            names = list(filter(is_balanced, names))
        if self._request.openers is not None and self._letters.is_capitalised:
            names = [name[0].title() + name[1:] for name in names]
        keys = caseless("\n".join(names)).splitlines()
        return {key: name for key, name in zip(keys, names, strict=True) if key not in self._seen}

    def _taken(self, fresh: dict[str, str]) -> list[str]:
        """Rarities read best, but every seed finds the same few. So they take the even places, not the first."""
        if rarities := list(self._rarities.items()):
            self._rng.shuffle(rarities)
            common = [item for item in fresh.items() if item[0] not in self._rarities]
            fresh = dict(filter(None, chain.from_iterable(zip_longest(common, rarities))))
            self._rarities = {}
        self._seen.update(fresh)
        return list(fresh.values())
