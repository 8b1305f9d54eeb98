"""Tell the key of some music from its notes. A file's signature is only a hint: many have none, or a wrong one."""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Floats, Ints
from burble.forms.music.midi import Signature

# How much each pitch above the tonic belongs to a major and a minor key: its chord most, then its scale.
# Correlating with such profiles is Krumhansl and Schmuckler's method. Theirs did worse on folk tunes with no signature.
_FITS = np.array([[4, 0, 2, 0, 3, 2, 0, 4, 0, 2, 0, 1.5], [4, 0, 2, 3, 0, 2, 0, 4, 1.5, 0.5, 1.5, 1]])
_FITS -= _FITS.mean(axis=1, keepdims=True)
_FITS /= np.linalg.norm(_FITS, axis=1, keepdims=True)
_PROFILES = np.stack([np.roll(_FITS, tonic, axis=1) for tonic in range(12)], axis=1)  # (modes, tonics, pitches)
# What other evidence is worth, beside the correlation with a profile.
_ENDING, _SIGNATURE, _BLANK_SIGNATURE = 0.2, 0.3, 0.1
_FIFTHS = ("Gb", "Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#", "C#", "G#")


class Key(NamedTuple):
    tonic: int  # 0 is C
    is_minor: bool

    @property
    def sharps(self) -> int:
        """In its signature, from -6 to 5. Keys with the same number share a scale."""
        return (7 * self.major_tonic + 6) % 12 - 6

    @property
    def major_tonic(self) -> int:
        return (self.tonic + 3) % 12 if self.is_minor else self.tonic

    def __str__(self) -> str:
        return f"{_FIFTHS[self.sharps + 9]} minor" if self.is_minor else f"{_FIFTHS[self.sharps + 6]} major"


def key_of(heard: Floats, melody: Ints, last_bass: int, signature: Signature | None) -> Key:
    """`heard` is how long each of the twelve pitches sounds, in all voices. The tonic is a pitch of the melody."""
    heard = heard - heard.mean()
    scores = _PROFILES @ heard / (np.linalg.norm(heard) or 1)
    scores[:, melody[-1] % 12] += _ENDING / 2
    scores[:, last_bass % 12] += _ENDING / 2
    if signature:
        sharps, is_minor = signature
        major, minor = 7 * sharps % 12, (7 * sharps - 3) % 12
        # Programs write C major when they were not told, and many write "major" for every key.
        trust = _SIGNATURE if sharps or is_minor else _BLANK_SIGNATURE
        if not is_minor:
            scores[0, major] += trust
        scores[1, minor] += trust
    scores[:, np.bincount(melody % 12, minlength=12) == 0] = -np.inf
    mode, tonic = divmod(int(scores.argmax()), 12)
    return Key(tonic, bool(mode))
