"""Draw drafts of the shape that a request asks for, under one choice of settings, by the cheapest sampler that will do.

For `contains=["goat", "walrus"], max_words=9`, walks are first anchored at the walrus, who is the rarer, and those with
no goat or too many words are thrown away. If nearly all are, a table is built to guide them. If the table would be too
large, they are routed.
"""

from collections.abc import Hashable
from dataclasses import replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints, Spans
from burble.engine.paths import Paths
from burble.engine.patterns import IDLE, MATCHED, Automaton
from burble.engine.tables import Length, Table
from burble.engine.transitions import Transitions
from burble.generation import tuning
from burble.generation.blends import Turns
from burble.generation.parts import parts_of
from burble.generation.phrases import Phrase, Steering
from burble.generation.samplers import NOTHING, Sampler
from burble.generation.samplers.anchored import AnchoredSampler, OpeningSampler, occurrences
from burble.generation.samplers.guided import GuidedSampler
from burble.generation.samplers.plain import PlainSampler
from burble.generation.samplers.routed import RoutedSampler
from burble.generation.samplers.spliced import SplicedSampler, anchors_of, lengths_for
from burble.generation.settings import Settings
from burble.generation.shape import Shape, one_each
from burble.generation.split_chain import sample_of, split_chain
from burble.options import Options
from burble.text.punctuation import is_balanced


class Method(IntEnum):
    FREE = 0  # plain, anchored or spliced, with the misfits thrown away
    GUIDED = 1
    ROUTED = 2


class Drafter:
    def __init__(self, snapshot: Snapshot, options: Options, settings: Settings, method: Method = Method.FREE) -> None:
        self._snapshot, self._options, self._settings = snapshot, options, settings
        self._steering = steering = Steering.of(snapshot, options)
        self._required = [*steering.required, steering.start] if steering.start else steering.required
        self._opens_anywhere = settings.mid_start or options.start_anywhere
        self._anchor = None
        if self._required and not self._opens_anywhere:
            self._anchor = min(self._required, key=lambda phrase: phrase.frequency)
        limit, self._limit_is_asked = _step_limit(snapshot, options, settings)
        automata = [phrase.automaton for phrase in self._required]
        self.shape = Shape(automata, steering.banned, _lengths(snapshot, options, settings), limit)
        # The automatic limit on length is only a preference, and an anchor takes care of one phrase.
        asked = len(self._required) + options.has_length + bool(steering.banned)
        self._may_improve = asked > bool(self._anchor or settings.mid_start) and not settings.spliced
        self._splicing = None
        if settings.spliced:
            self._splicing = SplicedSampler(snapshot, options, settings, self._anchor, self._turns())
        self._batch = self._drawn = self._fitting = 0
        self._begin(method)
        self.tries = 0  # drafts that had a fair chance. Misfits do not count while a better sampler can mend that
        self.work = 0  # steps so far

    @property
    def proves_none(self) -> bool:
        """Whether no draft at all can have the shape."""
        if self._settings.spliced:
            return self._anchor is not None and not len(anchors_of(self._snapshot, self._anchor).passages)
        if self.method == Method.GUIDED:
            return bool((table := self._table()) and table.proves_none)
        if self._anchor or self._settings.mid_start:
            places = self._places(self._anchor) if self._anchor else self.openings()
            return places.complete and not len(places.nodes)
        return False

    @property
    def covers_source(self) -> bool:
        """Whether what is proved of these drafts holds for the whole source, and not just for a sample of it."""
        return not self._settings.grammar or len(self._sample) == len(self._snapshot.corpus)

    def draw(self, rng: np.random.Generator) -> Spans:
        """The tokens of one more batch of drafts. Batches grow, so that one output is quick and many are cheap."""
        count, is_free = self._batch, self.method == Method.FREE
        walks, kept = self._sampler().draw(count, self.shape.limit, rng)
        drafts = walks[kept]
        anchor = self._anchor if is_free and not self._settings.spliced else None
        drafts = drafts[self.shape.fits(drafts, anchor.automaton if anchor else None)]

        steps = max(len(walks.values), count * (1 if kept.any() else min(self.shape.limit, 64)))
        self.work += self._cost(count, steps + tuning.ROUND_WORK * int(walks.lengths.max(initial=10)))
        self.tries += len(drafts) if self._may_improve else count
        self._drawn, self._fitting = self._drawn + count, self._fitting + len(drafts)
        growth = 2 if self._settings.spliced else 3
        self._batch = min(count * growth, tuning.LARGEST_BATCH, 1 + count * tuning.BATCH_STEPS // steps)
        has_waited = (
            self._drawn >= patience_of(self._snapshot) // (1 if is_free else 100) or steps >= tuning.BATCH_STEPS
        )
        if self._may_improve and has_waited and self._fitting < tuning.TOO_FEW_FIT * self._drawn:
            table = self._table() if is_free else None
            self._begin(Method.GUIDED if table and (table.has_walks or table.proves_none) else Method.ROUTED)
        return drafts

    def list_all(self) -> Paths:
        """Every draft with its weight; or, if there are too many, some of the shortest."""
        table = self._table()
        if table is None or not table.has_walks:
            return Paths(NOTHING.tokens, np.zeros(0), table is not None and table.proves_none)
        walks = table.all_walks(self.shape.limit)
        kept = self.shape.fits(walks.nodes)
        is_complete = walks.complete and (self._limit_is_asked or not walks.has_longer)
        return Paths(walks.nodes[kept], walks.weights[kept], is_complete)

    def openings(self) -> Paths:
        """The first states of outputs that have a start, or that may start anywhere."""
        if self._steering.start and self._steering.mid_start:
            if not self._settings.mid_start:
                return self._places(self._steering.start)
            places = self._places(self._steering.mid_start)
            return places._replace(nodes=places.nodes.trimmed(self._steering.mid_start_lead))

        def make() -> Paths:
            states, weights = self._first_states()
            return Paths(Spans.of_rows(states[:, None]), weights)

        return self._snapshot.cache.get(("anywhere", self._chain_key), make)

    def _turns(self) -> Turns | None:
        """For a blend, unless the request itself decides where an output may come from."""
        snapshot = self._snapshot
        if snapshot.corpus.parts is None or self._anchor or self._options.mix or self._settings.is_probed:
            return None
        return Turns(parts_of(snapshot), min(tuning.TURN_PATIENCE, patience_of(snapshot) // 2))

    def _begin(self, method: Method) -> None:
        self.method = method
        self._may_improve &= method != Method.ROUTED
        self._drawn = self._fitting = 0
        first = tuning.FIRST_SPLICED_BATCH if self._splicing else tuning.FIRST_BATCH
        self._batch = min(first, 1 + tuning.BATCH_STEPS // self.shape.limit)

    def _cost(self, count: int, steps: int) -> int:
        if self._settings.spliced:
            return count * tuning.SPLICED_DRAFT
        if self.method == Method.ROUTED:
            return 4 * steps + tuning.ROUTE_WORK * len(self._chain.targets) * (1 + len(self._required))
        return steps * (tuning.GUIDED_STEP if self.method == Method.GUIDED else 1)

    def _sampler(self) -> Sampler:
        """Made anew for each batch, so that a stream which is left waiting holds nothing that the cache has dropped."""
        snapshot, options, settings = self._snapshot, self._options, self._settings
        if self._splicing:
            return self._splicing
        if self.method == Method.GUIDED and (table := self._table()):
            return GuidedSampler(table)
        if self.method == Method.ROUTED:
            return self._routed()
        if self._anchor and self._anchor is not self._steering.start:
            return AnchoredSampler(self._chain, self._places(self._anchor), self._anchor.automaton)
        if self._anchor or self._opens_anywhere:
            return OpeningSampler(self._chain, self.openings())
        if settings.grammar:
            return PlainSampler(self._chain)
        return PlainSampler(snapshot.walkable(settings.order, options.temperature, snapshot.has_long_documents))

    def _routed(self) -> RoutedSampler:
        steering, options, vocabulary = self._steering, self._options, self._snapshot.corpus.vocabulary
        is_open = np.ones(len(vocabulary), np.bool_)
        if options.wants_tidy and vocabulary.unit != "token":  # a long walk would seldom close all that it opened
            is_open &= self._snapshot.cache.get("balanced tokens", lambda: vocabulary.where(is_balanced))
        if steering.banned:
            is_open &= steering.banned.after(np.full(len(vocabulary), IDLE), np.arange(len(vocabulary))) != MATCHED
        chain, least = self._chain.merged, lengths_for(self._snapshot, options, self._settings)[0]
        if options.min_chars and not options.max_chars:  # the tokens that these come to are only a low guess
            least += least // 3
        return RoutedSampler(
            chain,
            self.openings() if steering.start or self._opens_anywhere else None,
            [self._places(phrase) for phrase in steering.required if phrase is not steering.end],
            steering.end and self._places(steering.end),
            is_open[chain.heads],
            least if options.min_words or options.min_chars else 0,
        )

    @property
    def _chain(self) -> Transitions:
        snapshot, order, temperature = self._snapshot, self._settings.order, self._options.temperature
        if not self._settings.grammar:
            return snapshot.chain(order, temperature, snapshot.has_long_documents)

        def make() -> Transitions:
            chain = split_chain(snapshot, order, self._sample, self._settings.is_lenient)
            return chain if temperature == 1 else chain.tempered(temperature)

        return snapshot.cache.get(("split chain", self._chain_key), make)

    @cached_property
    def _sample(self) -> Ints:
        phrases = [
            *self._steering.required,
            self._steering.mid_start if self._settings.mid_start else self._steering.start,
        ]
        wanted = [anchors_of(self._snapshot, phrase).passages for phrase in phrases if phrase]
        words = tuning.LAST_SPLIT_SAMPLE if self._settings.is_last_resort else tuning.SPLIT_SAMPLE
        return sample_of(self._snapshot, words * self._snapshot.tokens_per_word, wanted)

    @cached_property
    def _chain_key(self) -> Hashable:
        sample = self._sample.tobytes() if self._settings.grammar else None
        return self._settings.order, self._options.temperature, self._settings.is_lenient, sample

    def _places(self, phrase: Phrase) -> Paths:
        key = ("places", self._chain_key, phrase.pattern)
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

    def _table(self) -> Table | None:
        def make() -> Table | None:
            return self.shape.table(self._chain, self._first_states() if self._opens_anywhere else None)

        return self._snapshot.cache.get(self._table_key, make)

    @cached_property
    def _table_key(self) -> Hashable:
        shape = replace(self._options, seed=None, accept=None, unique=False, max_copy=None, max_copy_words=None)
        return "table", self._chain_key, self._settings.mid_start, self._settings.max_tokens, shape


def patience_of(snapshot: Snapshot) -> int:
    """How many drafts are worth drawing for one output. A small source soon has nothing new to show."""
    return min(max(len(snapshot.corpus.tokens) // tuning.TOKENS_PER_DRAFT, tuning.FEWEST_DRAFTS), tuning.MOST_DRAFTS)


def _lengths(snapshot: Snapshot, options: Options, settings: Settings) -> list[Length]:
    vocabulary = snapshot.corpus.vocabulary
    lengths = [
        Length(one_each if vocabulary.is_plain else vocabulary.words_added, options.min_words or 0, options.max_words),
        Length(vocabulary.chars_added, options.min_chars or 0, options.max_chars),
        Length(one_each, 0, settings.max_tokens),
    ]
    return [length for length in lengths if length.least or length.most]


def _step_limit(snapshot: Snapshot, options: Options, settings: Settings) -> tuple[int, bool]:
    """The most tokens that a walk may take, and whether the request itself rules out more."""
    is_plain = snapshot.corpus.vocabulary.is_plain
    bounds = [settings.max_tokens, options.max_words if is_plain else None]
    if options.max_chars:
        bounds.append((options.max_chars + 1) // 2 if is_plain else options.max_chars + 1)
    if settings.copy_count and settings.copy_count <= settings.order:  # any order + 1 tokens of a walk are a copied run
        bounds.append(settings.copy_count)
    longest = int(snapshot.corpus.passages.lengths.max())
    cap = min(tuning.MAX_TOKENS, max(tuning.LOWEST_CAP, tuning.TIMES_LONGEST * longest))
    cap = max(cap, 2 * (options.min_chars or 0), (2 if is_plain else 10) * (options.min_words or 0))
    limit = min(bound for bound in [*bounds, cap] if bound)
    return limit, limit < cap
