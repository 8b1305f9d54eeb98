"""Names and tunes as a user of markovify would make them, under burble's rules. Also a script:

python forms_peers.py names LIST COUNT ORDER
python forms_peers.py tune OUTPUT MIDI...
"""

import sys
from itertools import pairwise
from pathlib import Path

import markovify

COPY_NOTES = 12


def names(entries, count, order):
    """Distinct, of the length of nine entries in ten, and no piece of an entry, in any case."""
    chain = markovify.Chain([list(entry) for entry in entries], order).compile(inplace=True)
    lengths = sorted(map(len, entries))
    least, most = lengths[len(lengths) // 20], lengths[-1 - len(lengths) // 20]
    whole = "\n".join(entries).casefold()  # markovify's own check for copies searches the joined text like this
    known, found = set(whole.split("\n")), []
    while len(found) < count:
        name = "".join(chain.walk())
        if least <= len(name) <= most and (key := name.casefold()) not in known:
            known.add(key)
            if key not in whole:
                found.append(name)
    return found


def melody(path):
    """The top line of the highest track, as (semitones above the last note, sixteenths to the next)."""
    import mido

    file = mido.MidiFile(path)
    lines = []
    for track in file.tracks:
        now, tops = 0, {}
        for message in track:
            now += message.time
            if message.type == "note_on" and message.velocity and message.channel != 9:
                start = round(4 * now / file.ticks_per_beat)
                tops[start] = max(tops.get(start, 0), message.note)
        lines += [tops] * bool(tops)
    tops = max(lines, key=lambda tops: sum(tops.values()) / len(tops))
    last = tops[max(tops)]
    return [(tops[start] - last, end - start) for start, end in pairwise([*tops, max(tops) + 4])]


def tune(output, paths, bars=16):
    """Whole bars of 4/4 that end on the tonic and copy at most 12 pitches. It finds no keys, metres or rests."""
    import mido

    melodies = [melody(path) for path in paths]
    chain = markovify.Chain(melodies, 1 if len(paths) < 100 else 2).compile(inplace=True)
    whole = "\n".join("".join(chr(200 + pitch) for pitch, _ in notes) for notes in melodies)
    while True:
        notes, time = [], 0
        while time < 16 * bars:
            for note in chain.gen():
                notes.append(note)
                if (time := time + note[1]) >= 16 * bars:
                    break
        if time == 16 * bars and notes[-1][0] % 12 == 0:
            text = "".join(chr(200 + pitch) for pitch, _ in notes)
            if not any(text[at : at + COPY_NOTES + 1] in whole for at in range(len(text) - COPY_NOTES)):
                break
    track = mido.MidiTrack()
    for pitch, length in notes:
        track += [mido.Message("note_on", note=60 + pitch), mido.Message("note_off", note=60 + pitch, time=length)]
    mido.MidiFile(tracks=[track], ticks_per_beat=4).save(output)


if __name__ == "__main__":
    job, path, *rest = sys.argv[1:]
    if job == "names":
        print("\n".join(names(Path(path).read_text(encoding="utf-8").splitlines(), *map(int, rest))))
    else:
        tune(path, rest)
