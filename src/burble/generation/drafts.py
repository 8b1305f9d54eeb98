"""Draw walks of the shape that a request asks for: its start, end, words and length.

Each way of drawing is exact, so the cheapest is used: plain walks, or walks out from the rarest
required phrase, with misfits thrown away. Only when too few fit is a table worth its cost.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.anchors import occurrences, walk_on, walk_through
from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans
from burble.engine.paths import Paths
from burble.engine.patterns import Automaton
from burble.engine.tables import BEGINNING, Length, Table, product
from burble.engine.transitions import START, Transitions
from burble.engine.walk import walk
from burble.generation.ladder import Rung
from burble.generation.phrases import Phrase, Steering
from burble.options import Options
from burble.text.vocabulary import previous_tokens

MAX_TOKENS = 10_000  # in one passage, unless more are asked for
_TIMES_LONGEST, _LOWEST_CAP = 20, 500  # a source of short passages gets a lower cap
_FIRST_BATCH, _LARGEST_BATCH = 192, 8192
_BATCH_STEPS = 1_000_000
_TABLE_BELOW = 0.003  # the share of fitting walks at which guided steps, though far slower, become cheaper
_GUIDED_STEP = 20  # in plain steps
_ROUND = 200  # what NumPy charges, in steps, to move even one walker
_NONE = Spans.of_rows(np.zeros((0, 0), np.int32))


class Drafter:
    def __init__(self, snapshot: Snapshot, options: Options, rung: Rung, guided: bool = False) -> None:
        self._snapshot, self._options, self._rung = snapshot, options, rung
        self._setting = rung.order, options.temperature, snapshot.has_long_documents
        self._steering = steering = Steering.of(snapshot, options)
        self._required = [*steering.required, *([steering.start] if steering.start else [])]
        self._opens_anywhere = rung.mid_start or options.start_anywhere
        self._anchor = None
        if self._required and not self._opens_anywhere:
            self._anchor = min(self._required, key=lambda phrase: phrase.frequency)
        self._lengths = _lengths(snapshot, options, rung)
        self._limit, self._limit_is_asked = _step_limit(snapshot, options, rung)
        self._batch = min(_FIRST_BATCH, 1 + _BATCH_STEPS // self._limit)
        self._drawn = 0
        # The automatic limit on length is only a preference, and not worth a table.
        asked = len(self._required) + len(self._lengths) - bool(rung.max_tokens) + bool(steering.banned)
        self._may_guide = asked > bool(self._anchor or rung.mid_start)
        self.guided = guided
        self.shaped = 0  # drafts so far
        self.work = 0  # steps so far; budgets count these rather than seconds, so a seed means the same anywhere
        self.patience = int(np.clip(len(snapshot.corpus.tokens) // 8, 1_000, 100_000))  # in drafts

    @property
    def is_barren(self) -> bool:
        """Whether it has been proved that no walk has the shape."""
        if self.guided:
            return self._guide().proves_none
        if self._anchor or self._rung.mid_start:
            places = self._places(self._anchor) if self._anchor else self.openings()
            return places.complete and not len(places.nodes)
        return False

    @property
    def tries(self) -> int:
        """How many drafts have had a fair chance: those that lack the shape do not count, if a table can mend that."""
        return self.shaped if self._may_guide else self._drawn

    def draw(self, rng: np.random.Generator) -> Spans:
        """The tokens of one more batch of drafts. Batches grow, so that one output is quick and many are cheap."""
        walks, keep = self._walks(self._batch, rng)
        steps = max(len(walks.values), self._batch * (1 if keep.any() else min(self._limit, 64)))
        drafts = walks[keep]
        drafts = drafts[self.fits(drafts, known=self._anchor)]
        self._drawn += self._batch
        self.shaped += len(drafts)
        self.work += (steps + _ROUND * int(walks.lengths.max(initial=10))) * (_GUIDED_STEP if self.guided else 1)
        self._batch = min(self._batch * 3, _LARGEST_BATCH, 1 + self._batch * _BATCH_STEPS // steps)
        has_waited = self._drawn >= self.patience or self.work >= 100 * self.patience
        if self._may_guide and not self.guided and has_waited and self.shaped < _TABLE_BELOW * self._drawn:
            table = self._table()
            self.guided = self._may_guide = table is not None and (table.has_walks or table.proves_none)
            self._batch = min(self._batch, _FIRST_BATCH) if self.guided else self._batch
        return drafts

    def list_all(self) -> Paths:
        """Every draft with its weight; or, if there are too many, some of the shortest."""
        table = self._table()
        if table is None or not table.has_walks:
            return Paths(_NONE, np.zeros(0), table is not None and table.proves_none)
        walks = table.all_walks(self._limit)
        kept = self.fits(walks.nodes)
        return Paths(
            walks.nodes[kept], walks.weights[kept], walks.complete and (self._limit_is_asked or not walks.has_longer)
        )

    def fits(self, walks: Spans, known: Phrase | None = None) -> Bools:
        """Which walks have the shape, given that they all hold the `known` phrase."""
        fits = walks.lengths > 0
        for length in self._lengths:
            sizes = self._sizes(walks, length)
            fits &= (sizes >= length.least) & (length.most is None or sizes <= length.most)
        for phrase in self._required:
            if phrase is not known:
                fits[fits] = phrase.automaton.first_match(walks[fits]) >= 0
        if self._steering.banned:
            fits[fits] = self._steering.banned.first_match(walks[fits]) < 0
        return fits

    def openings(self) -> Paths:
        """The first states of outputs that have a start, or that may start anywhere."""
        if self._steering.start and self._steering.mid_start:
            if not self._rung.mid_start:
                return self._places(self._steering.start)
            places = self._places(self._steering.mid_start)
            return places._replace(nodes=places.nodes.trimmed(self._steering.mid_start_lead))

        def make() -> Paths:
            states, weights = self._first_states()
            return Paths(Spans.of_rows(states[:, None]), weights)

        return self._snapshot.cache.get(("anywhere", self._rung.order, self._options.temperature), make)

    @property
    def _chain(self) -> Transitions:
        # Fetched each time, like the table, so that a stream left waiting holds no memory past the cache's limit.
        return self._snapshot.chain(*self._setting)

    def _walks(self, count: int, rng: np.random.Generator) -> tuple[Spans, Bools]:
        limit = self._limit
        if self.guided or (not self._anchor and not self._opens_anywhere):
            graph = self._guide() if self.guided else self._snapshot.walkable(*self._setting)
            states, arrived = walk(graph, np.full(count, BEGINNING if self.guided else START), limit, rng)
            return states.holding(graph.tokens(states.values)), arrived
        places = self._places(self._anchor) if self._anchor else self.openings()
        if not len(places.nodes):
            return _NONE, np.zeros(0, np.bool_)
        if self._anchor and self._anchor is not self._steering.start:
            return walk_through(self._chain, places, self._anchor.automaton, count, limit, rng)
        return walk_on(self._chain, places, count, limit, rng)

    def _places(self, phrase: Phrase) -> Paths:
        key = ("places", self._rung.order, self._options.temperature, phrase.pattern)
        return self._snapshot.cache.get(key, lambda: occurrences(self._chain, phrase.pattern, phrase.automaton))

    def _first_states(self) -> tuple[Ints, Floats]:
        """Where outputs that need not open a passage begin, and how often walks are there."""
        chain, steering = self._chain, self._steering
        if steering.mid_start:
            pattern = steering.mid_start.pattern[: 1 + steering.mid_start_lead]
            places = occurrences(chain, pattern, Automaton([pattern], len(self._snapshot.corpus.vocabulary)))
            return places.nodes.last, places.weights
        states = np.flatnonzero((chain.heads != BOUNDARY) & ~self._snapshot.corpus.vocabulary.blank[chain.heads])
        return states, chain.balanced.outflow[states]

    def _guide(self) -> Table:
        table = self._table()
        assert table is not None  # or the drafter would not be guided
        return table

    def _table(self) -> Table | None:
        """A table for the phrases and for the first limit on length that there is room for."""

        def make() -> Table | None:
            openings = self._first_states() if self._opens_anywhere else None
            automata = [phrase.automaton for phrase in self._required]
            if (graph := product(self._chain, openings, automata, self._steering.banned)) is None:
                return None
            lengths = [each for length in self._lengths for each in (length, length._replace(most=None))]
            return next((Table(graph, each) for each in [*lengths, None] if Table.fits(graph, each)), None)

        return self._snapshot.cache.get(self._table_key, make)

    @cached_property
    def _table_key(self) -> Hashable:
        shape = replace(self._options, seed=None, accept=None, unique=False, max_copy=None, max_copy_words=None)
        return "table", self._rung.order, self._rung.mid_start, self._rung.max_tokens, shape

    def _sizes(self, walks: Spans, length: Length) -> Ints:
        vocabulary = self._snapshot.corpus.vocabulary
        if length.cost is _one_each or (length.cost == vocabulary.words_added and vocabulary.is_plain):
            return walks.lengths
        packed = walks.packed()
        before = previous_tokens(packed.values, packed.starts[packed.lengths > 0])
        return packed.holding(length.cost(before, packed.values)).sums()


def _one_each(before: Ints, tokens: Ints) -> Ints:
    return np.where(tokens == BOUNDARY, 0, 1)


def _lengths(snapshot: Snapshot, options: Options, rung: Rung) -> list[Length]:
    vocabulary = snapshot.corpus.vocabulary
    limits: list[tuple[Callable[[Ints, Ints], Ints], int | None, int | None]] = [
        (vocabulary.words_added, options.min_words, options.max_words),
        (vocabulary.chars_added, options.min_chars, options.max_chars),
        (_one_each, None, rung.max_tokens),
    ]
    return [Length(cost, least or 0, most) for cost, least, most in limits if least or most]


def _step_limit(snapshot: Snapshot, options: Options, rung: Rung) -> tuple[int, bool]:
    """The most tokens that a walk may take, and whether the request itself rules out more."""
    is_plain = snapshot.corpus.vocabulary.is_plain
    bounds = [rung.max_tokens, options.max_words if is_plain else None]
    if options.max_chars:
        bounds.append((options.max_chars + 1) // 2 if is_plain else options.max_chars + 1)
    if rung.copy_count and rung.copy_count <= rung.order:  # any order + 1 tokens of a walk are a copied run
        bounds.append(rung.copy_count)
    cap = min(MAX_TOKENS, max(_LOWEST_CAP, _TIMES_LONGEST * int(snapshot.corpus.passages.lengths.max())))
    cap = max(cap, 2 * (options.min_chars or 0), (2 if is_plain else 10) * (options.min_words or 0))
    limit = min(bound for bound in [*bounds, cap] if bound)
    return limit, limit < cap
