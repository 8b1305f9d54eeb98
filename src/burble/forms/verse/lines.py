"""Draw lines that scan, thousands at a time.

A line follows the source, and now and then splices to another place where the same word stands. A table holds, for
each syllable of the line and each place, the weight of all the ways to finish well from there. It is filled from the
last syllable back, as in `engine.tables`, so that no walk meets a dead end.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans, choose, first_edges, paired
from burble.engine.copies import copies_too_much, longest_allowed
from burble.engine.transitions import Transitions
from burble.forms.verse.grammar import Kind
from burble.forms.verse.material import Material, Splice
from burble.forms.verse.plans import ANY, BEAT
from burble.generation.tuning import COPY_WORDS
from burble.limits import check_time

COPY_SHARE = 0.75
_NEVER_NEW = 2  # syllables: any two words of a line stand together in the source
_GOING_ON = np.array([1, 0.4, 0.05, 0.05, 0, 0, 0])  # within a line, after each Mark
_POOR_START = 1e-4  # for a line that starts in the middle of a phrase, as an acrostic may have to

# How well a word of one syllable sits on a beat, and off it.
_ON_BEAT = {Kind.ARTICLE: 0, Kind.AND: 0.1, Kind.PREPOSITION: 0.25, Kind.DETERMINER: 0.15, Kind.PARTICLE: 0.7}
_SLIGHT_ON_BEAT = 0.35
_WEIGHTY_OFF_BEAT = 0.08


class Lines(NamedTuple):
    places: Ints  # (lines, syllables) the place of the word that starts on each syllable, or -1
    lasts: Ints  # (lines,) the place of the last word
    merits: Floats

    def keeping(self, kept: Ints | Bools) -> "Lines":
        return Lines(self.places[kept], self.lasts[kept], self.merits[kept])


class LineTable:
    def __init__(self, material: Material, pattern: str, is_rhymed: bool) -> None:
        self._material = material
        size, words = len(pattern), material.words
        self._lengths = material.syllables[words]
        self._fits = [_fits(material, pattern, at) for at in range(size)]
        # Row `at` is for a line that has `at` syllables: the weight of going on by writing each place...
        self._writing = np.zeros((size, len(words) + 1))
        # ...of each kind of splice, from each of its groups...
        self._splicing: dict[int, list[Floats]] = {}
        # ...and of going on in any way, when each place has just been written.
        onward = np.zeros((size + 1, len(words)))
        onward[size] = _endings(material, pattern, is_rhymed)
        cells, going_on = self._lengths * len(words) + np.arange(len(words)), _GOING_ON[material.marks]
        for at in reversed(range(size)):
            check_time()
            self._writing[at, :-1] = self._fits[at][words] * onward[at:].take(cells, mode="clip")
            if at:
                weighted = self._writing[at, 1:] * material.weights
                self._splicing[at] = [np.bincount(each.groups, weighted) * each.scales for each in material.splices]
                onward[at] = going_on * sum(self._ways_on(at, slice(None)))

    def draw(self, count: int, openers: Iterable[Bools], rng: np.random.Generator) -> Lines:
        """`count` lines for each set of words to open with, if any line can open with one of them."""
        material = self._material
        starts = np.where(material.opens, 1, np.maximum(np.roll(material.breaks * ~material.closes, 1), _POOR_START))
        weights = self._writing[0, :-1] * starts * material.weights
        choices = (np.flatnonzero(weights * words[material.words]) for words in openers)
        lasts = np.concatenate([live[choose(weights[live], count, rng)] if len(live) else live for live in choices])
        places = np.full((len(lasts), len(self._writing)), -1, np.int32)
        merits, filled = starts[lasts], np.zeros(len(lasts), np.int64)
        for at, fits in enumerate(self._fits):
            check_time()
            walkers = np.flatnonzero(filled == at)
            here: Ints = lasts[walkers]
            if at:
                here, splice_merits = self._step(at, here, rng)
                merits[walkers] *= splice_merits
            places[walkers, at] = lasts[walkers] = here
            merits[walkers] *= fits[material.words[here]]
            filled[walkers] += self._lengths[here]
        return Lines(places, lasts, merits * material.breaks[lasts])

    def _ways_on(self, at: int, places: Ints | slice) -> list[Floats]:
        """The weight of going straight on from these places, and of making each kind of splice."""
        splices = zip(self._material.splices, self._splicing[at], strict=True)
        return [self._writing[at, 1:][places], *(totals.take(splice.groups[places]) for splice, totals in splices)]

    def _step(self, at: int, places: Ints, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """The place that each walker writes next, and the merit of the step to it."""
        *bounds, totals = accumulate(self._ways_on(at, places))
        tickets = rng.random(len(places)) * totals
        ways = sum(bound <= tickets for bound in bounds)
        reached, merits = places.copy(), np.ones(len(places))
        onward = self._writing[at, 1:] * self._material.weights
        live = np.flatnonzero(onward > 0)
        for way, splice in enumerate(self._material.splices, 1):
            walkers = np.flatnonzero(ways == way)
            if len(walkers):
                reached[walkers] = _spliced(splice, places[walkers], live, onward, rng)
                merits[walkers] = splice.merit
        return reached + 1, np.where(reached == places, 1, merits)


def _spliced(splice: Splice, places: Ints, live: Ints, onward: Floats, rng: np.random.Generator) -> Ints:
    """For each place, one of its group that is `live`, chosen by its weight `onward`. Groups are a chain's states."""
    groups = splice.groups[places]
    is_wanted = np.zeros(len(splice.scales), np.bool_)
    is_wanted[groups] = True
    live = live.compress(is_wanted.take(splice.groups.take(live)))
    edges = np.sort(paired(splice.groups[live], live))
    first, targets = first_edges(edges), edges.astype(np.int32)
    chain = Transitions(np.flatnonzero(is_wanted), first, targets, onward[targets])
    return chain.step(np.cumsum(is_wanted)[groups] - 1, rng.random(len(places)))


def new_lines(material: Material, lines: Lines) -> Lines:
    """Each different line once, unless it copies too much of the source."""
    words = np.where(lines.places < 0, BOUNDARY, material.words[lines.places])
    mixers = np.random.default_rng(0).integers(2**62, size=words.shape[1] + 1)
    hashes = words @ mixers[1:] + material.marks[lines.lasts] * mixers[0]
    _, distinct, counts = np.unique(hashes, return_index=True, return_counts=True)
    if material.is_blend:  # a source's weight shows in how often its lines were drawn
        lines.merits[distinct] *= counts
    if words.shape[1] <= _NEVER_NEW:
        return lines.keeping(distinct)
    words = words[distinct]
    spans = Spans.end_to_end(words[words != BOUNDARY], np.count_nonzero(words, axis=1))
    # A copied run then lies within two lines, so half of the usual limit to each keeps the poem to the whole.
    allowed = longest_allowed(spans.lengths, COPY_SHARE, COPY_WORDS // 2)
    return lines.keeping(distinct[~copies_too_much(material.index, spans, allowed)])


def _fits(material: Material, pattern: str, at: int) -> Floats:
    """How well each word fits the pattern from this syllable on; 0 if it does not."""
    fits = (material.syllables > 0) & (material.syllables <= len(pattern) - at)
    if ANY in pattern:  # with no beat to guide them, readers would count "every" and "fire" in different ways
        return np.where(material.are_elastic, 0.0, fits)
    weights = np.array([_fit(stress, Kind(kind), pattern[at:]) for stress, kind in material.accents])
    if pattern[at] == BEAT and "00" in pattern:  # a galloping metre is lost unless its beats are strong
        weights **= 2
    fitting: Floats = fits * weights[material.accent_of]
    return fitting


def _fit(stresses: str, kind: Kind, beats: str) -> float:
    if len(stresses) != 1:
        return bool(stresses) and all(stress in (beat, "2") for stress, beat in zip(stresses, beats, strict=False))
    if beats[0] == BEAT:
        return 1 if kind >= Kind.PLAIN else _ON_BEAT.get(kind, _SLIGHT_ON_BEAT)
    return _WEIGHTY_OFF_BEAT if kind >= Kind.PLAIN else 1


def _endings(material: Material, pattern: str, is_rhymed: bool) -> Floats:
    """How well a line ends at each place."""
    words = material.words
    totals = np.bincount(words, material.breaks, len(material.rhymes))
    allowed = totals > 0
    if is_rhymed:
        allowed &= material.variety(np.flatnonzero(allowed))[material.rhymes] > 1
        if pattern[-1] not in (BEAT, ANY):  # the rhyme must start on a beat
            allowed &= material.syllables > 1
    # Damping the commonest endings leaves room for more rhymes.
    endings: Floats = material.breaks * (allowed / np.sqrt(1 + totals))[words]
    return endings
