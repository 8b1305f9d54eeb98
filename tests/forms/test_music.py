"""Sources are written, and tunes read back, with mido, which shares no code with burble's reader."""

import io
import random
import shutil
import subprocess
import sys
import wave
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import mido
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from needs import need

from burble import BadOption, BadSource, BurbleError, CannotWrite, NoText
from burble.cli import main
from burble.forms import tune
from burble.forms.music.sources import read_melodies

SOUND_FONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")


def line(text, shift=0):
    """(start, length, pitch) in quarter notes, from "pitch:length" or "r:length"."""
    notes, now = [], 0
    for pitch, _, length in (note.partition(":") for note in text.split()):
        if pitch != "r":
            notes.append((now, float(length or 1), int(pitch) + shift))
        now += float(length or 1)
    return notes


AIR = "60 64 67 64  65 69 67:2  64:.5 65:.5 67 64 60  62:3 r  60 64 67 72  71 69 67:2  65 64 62:1.5 62:.5  60:4"
WALTZ = "69:2 72  76:2 74  72 71 69  71:2 r  69:2 72  76:2 77  76 71 68  69:3"
BASS = "48:4 41:4 48:4 43:4 48:4 43:4 43:4 48:4"
DRUMS = [(beat / 2, 0.25, 81 + beat % 3) for beat in range(64)]


def midi(*voices, resolution=480, metre=(4, 4), key=None, names=(), channels=(0, 1, 2), one_track=False):
    tracks = [[(0, 0, mido.MetaMessage("time_signature", numerator=metre[0], denominator=metre[1]))]]
    tracks[0] += [(0, 0, mido.MetaMessage("key_signature", key=key))] if key else []
    for number, notes in enumerate(voices):
        events = [(0, 0, mido.MetaMessage("track_name", name=names[number]))] if names else []
        for start, length, pitch in notes:
            on = mido.Message("note_on", channel=channels[number], note=pitch)
            events += [(start, 2, on), (start + length, 1, on.copy(velocity=0))]
        tracks.append(events)
    file = mido.MidiFile(type=int(not one_track), ticks_per_beat=resolution)
    for events in [[event for track in tracks for event in track]] if one_track else tracks:
        track, now = file.add_track(), 0
        for tick, _, message in sorted(((round(at * resolution), *rest) for at, *rest in events), key=lambda e: e[:2]):
            track.append(message.copy(time=tick - now))
            now = tick
    file.save(file=(data := io.BytesIO()))
    return data.getvalue()


def played(data, channel=None):
    """The notes of a file as `line` gives them, its length in quarter notes, and its settings."""
    file, now, sounding, notes, settings = mido.MidiFile(file=io.BytesIO(data)), 0, {}, [], {}
    for message in mido.merge_tracks(file.tracks):
        now += message.time
        if not message.type.startswith("note"):
            settings.setdefault(message.type, message)
        elif channel in (None, message.channel):
            if message.type == "note_on" and message.velocity:
                assert not sounding, "a melody has one note at a time"
                sounding[message.note] = now
            else:
                start = sounding.pop(message.note)
                notes.append((start / file.ticks_per_beat, (now - start) / file.ticks_per_beat, message.note))
    return notes, now / file.ticks_per_beat, settings


def learned(data, track=None):
    (melody,), _ = read_melodies([data], track)
    return list(
        zip((melody.starts / 24).tolist(), (melody.lengths / 24).tolist(), melody.pitches.tolist(), strict=True)
    )


def longest_copy(made, source):
    """In notes, in any key and rhythm."""
    ours = [note.pitch for note in made.notes]
    steps, theirs = ("".join(chr(200 + b - a) for a, b in pairwise(it)) for it in (ours, [n[2] for n in source]))
    longest = 0
    while any(steps[at : at + longest + 1] in theirs for at in range(len(steps) - longest)):
        longest += 1
    return longest + 1


@pytest.fixture(scope="module")
def sample(examples):
    return (examples / "tunes.mid").read_bytes()


@pytest.fixture
def run(capfdbinary):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["music", *map(str, arguments)])
        out, err = capfdbinary.readouterr()
        return stop.value.code, out, err.decode()

    return run


@pytest.mark.parametrize("bars", [1, 2, 3, 5, 16, 33, 200])
def test_a_tune_is_whole_bars_that_end_on_the_tonic_within_the_copy_limit(sample, bars):
    source = played(sample, channel=0)[0]
    for seed in range(4):
        made = tune(sample, bars=bars, seed=seed)
        notes, length, settings = played(made.midi)
        assert notes == [(note.start, note.duration, note.pitch) for note in made.notes]
        assert (notes[0][0], notes[-1][0] + notes[-1][1], length) == (0, 4 * bars, 4 * bars)
        assert (notes[-1][2] % 12, settings["key_signature"].key, made.key) == (7, "G", "G major")
        assert (settings["set_tempo"].tempo, settings["program_change"].program) == (500_000, 73)
        assert longest_copy(made, source) <= min(12, max(5, 0.7 * len(notes)))


@given(
    st.lists(st.tuples(st.integers(57, 72), st.sampled_from([0.25, 1 / 3, 0.5, 1, 2, 9]), st.booleans()), min_size=8),
    st.sampled_from([(4, 4), (3, 4), (6, 8), (5, 8), (2, 2)]),
    st.integers(1, 12),
)
def test_any_melody_gives_a_sound_tune(notes, metre, bars):
    source = line(" ".join(f"{pitch}:{length}" + " r" * rests for pitch, length, rests in notes))
    try:
        made = tune(midi(source, metre=metre), bars=bars, seed=0)
    except NoText:
        made = tune(midi(source, metre=metre), bars=bars, seed=0, max_copy=1)
    else:
        assert longest_copy(made, source) <= 12
    heard, length, _ = played(made.midi)
    assert (made.metre, length, heard[-1][2] % 12) == (metre, bars * 4 * metre[0] / metre[1], made.tonic)
    assert {pitch for _, _, pitch in heard} <= {pitch for _, _, pitch in source}


@pytest.mark.parametrize("seed", range(5))
def test_copy_limits_that_were_set_are_kept(sample, seed):
    source = played(sample, channel=0)[0]
    assert longest_copy(tune(sample, max_copy_notes=6, seed=seed), source) <= 6
    made = tune(sample, max_copy=0.12, seed=seed)
    assert longest_copy(made, source) <= 0.12 * len(made.notes)
    assert longest_copy(tune(sample, max_copy=1, order=12, bars=32, seed=seed), source) > 12


def test_pitches_durations_and_rests_come_from_the_source():
    notes = tune(midi(line(AIR)), bars=64, seed=1).notes
    assert {note.pitch for note in notes} <= {pitch for _, _, pitch in line(AIR)}
    assert {0.5, 1, 2, 3} <= {note.duration for note in notes} <= {0.5, 1, 1.5, 2, 3, 4}
    assert {after.start - note.start - note.duration for note, after in pairwise(notes)} == {0, 1}
    unbroken = tune(midi(line(AIR.replace("62:3 r", "62:4"))), bars=64, seed=1).notes
    assert sum(note.duration for note in unbroken) == 4 * 64


@pytest.mark.parametrize("shift", range(-5, 7))
@pytest.mark.parametrize(("text", "metre", "tonic"), [(AIR, (4, 4), 0), (WALTZ, (3, 4), 9)])
def test_the_key_is_found_under_a_signature_that_says_nothing(text, metre, tonic, shift):
    made, home = (tune(midi(line(text, it), metre=metre, key="C"), seed=1) for it in (shift, 0))
    assert (made.tonic, made.is_minor) == ((tonic + shift) % 12, text == WALTZ)
    assert made.notes == tuple(note._replace(pitch=note.pitch + shift) for note in home.notes)
    assert played(made.midi)[2]["key_signature"].key == made.key.replace(" major", "").replace(" minor", "m")


def test_melodies_in_other_keys_and_octaves_join_the_first():
    apart = tune(midi(line(AIR)), midi(line(AIR, 15), resolution=96), midi(line(AIR, -7), resolution=1000), seed=1)
    assert apart == tune(*[midi(line(AIR))] * 3, seed=1)


def test_melodies_of_another_mode_and_metre_are_learned_too():
    sources = midi(line(WALTZ, 2), metre=(3, 4)), midi(line(AIR))
    made = tune(*sources, bars=400, seed=1)
    assert (made.key, made.metre) == ("C major", (4, 4))
    assert {note.pitch % 12 for note in made.notes} == {0, 2, 4, 5, 7, 8, 9, 11}  # the G sharp is the waltz's


@pytest.mark.parametrize("resolution", [2, 24, 100, 384, 15_360])
def test_any_resolution_reads_the_same(resolution):
    assert learned(midi(line(AIR), resolution=resolution)) == line(AIR)


def test_smpte_time_riff_wrappers_and_trailing_bytes_read_the_same():
    data = midi(line(AIR), resolution=500)  # at 120 to the minute, that is 25 frames of 40 ticks
    wrapped = b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + data
    for variant in (data[:12] + bytes([256 - 25, 40]) + data[14:], wrapped, data + b"\x1a" * 3):
        assert learned(variant) == line(AIR)


def test_loose_playing_reads_as_it_would_be_written():
    rng = random.Random(1)
    for gate in (0.85, 1.04):
        loose = [(4 + at + rng.uniform(-0.03, 0.03), length * gate, pitch) for at, length, pitch in line(AIR)]
        found = learned(midi([(at, min(length, 2.98), pitch) for at, length, pitch in loose[:-2]]))
        assert [(at, pitch) for at, _, pitch in found] == [(at, pitch) for at, _, pitch in line(AIR)[:-2]]
        assert [at for (at, length, _), (after, _, _) in pairwise(found) if at + length < after] == [12]


def test_triplets_and_thirty_seconds_are_kept():
    notes = line(f"60:.125 62:.125 64:.75 65:{1 / 3} 67:{1 / 3} 65:{1 / 3} 64:2")
    assert np.allclose(learned(midi(notes)), notes)


def test_an_upbeat_at_time_zero_does_not_move_the_barlines():
    assert learned(midi(line(f"64 {WALTZ}"), metre=(3, 4))) == [(-1, 1, 64), *line(WALTZ)]


def test_long_silences_are_shortened():
    notes = tune(midi(line(f"r:400 {AIR} r:4000 {AIR}")), bars=100, seed=1).notes
    assert max(after.start - note.start - note.duration for note, after in pairwise(notes)) <= 4


@pytest.mark.parametrize("one_track", [False, True])
def test_the_melody_is_chosen_over_drums_and_bass(one_track):
    assert learned(midi(DRUMS, line(BASS), line(AIR), channels=(9, 0, 1), one_track=one_track)) == line(AIR)


def test_the_melody_is_chosen_over_a_high_drone_and_by_its_name():
    assert learned(midi(line("84 " * 32), line(AIR))) == line(AIR)
    assert learned(midi(line(AIR, 12), line(AIR), names=("Violin", "Vocals"))) == line(AIR)


def test_chords_and_a_left_hand_in_the_same_voice_are_left_out():
    thirds = [(at + 0.02, length - 0.02, pitch - 3) for at, length, pitch in line(AIR)]
    assert learned(midi(sorted(line(AIR) + thirds + line("40 47 " * 16)))) == line(AIR)


@pytest.mark.parametrize("track", [2, "2", "Double Bass", "BASS"])
def test_a_track_is_picked_by_number_or_name(track):
    data = midi(line(AIR), line(BASS), names=("Flute", "Double bass"))
    assert learned(data, track) == line(BASS)
    assert {note.pitch for note in tune(data, track=track, seed=1).notes} <= {41, 43, 48}


def test_each_key_of_a_medley_is_found(sample):
    assert [str(melody.key) for melody in read_melodies([sample], None)[0]] == [f"{key} major" for key in "GDFC"]


@pytest.mark.parametrize("bars", [4, 8, 16])
@pytest.mark.parametrize(("text", "metre"), [(AIR, (4, 4)), (WALTZ, (3, 4))], ids=["air", "waltz"])
def test_seeds_give_different_tunes_from_eight_bars(text, metre, bars):
    source = midi(line(text), metre=metre)
    tunes = Counter(tune(source, bars=bars, seed=seed).notes for seed in range(40))
    assert len(tunes) >= 25
    assert max(tunes.values()) <= 5


def test_a_seed_repeats_in_any_thread(sample, examples):
    with ThreadPoolExecutor(4) as pool:
        files = list(pool.map(lambda seed: tune(sample, seed=seed).midi, range(8)))
    assert files == [tune(examples / "tunes.mid", seed=seed).midi for seed in range(8)]
    assert len(set(files)) == 8
    assert tune(sample, seed=0, temperature=3).midi != files[0]


@pytest.mark.parametrize(
    ("source", "asked", "error", "message"),
    [
        (b"", {}, BadSource, "is empty"),
        (b"ID3 an mp3", {}, BadSource, "not a MIDI file"),
        (midi(line(AIR))[:-20], {}, BadSource, "cut short"),
        (b"MThd" + bytes(2**24), {}, BadSource, "too large"),
        (midi([]), {}, BadSource, "no notes"),
        (midi(DRUMS, channels=[9]), {}, BadSource, "only drums"),
        ("missing.mid", {}, BadSource, "does not exist"),
        (["a.mid"], {}, BadSource, "each an argument"),
        (midi(line(AIR), names=["Flute"]), {"track": "oboe"}, BadOption, "tracks are 1 'Flute'"),
        (midi(line(AIR), DRUMS, channels=[0, 9]), {"track": 2}, BadOption, "only drums in track 2"),
        (midi(line(AIR)), {"bars": 1_001}, BadOption, "bars must"),
        (midi(line(AIR)), {"max_copy_notes": 0}, BadOption, "max_copy_notes must"),
        (midi(line(AIR)), {"max_copy_notes": 1}, NoText, "copy limit"),
        (midi(line("60 " * 40)), {}, NoText, "copy limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(source, asked, error, message):
    with pytest.raises(error, match=message):
        tune(source, **asked)


def test_a_damaged_file_gives_a_tune_or_a_clear_error():
    rng, whole, outcomes = random.Random(1), midi(line(AIR), line(BASS), key="C"), set()
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(3):
            data[rng.randrange(rng.choice([50, len(data)]))] = rng.randrange(256)
        try:
            outcomes.add(played(tune(data, bars=4, seed=1).midi)[1] > 0)
        except BurbleError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_the_command_writes_a_file_or_standard_output(run, examples, sample, tmp_path):
    source, made = examples / "tunes.mid", tune(sample, bars=8, seed=2, track=2)
    status, out, err = run(source, "-o", tmp_path / "tune.mid", "--bars", 8, "--seed", 2, "--track", 2)
    assert (status, out, (tmp_path / "tune.mid").read_bytes()) == (0, b"", made.midi)
    assert "8 bars of 4/4 in G major" in err
    assert run(source, "-o", "-", "--bars", 8, "--seed", 2, "--track", 2) == (0, made.midi, "")
    assert "-o tune.mid" in run(source)[2]
    assert "--max-copy 1 lifts it" in run(source, "-o", "-", "--max-copy", 0.01)[2]
    assert "lifts it" not in run(source, "-o", "-", "--max-copy-notes", 1)[2]  # it would not
    assert "MIDI, not sound" in run(source, "-o", tmp_path / "tune.WAV")[2]
    assert not (tmp_path / "tune.WAV").exists()
    with pytest.raises(CannotWrite):
        made.save(tmp_path / "no" / "such.mid")


def test_a_folder_may_hold_bad_files_and_no_source_is_overwritten(run, sample, tmp_path):
    (folder := tmp_path / "songs").mkdir()
    assert "no MIDI files" in run(folder, "-o", "-")[2]
    for name, data in {"good.MID": sample, "bad.mid": b"text", "notes.txt": b"text"}.items():
        (folder / name).write_bytes(data)
    status, out, err = run(folder, "-o", "-", "--seed", 1)
    assert (status, out, err.count("skipped")) == (0, tune(sample, seed=1).midi, 1)
    assert "Flute: 290 notes, learned" in run(folder, "--list-tracks")[1].decode()
    assert run(folder / "good.MID", folder / "bad.mid", "-o", "-")[0] == 2
    assert run(folder, "-o", folder / "good.MID")[0] == run(folder / "good.MID", "-o", folder / "good.MID")[0] == 2
    assert (folder / "good.MID").read_bytes() == sample


def test_real_songs_alone_and_together(shared_data):
    folder = shared_data / "corpora" / "midi"
    keys = {"4thjuly": "D", "africs": "C", "ballotbox": "Eb", "beacon": "F", "childisgone": "Bb"}  # their signatures
    for name, key in keys.items():
        made = tune(folder / f"{name}.mid", seed=1)
        assert (made.key, made.notes[-1].pitch % 12) == (f"{key} major", made.tonic)
        assert longest_copy(made, learned(folder / f"{name}.mid")) <= 12
    assert played(tune(folder, seed=1).midi)[1] == 16 * 2


def test_a_synthesiser_plays_each_pitch_on_time(sample, tmp_path):
    need(shutil.which("fluidsynth") and SOUND_FONT.exists(), "Debian's fluidsynth and timgm6mb-soundfont")
    made, rate = tune(sample, bars=8, seed=1), 22_050
    made.save(tmp_path / "tune.mid")
    dry = ["-R", "0", "-C", "0", "-g", "1", "-r", str(rate)]
    subprocess.run(["fluidsynth", "-niq", *dry, "-F", "tune.wav", SOUND_FONT, "tune.mid"], cwd=tmp_path, check=True)
    with wave.open(str(tmp_path / "tune.wav")) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2).mean(axis=1)
    last_sound = np.flatnonzero(np.abs(sound) > 0.05 * np.abs(sound).max())[-1] / rate
    assert made.seconds == 16 == pytest.approx(last_sound, abs=0.4)
    heard = []
    for note in made.notes:
        low, high = (int((note.start + share * note.duration) * 60 / made.tempo * rate) for share in (0.4, 0.95))
        spectrum = np.abs(np.fft.rfft(sound[low:high] * np.hanning(high - low), rate))  # a bin to each hertz
        lowest = np.flatnonzero(spectrum > 0.3 * spectrum.max())[0]  # an overtone may be the loudest
        heard.append(round(69 + 12 * np.log2((lowest + spectrum[lowest : lowest + 30].argmax()) / 440)))
    assert heard == [note.pitch for note in made.notes]


def test_a_tune_written_into_a_folder_of_sources_is_not_learned_from(examples, tmp_path):
    (tmp_path / "tunes.mid").write_bytes((examples / "tunes.mid").read_bytes())
    command = [sys.executable, "-m", "burble", "music", tmp_path, "-o", tmp_path / "new.mid", "--seed", "1"]
    written = []
    for _ in range(2):
        subprocess.run(command, check=True, capture_output=True)
        written.append((tmp_path / "new.mid").read_bytes())
    assert written[0] == written[1]
