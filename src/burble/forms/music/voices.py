"""Choose the voice of a file that carries its melody, and take one line of notes from it."""

import re

import numpy as np

from burble.engine.arrays import firsts
from burble.errors import BadOption, BadSource
from burble.forms.music.midi import Score, Voice

_TOGETHER = 0.06  # quarter notes between the notes of one chord, as hands play it
_LEGATO = 0.25  # quarter notes by which a note may hang over the next
_BELOW_THE_TUNE = 14  # semitones under the middle of a line, where only accompaniment lies
_NAMED = r"(?i)melod|mélod|vocal|\bvoice|\bvox\b|soprano|\blead\b(?! \d)|\btune\b"
_NAMED_AS_BACKING = r"(?i)(?<!steel )drum|percussion|bass|chord|accomp|backing|harmony|counter|\bpad\b|\bleft\b"
_FIRST_EFFECT = 115  # the General MIDI instruments from here on have no clear pitch
_LISTED = 20


def chosen_voice(score: Score, track: int | str | None) -> Voice:
    """The voice that `track` names or numbers; by default the likeliest melody."""
    pitched = [voice for voice in score.voices if not voice.is_drums]
    if not pitched:
        raise BadSource(f"{score.label} has {'only drums' if score.voices else 'no notes'}, so no melody to learn.")
    if track is not None:
        matching = _matching(score.voices, str(track).strip().casefold())
        pitched = [voice for voice in matching if not voice.is_drums]
        if not pitched:
            fault = f"has only drums in track {track!r}" if matching else f"has no track {track!r}"
            raise BadOption(f"{score.label} {fault}. Its tracks are {_listed(score.voices)}.")
    if len(pitched) == 1:
        return pitched[0]
    length = max(voice.ends.max() for voice in pitched) - min(voice.starts.min() for voice in pitched)
    return max(pitched, key=lambda voice: _tunefulness(voice, length))


def top_line(voice: Voice) -> Voice:
    """The highest note of each chord, without what is played beneath a held note or far below the rest."""
    if (voice.starts[1:] > np.maximum(voice.ends[:-1] - _LEGATO, voice.starts[:-1] + _TOGETHER)).all():
        return voice
    line = _chord_tops(voice)
    kept, held_pitch, held_until = [], 0, 0.0
    floor = np.median(line.pitches[line.pitches >= np.median(line.pitches)]) - _BELOW_THE_TUNE
    for start, end, pitch in zip(line.starts.tolist(), line.ends.tolist(), line.pitches.tolist(), strict=True):
        is_beneath = pitch < held_pitch and held_until - start > min(_LEGATO, 0.9 * (end - start))
        kept.append(pitch >= floor and not is_beneath)
        if kept[-1]:
            held_pitch, held_until = pitch, end
    return line.keeping(np.array(kept))


def _chord_tops(voice: Voice) -> Voice:
    order = voice.starts.argsort(kind="stable")
    chords = np.cumsum(np.diff(voice.starts[order], prepend=-1) > _TOGETHER, dtype=np.int64)
    ranked = np.argsort(chords * 128 - voice.pitches[order], kind="stable")
    return voice.keeping(order[ranked[firsts(chords)]])


def _tunefulness(voice: Voice, length: float) -> float:
    """A melody is high, sounds one note at a time for much of the piece, and moves by step among many pitches."""
    line = _chord_tops(voice)
    leaps = np.abs(np.diff(line.pitches))
    shares = np.bincount(line.pitches) / len(line.pitches)
    return float(
        min(line.pitches.mean(), 76) / 6
        + len(line.pitches) / len(voice.pitches)
        + 3 * min(1.5 * float(np.minimum(np.diff(line.starts), 4).sum()) / length, 1)
        + 2 * np.count_nonzero((leaps > 0) & (leaps <= 2)) / len(line.pitches)
        + 3 * min(1 - float(shares @ shares), 0.85)
        + (5 if re.search(_NAMED, voice.name) else 0)
        - (6 if re.search(_NAMED_AS_BACKING, voice.name) or voice.program >= _FIRST_EFFECT else 0)
    )


def _matching(voices: list[Voice], wanted: str) -> list[Voice]:
    if wanted.isdecimal():
        return [voice for number, voice in enumerate(voices, 1) if str(number) == wanted.lstrip("0")]
    return [voice for voice in voices if voice.name.casefold() == wanted] or [
        voice for voice in voices if wanted in voice.name.casefold()
    ]


def _listed(voices: list[Voice]) -> str:
    shown = [f"{number} {voice.name[:40]!r}".removesuffix(" ''") for number, voice in enumerate(voices[:_LISTED], 1)]
    rest = f" and {len(voices) - _LISTED:,} more" if len(voices) > _LISTED else ""
    return ", ".join(shown) + rest
