"""A composed tune, and its MIDI file."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from burble.errors import BadOption
from burble.forms.music.keys import Key
from burble.forms.music.midi import Metre, Voice, written
from burble.writing import replacing

_STRONG, _WEAK = 96, 80  # velocities on and off the barline


class Note(NamedTuple):
    pitch: int  # 60 is middle C
    start: float  # in quarter notes, as is the duration
    duration: float


@dataclass(frozen=True)
class Tune:
    notes: tuple[Note, ...]  # one at a time; a gap between two is a rest
    bars: int
    metre: Metre
    tonic: int  # 0 is C, 1 is C sharp...
    is_minor: bool
    tempo: float  # quarter notes to a minute
    program: int  # the General MIDI instrument, from 0
    skipped: tuple[str, ...] = ()  # why files in a folder were left out

    @property
    def key(self) -> str:
        """Such as "Eb major"."""
        return str(Key(self.tonic, self.is_minor))

    @property
    def seconds(self) -> float:
        return self.bars * self._bar * 60 / self.tempo

    @cached_property
    def midi(self) -> bytes:
        """A standard MIDI file."""
        pitches, starts, durations = map(np.array, zip(*self.notes, strict=True))
        velocities = np.where(starts % self._bar, _WEAK, _STRONG)
        voice = Voice("Melody", self.program, False, starts, starts + durations, pitches, velocities)
        signature = Key(self.tonic, self.is_minor).sharps, self.is_minor
        return written(voice, self.metre, signature, self.tempo)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the MIDI file. A failure leaves any old file whole."""
        if not isinstance(path, str | os.PathLike):
            raise BadOption(f"path must be a string or a path, not {path!r:.60}.")
        with replacing(path) as file:
            file.write(self.midi)

    def __repr__(self) -> str:
        return f"<Tune: {self.bars} bars of {self.metre[0]}/{self.metre[1]} in {self.key}, {len(self.notes)} notes>"

    @property
    def _bar(self) -> float:
        return 4 * self.metre[0] / self.metre[1]
