"""Turn a voice into melodies as they would be written down: on a grid, in bars, each in one key and metre."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Floats, Ints, firsts
from burble.forms.music.keys import Key, key_of
from burble.forms.music.midi import Metre, Score, Voice

QUARTER = 24  # ticks, which is enough for thirty-second notes and triplet sixteenths
_COMMON = np.array([0, 6, 8, 12, 16, 18, 24])  # the ticks of a quarter at which sixteenths and triplet eighths begin
_NEAREST_COMMON = _COMMON[np.abs(np.arange(0.25, QUARTER, 0.5)[:, None] - _COMMON).argmin(axis=1)]  # by half ticks
_EXACT = 0.05  # ticks: any other place in the beat is believed only from a notation program
# In finding barlines: the favour for the file's own, and against an upbeat of half a bar; the power of loudness.
_NO_UPBEAT, _LONG_UPBEAT, _ACCENT = 1.3, 0.7, 6


class Melody(NamedTuple):
    starts: Ints  # ticks from the first barline, so an upbeat's are negative
    lengths: Ints  # ticks; what is left before the next start is a rest
    pitches: Ints
    key: Key
    metre: Metre
    tempo: float
    program: int


def bar_of(metre: Metre) -> int:
    """In ticks."""
    return 4 * QUARTER * metre[0] // metre[1]


def melodies_of(score: Score, line: Voice) -> Iterator[Melody]:
    """One for each stretch of the line between changes of key or metre."""
    keys = _keys(score, line)
    key_times, metre_times = ([time for time, _ in changes] for changes in (score.signatures, score.metres))
    is_sequenced = any(voice.is_drums for voice in score.voices)  # and so made against its own barlines
    times = sorted({*key_times, *metre_times})
    for time, (low, high) in zip(times, _between(times, line), strict=True):
        if low == high:
            continue
        metre_time, metre = score.metres[bisect_right(metre_times, time) - 1]
        notes, starts, lengths = _notated(line.keeping(slice(low, high)), metre_time)
        bar = bar_of(metre)
        if not is_sequenced:
            starts -= _upbeat(starts, lengths, notes.velocities, bar)
        starts -= -(-starts[0] // bar) * bar
        key = keys[bisect_right(key_times, time) - 1]
        yield Melody(starts, lengths, notes.pitches, key, metre, score.tempo, line.program)


def _between(times: list[float], line: Voice) -> Iterator[tuple[int, int]]:
    """The notes from each time to the next. A player may be a little early."""
    return pairwise([*line.starts.searchsorted(np.array(times) - 0.1).tolist(), len(line.starts)])


def _keys(score: Score, line: Voice) -> dict[int, Key]:
    """The key under each signature that the line has notes in."""
    pitched = [voice for voice in score.voices if not voice.is_drums]
    starts = np.concatenate([voice.starts for voice in pitched])
    ends = np.concatenate([voice.ends for voice in pitched])
    pitches = np.concatenate([voice.pitches for voice in pitched])
    times = [time for time, _ in score.signatures]
    sections = np.searchsorted(times, starts + 0.1, "right") - 1
    heard = np.bincount(sections * 12 + pitches % 12, np.minimum(ends - starts, 4), 12 * len(times)).reshape(-1, 12)
    closing = np.zeros(len(times))
    np.maximum.at(closing, sections, starts)
    basses, is_last = np.full(len(times), 127), ends > closing[sections] + 0.1
    np.minimum.at(basses, sections[is_last], pitches[is_last])
    return {
        section: key_of(heard[section], line.pitches[low:high], basses[section], score.signatures[section][1])
        for section, (low, high) in enumerate(_between(times, line))
        if low < high
    }


def _notated(notes: Voice, origin: float) -> tuple[Voice, Ints, Ints]:
    """The notes with their starts and lengths in ticks. The small gap that a player leaves between two is no rest."""
    starts = _on_grid(notes.starts - origin)
    kept = firsts(starts[::-1])[::-1]  # of notes that fall together, all but the last are grace notes
    notes, starts = notes.keeping(kept), starts[kept]
    lengths = np.maximum(_on_grid(notes.ends - origin) - starts, QUARTER // 4)
    spans, gaps = np.diff(starts), (notes.starts[1:] - notes.ends[:-1]) * QUARTER
    has_rest = gaps >= np.clip(0.22 * spans, 0.23 * QUARTER, 0.48 * QUARTER)
    lengths[:-1] = np.where(has_rest, np.minimum(lengths[:-1], spans), spans)
    return notes, starts, lengths


def _on_grid(times: Floats) -> Ints:
    ticks = np.maximum(times, 0) * QUARTER
    exact: Ints = np.rint(ticks).astype(np.int64)
    is_exact = (np.abs(ticks - exact) < _EXACT) & ((exact % 3 == 0) | (exact % 4 == 0))
    if is_exact.all():
        return exact
    is_exact &= is_exact.mean() > 0.9  # in music that was played, a note lands on a fine tick only by chance
    quarters, halves = np.divmod((2 * ticks).astype(np.int64), 2 * QUARTER)
    nearest: Ints = np.where(is_exact, exact, quarters * QUARTER + _NEAREST_COMMON[halves])
    return nearest


def _upbeat(starts: Ints, lengths: Ints, velocities: Ints, bar: int) -> int:
    """Its length. Notation programs often put one at time 0, and barlines are then where long and loud notes fall."""
    if starts[0] > 0 or starts[-1] < 3 * bar:
        return 0
    weights = np.bincount(starts % bar, np.minimum(lengths, bar) * (velocities / 64) ** _ACCENT, bar).astype(float)
    weights[0] *= _NO_UPBEAT
    weights[bar // 2 :] *= _LONG_UPBEAT
    return int(weights.argmax())
