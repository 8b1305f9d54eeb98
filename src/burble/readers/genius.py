"""The JSON that lyricsgenius saves: a song, an artist with `songs`, an album with `tracks`, or a list of songs."""

from collections.abc import Iterator
from typing import Any

from burble.readers.parsing import has_keys


def is_genius(value: Any) -> bool:
    song = next(_songs(value), {})
    return "lyrics" in song and (has_keys(value, "songs") or has_keys(value, "tracks") or "api_path" in song)


def lyrics_and_artists(value: Any) -> Iterator[tuple[str, str | None]]:
    for song in _songs(value):
        artist = song.get("artist") or song.get("primary_artist")
        yield song.get("lyrics") or "", (artist.get("name") if isinstance(artist, dict) else artist) or None


def _songs(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        value = value.get("songs") or value.get("tracks") or [value]
    for item in value if isinstance(value, list) else ():
        song = item.get("song", item) if isinstance(item, dict) else {}
        yield song if isinstance(song, dict) else item
