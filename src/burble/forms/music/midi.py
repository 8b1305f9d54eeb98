"""Read and write MIDI files, with time counted in quarter notes whatever the file's resolution."""

import re
from typing import Any, NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints
from burble.errors import BadSource
from burble.extras import needing

with needing("music"):
    import symusic

MAX_BYTES = 16 * 2**20
_MAX_VOICES, _MAX_CHANGES = 1_000, 2_000
_WRAPPER = 256  # bytes that may come before the header, as in RIFF and MacBinary files
_DIVISION = slice(12, 14)  # of the header
_USUAL_TEMPO = 120.0
_RESOLUTION = 480  # ticks to a quarter note, in the files that burble writes

Metre = tuple[int, int]  # (6, 8) is 6/8
Signature = tuple[int, bool]  # how many sharps, and whether the key is minor


class Voice(NamedTuple):
    """The notes of one instrument on one channel of one track."""

    name: str
    program: int  # the General MIDI instrument, from 0
    is_drums: bool
    starts: Floats
    ends: Floats
    pitches: Ints
    velocities: Ints

    def keeping(self, notes: Bools | Ints | slice) -> "Voice":
        starts, ends, pitches, velocities = self.starts, self.ends, self.pitches, self.velocities
        return Voice(*self[:3], starts[notes], ends[notes], pitches[notes], velocities[notes])


class Score(NamedTuple):
    label: str
    voices: list[Voice]
    metres: list[tuple[float, Metre]]  # each with the time from which it holds; the first holds from 0
    signatures: list[tuple[float, Signature | None]]  # likewise
    tempo: float  # quarter notes to a minute


def read_score(data: bytes, label: str) -> Score:
    if len(data) > MAX_BYTES:
        raise BadSource(f"{label} is too large: a MIDI file can be up to {MAX_BYTES >> 20} MiB.")
    if (start := data.find(b"MThd", 0, _WRAPPER)) < 0:
        raise BadSource(f"{label} is {'not a MIDI file' if data else 'empty'}. Export the music as MIDI (.mid).")
    data, ticks_per_second = _in_ticks(data[start:])
    try:
        score: Any = symusic.Score.from_midi(data, sanitize_data=True)
    except (RuntimeError, ValueError):
        score = None
    if score is None or score.tpq <= 0:
        raise BadSource(f"{label} is a MIDI file that is cut short or damaged. Download or export it again.")
    tempo = _main_tempo(score)
    quarter = ticks_per_second * 60 / tempo or score.tpq
    voices = [_voice(track, quarter) for track in score.tracks if track.note_num()]
    metres = [(it.time / quarter, (it.numerator, it.denominator)) for it in score.time_signatures]
    signatures = [(it.time / quarter, (it.key, it.tonality == 1)) for it in score.key_signatures if abs(it.key) <= 7]
    found = Score(
        label,
        [voice for voice in voices if len(voice.starts)],
        _changes([(time, metre) for time, metre in metres if _is_metre(*metre)], (4, 4)),
        _changes(signatures, None),
        tempo,
    )
    if len(found.voices) > _MAX_VOICES or len(found.metres) + len(found.signatures) > _MAX_CHANGES:
        raise BadSource(
            f"{label} is too intricate: burble reads up to {_MAX_VOICES:,} tracks and {_MAX_CHANGES:,} changes "
            "of key or metre in a file. Export a part of it."
        )
    return found


def written(voice: Voice, metre: Metre, signature: Signature, tempo: float) -> bytes:
    """A standard MIDI file of one voice."""
    starts, ends = (np.rint(times * _RESOLUTION).astype(np.int32) for times in (voice.starts, voice.ends))
    track: Any = symusic.Track(voice.name, voice.program)
    track.notes = symusic.Note.from_numpy(
        starts, ends - starts, voice.pitches.astype("i1"), voice.velocities.astype("i1")
    )
    score: Any = symusic.Score(_RESOLUTION)
    score.tracks.append(track)
    score.tempos.append(symusic.Tempo(0, tempo))
    score.time_signatures.append(symusic.TimeSignature(0, *metre))
    score.key_signatures.append(symusic.KeySignature(0, *map(int, signature)))
    # symusic ends the track a tick after its last note, which a notation program would show as one more bar.
    return re.sub(rb"\x01(?=\xff/\x00\Z)", b"\0", score.dumps_midi())


def _in_ticks(data: bytes) -> tuple[bytes, int]:
    """symusic refuses a file timed in SMPTE frames, so it gets another header. Also that file's ticks a second."""
    division = data[_DIVISION]
    if len(division) < 2 or division[0] < 0x80 or not division[1]:
        return data, 0
    return data[: _DIVISION.start] + b"\0\1" + data[_DIVISION.stop :], (256 - division[0]) * division[1]


def _main_tempo(score: Any) -> float:
    """The one in force half way through, past any count-in and before any slowing at the end."""
    middle = score.end() // 2 if len(score.tempos) > 1 else np.inf
    tempos = score.tempos.numpy()
    so_far = tempos["mspq"][(tempos["time"] <= middle) & (tempos["mspq"] > 0)]
    return min(max(round(60e6 / int(so_far[-1]), 3), 20.0), 400.0) if len(so_far) else _USUAL_TEMPO


def _voice(track: Any, quarter: float) -> Voice:
    notes = track.notes.numpy()
    name, starts = " ".join(track.name.replace("\0", " ").split()), notes["time"] / quarter
    ends, pitches = starts + notes["duration"] / quarter, notes["pitch"].astype(np.int64)
    voice = Voice(name, track.program, track.is_drum, starts, ends, pitches, notes["velocity"])
    return voice.keeping((ends > starts) & (starts >= 0))  # past 2**31 ticks, time wraps round


def _is_metre(beats: int, unit: int) -> bool:
    return unit in (1, 2, 4, 8, 16, 32) and 0 < beats <= 8 * unit


def _changes(events: list[tuple[float, Any]], default: Any) -> list[tuple[float, Any]]:
    """The events that change something, of which the first is at time 0."""
    changes: list[tuple[float, Any]] = []
    for time, value in sorted({0.0: default, **dict(events)}.items()):
        if time >= 0 and (not changes or value != changes[-1][1]):
            changes.append((time, value))
    return changes
