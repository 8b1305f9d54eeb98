"""Compose tunes from the melodies of MIDI files."""

from math import inf

import numpy as np

from burble.engine.arrays import Ints
from burble.errors import BadOption
from burble.forms.music.composing import compose
from burble.forms.music.melodies import QUARTER
from burble.forms.music.songbook import NOTE, REST, Events, Songbook
from burble.forms.music.sources import Source, read_melodies
from burble.forms.music.tunes import Note, Tune
from burble.options import Options, whole_number

__all__ = ["MAX_BARS", "Note", "Tune", "tune"]

MAX_BARS = 1_000


def tune(
    *sources: Source,
    bars: int = 16,
    track: int | str | None = None,
    seed: int | None = None,
    order: int | None = None,
    temperature: float = 1,
    max_copy: float | None = None,
    max_copy_notes: int | None = None,
) -> Tune:
    """A new melody of whole bars that ends on the tonic.

    Each source is a MIDI file's path or bytes, or a folder. `track` is a voice's name, or its number from 1.
    """
    if not sources:
        raise BadOption("Name one or more MIDI files to learn from.")
    bars = whole_number("bars", bars, 1, MAX_BARS)
    if not isinstance(track, str | None):
        track = whole_number("track", track, 1, inf)
    count = None if max_copy_notes is None else whole_number("max_copy_notes", max_copy_notes, 1, inf)
    options = Options(seed=seed, order=order, temperature=temperature, max_copy=max_copy, max_copy_words=count)
    melodies, skipped = read_melodies(sources, track)
    book = Songbook(melodies)
    notes = _notes(*compose(book, bars, options), book.bar)
    lead = book.lead
    return Tune(notes, bars, lead.metre, lead.key.tonic, lead.key.is_minor, lead.tempo, lead.program, tuple(skipped))


def _notes(events: Events, tokens: Ints, bar: int) -> tuple[Note, ...]:
    times = (np.cumsum(events.opens_bar[tokens]) - 1) * bar + events.places[tokens]
    changes = np.isin(events.kinds[tokens], (NOTE, REST))
    tokens, times = tokens[changes], times[changes]
    lengths = np.diff(times, append=(times[-1] // bar + 1) * bar)
    sounds = events.kinds[tokens] == NOTE
    columns = events.pitches[tokens], times / QUARTER, lengths / QUARTER
    return tuple(map(Note, *(column[sounds].tolist() for column in columns)))
