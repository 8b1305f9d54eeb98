"""Read the melodies of the files, folders and bytes that a user names."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from burble.errors import BadOption, BadSource
from burble.forms.music.melodies import Melody, melodies_of
from burble.forms.music.midi import MAX_BYTES, Score, read_score
from burble.forms.music.voices import chosen_voice, top_line
from burble.limits import check_time
from burble.readers.containers import open_pipe
from burble.readers.files import label_of, reporting_damage
from burble.readers.outputs import is_output

Source = str | os.PathLike[str] | bytes

MAX_NOTES = 5_000_000  # in all the melodies
_SUFFIXES = (".mid", ".midi", ".kar", ".rmi")


def read_melodies(sources: Sequence[Source], track: int | str | None) -> tuple[list[Melody], list[str]]:
    """Also why files were skipped. A file that was named must be usable; in a folder, one is enough."""
    melodies: list[Melody] = []
    skipped: list[str] = []
    notes = 0
    for number, source in enumerate(sources, 1):
        before, problems = len(melodies), []
        for file in files_of(source):
            check_time()
            try:
                score = score_of(file, f"Source {number}" if len(sources) > 1 else "The source")
                line = top_line(chosen_voice(score, track))
            except (BadSource, BadOption) as problem:
                problems.append(problem)
                continue
            if (notes := notes + len(line.pitches)) > MAX_NOTES:
                raise BadSource(f"The melodies are too many: burble learns up to {MAX_NOTES:,} notes. Use a part.")
            melodies += melodies_of(score, line)
        if len(melodies) == before:
            raise problems[0]
        skipped += map(str, problems)
    return melodies, skipped


def files_of(source: Source) -> Iterator[str | bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        yield bytes(source)
        return
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise BadSource(f"A source is a path or the bytes of a MIDI file, each an argument, not {source!r:.60}.")
    path = os.fspath(source)
    with reporting_damage(path):
        is_folder = path != "-" and Path(path).is_dir()
        files = sorted(str(file) for file in Path(path).rglob("*") if _is_midi(file)) if is_folder else [path]
    if not files:
        raise BadSource(f"{path} holds no MIDI files ({', '.join(_SUFFIXES)}).")
    yield from files


def score_of(file: str | bytes, label_of_bytes: str = "") -> Score:
    if isinstance(file, bytes):
        return read_score(file, label_of_bytes)
    with reporting_damage(file), open_pipe(file) as stream:
        data = stream.read(MAX_BYTES + 1)
    return read_score(data, label_of(file))


def _is_midi(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES and not file.name.startswith(".") and file.is_file() and not is_output(file)
