"""Draw lines that scan, thousands at a time.

    the dog began to | bark      we began to | sing      ->      the dog began to sing

A line follows the source, and splices to a place that is alike: once, since it must not be a copy, and seldom more,
since each splice is a risk. A table holds, for each syllable of the line and each place, the weight of all the ways to
finish well from there. It is filled from the last syllable back, as in `engine.tables`, so no walk meets a dead end.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans, choose, first_edges, paired
from burble.engine.copies import copies_too_much, longest_allowed
from burble.engine.transitions import Transitions
from burble.forms.verse.material import Material, Splice
from burble.forms.verse.plans import ANY, BEAT
from burble.forms.verse.word_classes import WordClass
from burble.generation.tuning import COPY_WORDS
from burble.limits import check_time

COPY_SHARE = 0.75
_NEVER_NEW = 2  # syllables: any two words of a line stand together in the source
_RUNNING_ON = 0.5  # for a line that starts or ends within a clause, and so fits few others
_COPY, _SPLICED = 0, 1  # the stages of a line
_UNSPLICED = 1e-6  # the weight left to a line with no splice. It will be refused, but shows that some line scans
_ILL_TIMED = 0.02  # the weight left to a first splice that is near either end of its line
_LONG_LINE = 10  # syllables. It needs second splices to be varied; in a shorter one they are a needless risk
_FAIR_START = 0.05  # a line that runs on from a break at least this easy loses no merit
_POOR_START = 1e-4  # for a line that starts in the middle of a phrase, as an acrostic may have to

# How well a word of one syllable sits on a beat, and off it.
_ON_BEAT = {
    WordClass.ARTICLE: 0,
    WordClass.AND: 0.1,
    WordClass.PREPOSITION: 0.25,
    WordClass.DETERMINER: 0.15,
    WordClass.PARTICLE: 0.7,
}
_SLIGHT_ON_BEAT = 0.35
_WEIGHTY_OFF_BEAT = 0.08


class Lines(NamedTuple):
    places: Ints  # (lines, syllables) the place of the word that starts on each syllable, or -1
    lasts: Ints  # (lines,) the place of the last word
    merits: Floats
    shares: Floats  # in a blend, how often it was drawn, which is where the weight of its sources shows

    def keeping(self, kept: Ints | Bools) -> "Lines":
        return Lines(self.places[kept], self.lasts[kept], self.merits[kept], self.shares[kept])


class LineTable:
    def __init__(self, material: Material, pattern: str, is_rhymed: bool) -> None:
        self._material = material
        size, words = len(pattern), material.words
        self._lengths = material.syllables[words]
        self._fits = [_fits(material, pattern, at) for at in range(size)]
        # Row `at` is for a line that has `at` syllables: the weight of going on by writing each place, both for a
        # line that is still a copy and for one that has been spliced...
        self._writing = np.zeros((size, 2, len(words) + 1))
        # ...of each kind of splice, from each of its groups...
        self._splicing: dict[int, list[Floats]] = {}
        # ...and of going on in any way, when each place has just been written.
        onward = np.zeros((2, size + 1, len(words)))
        onward[:, size] = _endings(material, pattern, is_rhymed)
        if size > _NEVER_NEW:
            onward[_COPY, size] *= _UNSPLICED
        self._second_merit = min(1, size / _LONG_LINE) ** 5
        self._second_chance = self._second_merit**2 / 2
        cells = self._lengths * len(words) + np.arange(len(words))
        for at in reversed(range(size)):
            check_time()
            # A root, or the few lines that scan best would take nearly all the draws.
            fits = np.sqrt(np.sqrt(self._fits[at]))[words]
            for stage in (_COPY, _SPLICED):
                self._writing[at, stage, :-1] = fits * onward[stage, at:].take(cells, mode="clip")
            if at:
                self._splicing[at] = [
                    np.bincount(each.groups, self._arriving(at, each)) * each.scales for each in material.splices
                ]
                straight, splicing = self._writing[at, :, 1:], sum(self._splices_from(at, slice(None)))
                onward[_COPY, at] = material.going_on * (straight[_COPY] + self._timing(at) * splicing)
                onward[_SPLICED, at] = material.going_on * (straight[_SPLICED] + self._second_chance * splicing)

    def draw(self, count: int, openers: Iterable[Bools], rng: np.random.Generator) -> Lines:
        """`count` lines for each set of words to open with, if any line can open with one of them."""
        material = self._material
        chances, merits = _starts(material)
        weights = self._writing[0, _COPY, :-1] * chances * material.weights
        choices = (np.flatnonzero((weights > 0) & words[material.words]) for words in openers)
        lasts = np.concatenate([live[choose(weights[live], count, rng)] if len(live) else live for live in choices])
        places = np.full((len(lasts), len(self._writing)), -1, np.int32)
        merits, filled, stages = merits[lasts], np.zeros(len(lasts), np.int64), np.full(len(lasts), _COPY)
        for at, fits in enumerate(self._fits):
            check_time()
            walkers = np.flatnonzero(filled == at)
            here: Ints = lasts[walkers]
            if at:
                merits[walkers] *= material.going_on[here]
                here, has_spliced, splice_merits = self._step(at, here, stages[walkers], rng)
                merits[walkers] *= splice_merits
                merits[walkers[has_spliced & (stages[walkers] == _SPLICED)]] *= self._second_merit
                stages[walkers[has_spliced]] = _SPLICED
            places[walkers, at] = lasts[walkers] = here
            merits[walkers] *= np.sqrt(fits[material.words[here]])
            filled[walkers] += self._lengths[here]
        return Lines(places, lasts, merits * _breaks(material)[lasts], np.ones(len(lasts)))

    def _timing(self, at: int) -> float:
        """How much a first splice is wanted after this many syllables. Near either end, it leaves too long a copy."""
        size = len(self._writing)
        return 1 if 0.3 * size <= at <= 0.8 * size else _ILL_TIMED

    def _arriving(self, at: int, splice: Splice) -> Floats:
        """The weight of a splice to each place."""
        weights: Floats = self._writing[at, _SPLICED, 1:] * self._material.weights * splice.trust
        return weights

    def _splices_from(self, at: int, places: Ints | slice) -> list[Floats]:
        """The weight of making each kind of splice from these places."""
        splices = zip(self._material.splices, self._splicing[at], strict=True)
        return [totals.take(splice.groups[places]) * splice.trust[places] for splice, totals in splices]

    def _step(self, at: int, places: Ints, stages: Ints, rng: np.random.Generator) -> tuple[Ints, Bools, Floats]:
        """The place that each walker writes next, whether it gets there by a splice, and the merit of that step."""
        straight = self._writing[at, stages, places + 1] / np.where(
            stages == _COPY, self._timing(at), self._second_chance
        )
        *bounds, totals = accumulate([straight, *self._splices_from(at, places)])
        tickets = rng.random(len(places)) * totals
        ways = sum(bound <= tickets for bound in bounds)
        reached, merits = places.copy(), np.ones(len(places))
        for way, splice in enumerate(self._material.splices, 1):
            walkers = np.flatnonzero(ways == way)
            if len(walkers):
                reached[walkers] = _spliced(splice, places[walkers], self._arriving(at, splice), rng)
                merits[walkers] = splice.merits(places[walkers], reached[walkers])
        return reached + 1, np.greater(ways, 0), np.where(reached == places, 1, merits)


def _spliced(splice: Splice, places: Ints, onward: Floats, rng: np.random.Generator) -> Ints:
    """For each place, one of its group, chosen by its weight `onward`. Groups are a chain's states."""
    groups = splice.groups[places]
    is_wanted = np.zeros(len(splice.scales), np.bool_)
    is_wanted[groups] = True
    live = np.flatnonzero(is_wanted.take(splice.groups) & (onward > 0))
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
    if material.is_blend:
        lines.shares[distinct] = counts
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
    weights = np.array([_fit(stress, WordClass(kind), pattern[at:]) for stress, kind in material.accents])
    if pattern[at] == BEAT and "00" in pattern:  # a galloping metre is lost unless its beats are strong
        weights **= 2
    return np.where(fits, weights[material.accent_of], 0)


def _fit(stresses: str, kind: WordClass, beats: str) -> float:
    if len(stresses) != 1:
        return bool(stresses) and all(stress in (beat, "2") for stress, beat in zip(stresses, beats, strict=False))
    if beats[0] == BEAT:
        return 1 if kind == WordClass.WEIGHTY else _ON_BEAT.get(kind, _SLIGHT_ON_BEAT)
    return _WEIGHTY_OFF_BEAT if kind == WordClass.WEIGHTY else 1


def _starts(material: Material) -> tuple[Floats, Floats]:
    """For each place, the chance of starting a line there, and the merit of doing so.

    A line that starts within a clause is drawn less often, but its merit depends on the line that it follows.
    """
    gaps = material.gaps
    running_on = _RUNNING_ON * np.roll(material.breaks * material.running_on, 1)
    chances = np.select(
        [gaps.opening > 0, gaps.adds_verb, gaps.adds_phrase],
        [gaps.opening, 1, _RUNNING_ON],
        np.maximum(running_on, _POOR_START),
    )
    return chances, np.where(gaps.opening > 0, gaps.opening, np.minimum(chances / _FAIR_START, 1))


def _breaks(material: Material) -> Floats:
    """How well a line ends at each place, whatever its rhyme."""
    gaps = material.gaps
    breaks: Floats = material.breaks * np.maximum(gaps.closing, np.where(gaps.ends_clause, _POOR_START, _RUNNING_ON))
    return breaks


def _endings(material: Material, pattern: str, is_rhymed: bool) -> Floats:
    """The weight of ending a line at each place."""
    words, breaks = material.words, _breaks(material)
    totals = np.bincount(words, breaks, len(material.rhymes))
    allowed = totals > 0
    if is_rhymed:
        allowed &= material.variety(np.flatnonzero(allowed))[material.rhymes] > 1
        if pattern[-1] not in (BEAT, ANY):  # the rhyme must start on a beat
            allowed &= material.syllables > 1
    # Damping the commonest endings leaves room for more rhymes.
    endings: Floats = breaks * np.where(allowed, 1 / np.sqrt(1 + totals), 0)[words]
    return endings
