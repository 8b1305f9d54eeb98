"""Take the MIDI files out of an upload. A zip counts as a folder: what is not MIDI in it is passed over."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from fastapi import UploadFile

from burble.errors import BadSource
from burble.readers import containers
from burble.readers.files import reporting_damage
from burble.web.limits import MAX_JSON_BYTES, MEGABYTE, TooLarge

_SUFFIXES = (".mid", ".midi", ".kar", ".rmi")
_MAX_UNPACKED = 4 * MAX_JSON_BYTES


class MidiFile(NamedTuple):
    name: str
    data: bytes


def midi_files(uploads: list[UploadFile]) -> list[MidiFile]:
    files: list[MidiFile] = []
    size = 0
    for number, upload in enumerate(uploads, 1):
        whole = MidiFile(upload.filename or f"File {number}", upload.file.read())
        for file in _unzipped(whole) if containers.is_zip(whole.data) else [whole]:
            if (size := size + len(file.data)) > _MAX_UNPACKED:
                raise TooLarge(f"The tunes can unpack to at most {_MAX_UNPACKED // MEGABYTE} MB. Send fewer.")
            files.append(file)
    return files


def _unzipped(archive: MidiFile) -> Iterator[MidiFile]:
    with containers.zip_entries(containers.held_in_memory(archive.name, archive.data)) as entries:
        names = sorted(filter(_is_midi, entries))
        if not names:
            raise BadSource(f"{archive.name} holds no MIDI files ({', '.join(_SUFFIXES)}).")
        for name in names:
            with reporting_damage(entries[name].source), entries[name].open() as stream:
                data = stream.read(_MAX_UNPACKED + 1)
            yield MidiFile(entries[name].source, data)


def _is_midi(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith(".")
