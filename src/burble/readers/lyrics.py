"""Song lyrics, as Genius and lyricsgenius save them or as timed LRC: the sung lines, in stanzas.

    3 ContributorsLow Tide Lyrics[Verse 1]            [ar:The Ferrymen]
    We rowed all night                                [00:12.30]We rowed all night
    To see the light2Embed                            [00:15.10]To see the light

Both give "We rowed all night" and "To see the light".
"""

import re
from collections.abc import Iterable

from burble.readers.files import File
from burble.readers.formats import looks_like_json, table_reader
from burble.readers.genius import is_genius, lyrics_and_artists
from burble.readers.parsing import parse_json
from burble.readers.reasons import LeftOut, Records
from burble.readers.songs import BARE_LABEL, SECTION, song

_TIME = r"\[\d{1,3}:\d\d(?:[.:,]\d{1,3})?\]"
_TIMED_LINE = re.compile(rf"^[ \t]*+((?:{_TIME}[ \t]*+)++)(.*)|^[ \t]*+(\S.*)", re.MULTILINE)
_WORD_TIME = re.compile(rf"<\d{{1,3}}:\d\d(?:[.:,]\d{{1,3}})?>|{_TIME}")
_TAG = re.compile(r"\[(?:[A-Za-z]+|#) ?:.*\]")  # such as [ar:Artist]
_CREDIT = re.compile(
    r"(?i)(?:(?:lyrics|music|written|composed|arranged|produced|synced|lrc) by\b(?! (?-i:[a-z]+ [a-z]))"
    r"|(?:lyricist|composer|producer) ?:"
    r"|(?:作?[词詞曲]|[编編]曲|[制製]作人?|混音|演唱) ?[:：])"
)
_VOICE = re.compile(r"(?:[MFD]|v\d): ")  # who sings the line in a duet
_GENIUS_OPENING = r"\d+\sContributors?(?!\s)|\d+\sContributors?\s*\n"
_LONGEST_LINE = 100  # characters: nearly every sung line is shorter
_SHORT_LINE = 55  # shorter than those of wrapped prose


def recognises(file: File) -> bool:
    if looks_like_json(file):
        return is_genius(file.view(parse_json))
    if file.suffix == ".lrc" or _is_timed(file):
        return True
    if re.match(_GENIUS_OPENING, file.head) and "Lyrics" in file.head:
        return True
    lines = file.head_lines
    label = rf"^\[{SECTION}\]|(?<=Lyrics)\[{SECTION}\]$"
    if re.search(r"(?im)^\(?verse \d+[:)]? *$", file.head):  # "Chorus:" alone may be a speaker
        label += f"|^{BARE_LABEL}$"
    labels = [number for number, line in enumerate(lines) if re.search(label, line)]
    if not labels or sum(len(line) > _LONGEST_LINE for line in lines) > len(lines) / 4:
        return False
    if sum(len(line) <= _SHORT_LINE for line in lines) >= 0.9 * len(lines):
        return True
    # Prose may quote a song with its labels, but then they neither open it nor come every few lines.
    return labels[0] <= 2 or (len(labels) > 1 and len(labels) >= len(lines) / 12)


def read(file: File) -> Records:
    if looks_like_json(file) and is_genius(file.view(parse_json)):
        file.count(LeftOut.BOILERPLATE)  # the titles, and what the site says of each song
        return _songs(lyrics_and_artists(file.view(parse_json)), file)
    if table := table_reader(file):
        return table.read(file)
    return _songs([(_in_order_of_time(file) if _is_timed(file) else file.text, None)], file)


def _songs(songs: Iterable[tuple[str, str | None]], file: File) -> Records:
    return (song(text, artist, file) for text, artist in songs)


def _is_timed(file: File) -> bool:
    """Whether most lines have a time, and not also a speaker as those of a transcript have."""
    lines = [line for line in file.head_lines if not _TAG.match(line)]
    timed = [line for line in lines if re.match(_TIME, line)]
    if file.suffix == ".lrc" or file.options.format:
        return bool(timed)
    precise = sum(re.match(r"\[\d+:\d\d[.,]\d+\](?! ?\w+: )", line) is not None for line in timed)
    return precise > max(len(lines) / 2, 1)


def _in_order_of_time(file: File) -> str:
    """A line with several times is sung at each, and a time with no words is a pause between stanzas."""
    timed: list[tuple[str, str]] = []
    last, repeats = "", False
    for times, words, untimed in _TIMED_LINE.findall(file.text):
        if _TAG.match(untimed) or _CREDIT.match(words):
            file.count(LeftOut.BOILERPLATE)
            continue
        if "<" in words or "[" in words:
            words = " ".join(_WORD_TIME.sub("", words).split())
        if voice := _VOICE.match(words):
            words = words[voice.end() :]
        if times.count("[") > 1:
            repeats = True
            timed += [(time, words) for time in re.findall(_TIME, times)]
        else:
            last = times or last
            timed.append((last, words or untimed))
    if repeats:  # otherwise the order is the file's, which may hold several songs
        timed.sort(key=lambda line: _seconds(line[0]))
    return "\n".join(words for _, words in timed)


def _seconds(time: str) -> float:
    minutes, seconds, fraction = [*re.findall(r"\d+", time), "0", "0", "0"][:3]
    return 60 * int(minutes) + float(f"{seconds}.{fraction}")
