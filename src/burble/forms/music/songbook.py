"""Melodies as tokens for the engine, in one key and one metre.

A token is an event with its place in the bar and its pitch. It lasts until the next one, and every bar opens
with one, so any walk is in time. In 3/4, a half note C, a rest, and a D of four beats are:

    (0, C, NOTE)  (2, C, REST)  |  (0, D, NOTE)  |  (0, D, HOLD) ...
"""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np

from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans, firsts, owners, ranges
from burble.engine.index import Index
from burble.engine.transitions import Transitions
from burble.forms.music.melodies import Melody, bar_of

NOTHING, NOTE, HOLD, REST = range(4)  # the kinds of token; the boundary is NOTHING
_GUEST = 0.1  # the weight of a melody in another mode or metre, whose accents and cadences fit less well
_LOOSE_NOTES, _LOOSE_COPIES = 200_000, 8


class Songbook:
    def __init__(self, melodies: list[Melody]) -> None:
        feel = _commonest(melodies, _feel)
        hosts = [melody for melody in melodies if _feel(melody) == feel]
        metre = _commonest(hosts, lambda melody: melody.metre)
        # The tune takes its key, metre, tempo and instrument from this one.
        self.lead = lead = next(melody for melody in hosts if melody.metre == metre)
        self._weights = np.array([1 if _feel(melody) == feel else _GUEST for melody in melodies])
        self.bar = bar_of(lead.metre)
        self._melodies = melodies
        counts = np.array([len(melody.pitches) for melody in melodies])
        self._pitches = Spans.end_to_end(np.concatenate([melody.pitches for melody in melodies]), counts)

    @cached_property
    def faithful(self) -> "Events":
        return self._events(1)

    @cached_property
    def loose(self) -> "Events":
        """Each melody again with its pitches slid along its rhythm, so that the smallest source has forks."""
        return self._events(int(np.clip(_LOOSE_NOTES // len(self._pitches.values), 1, _LOOSE_COPIES)))

    @cached_property
    def intervals(self) -> Index:
        """What the copy check looks in. Intervals show a copy in any key and rhythm."""
        steps = np.insert(interval_tokens(self._pitches.values), 0, BOUNDARY).astype(np.int32)
        steps[self._pitches.starts] = BOUNDARY  # the leap from one melody to the next is in neither
        return Index.build(steps)

    def _events(self, copies: int) -> "Events":
        melodies = self._melodies * copies
        counts = np.tile(self._pitches.lengths, copies)
        slides = np.repeat(np.arange(copies), len(self._melodies))
        owner = owners(counts)
        slid = np.tile(self._pitches.starts, copies)[owner] + ranges(slides, counts) % counts[owner]
        pitches = self._transposed()[slid]
        starts = np.concatenate([melody.starts for melody in melodies])
        lengths = np.concatenate([melody.lengths for melody in melodies])
        return Events(*_laid_out(starts, lengths, pitches, owner, self.bar), self.bar, np.tile(self._weights, copies))

    def _transposed(self) -> Ints:
        """All the pitches, in the lead's scale and as near as can be to its register."""
        lead, pitches = self.lead, self._pitches
        shifts = lead.key.major_tonic - np.array([melody.key.major_tonic for melody in self._melodies])
        shifts += 12 * np.rint((lead.pitches.mean() - pitches.sums() / pitches.lengths - shifts) / 12).astype(np.int64)
        moved = pitches.values + np.repeat(shifts, pitches.lengths)
        playable: Ints = np.clip(moved, moved % 12, 127 - (127 - moved) % 12)  # by octaves, into MIDI's range
        return playable


class Events:
    """The chains over some melodies, and what each token means."""

    def __init__(self, times: Ints, pitches: Ints, kinds: Ints, bar: int, weights: Floats) -> None:
        codes = np.where(kinds == NOTHING, 0, (times % bar * 128 + pitches) * 4 + kinds)
        meanings, tokens = np.unique(codes, return_inverse=True)
        self.places, self.pitches, self.kinds = meanings // 512, meanings // 4 % 128, meanings % 4
        self.opens_bar: Bools = (self.places == 0) & (self.kinds != NOTHING)
        self.per_bar = len(tokens) / np.count_nonzero(self.opens_bar[tokens])
        self._index = Index.build(tokens.astype(np.int32))
        melody_numbers = np.cumsum(tokens == BOUNDARY)[self._index.places] - 1
        self._row_weights = None if weights.min() == 1 else weights[melody_numbers]

    def chain(self, order: int) -> Transitions:
        return Transitions.of_order(self._index, order, self._row_weights)


def interval_tokens(pitches: Ints) -> Ints:
    return np.diff(pitches) + 128


def _commonest(melodies: list[Melody], trait: Callable[[Melody], Hashable]) -> Hashable:
    notes: Counter[Hashable] = Counter()
    for melody in melodies:
        notes[trait(melody)] += len(melody.pitches)
    return notes.most_common(1)[0][0]


def _feel(melody: Melody) -> tuple[bool, int, int]:
    """Its mode, and what metres with the same accents have in common: 2/4 and 4/4 do, but not 3/4 and 6/8."""
    beats, unit = melody.metre
    while beats % 2 == 0:
        beats //= 2
    return melody.key.is_minor, beats, unit if beats > 1 else 0


def _laid_out(starts: Ints, lengths: Ints, pitches: Ints, owner: Ints, bar: int) -> tuple[Ints, Ints, Ints]:
    """The time, pitch and kind of every event, with each melody in whole bars after a boundary."""
    is_last = firsts(owner[::-1])[::-1]
    kept = (starts >= 0) | is_last  # an upbeat would need silence before it
    starts, lengths, pitches = starts[kept], lengths[kept], pitches[kept]
    is_first, is_last = firsts(owner[kept]), is_last[kept]
    ends = np.maximum(starts + lengths, 1)
    starts = np.where(is_first, 0, starts)
    ends = np.where(is_last, -(-ends // bar) * bar, ends)
    rests = np.where(is_last, 0, np.roll(starts, -1) - ends)
    lengths, rests = _at_most(ends - starts, 2 * bar, bar), _at_most(rests, bar, bar)
    ends = np.cumsum(lengths + rests) - rests
    starts = ends - lengths
    times = np.sort(np.concatenate([starts, ends[rests > 0], np.arange(0, ends[-1], bar)]))
    times = times[firsts(times)]
    notes = starts.searchsorted(times, "right") - 1
    kinds = np.where(times == starts[notes], NOTE, np.where(times < ends[notes], HOLD, REST))
    openings = times.searchsorted(starts[is_first])
    return np.insert(times, openings, 0), np.insert(pitches[notes], openings, 0), np.insert(kinds, openings, NOTHING)


def _at_most(ticks: Ints, most: int, bar: int) -> Ints:
    """Shortened by whole bars."""
    return np.minimum(ticks, most - (most - ticks) % bar)
