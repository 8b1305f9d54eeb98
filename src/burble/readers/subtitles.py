"""Subtitles in SRT or WebVTT. A cue is not a sentence, so the cues are joined into running text."""

import re
from itertools import pairwise

from burble.readers.files import File
from burble.readers.posts import unescape
from burble.readers.reasons import LeftOut, Records
from burble.text.documents import Document

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[.,]\d{1,3})?"
# A cue ends at an empty line or, where that is missing, at the next timing line and its number.
_TIMING = re.compile(rf"\n(?:\d{{1,9}} *\n)? ?{_TIME} ?--> ?{_TIME}.*")
_TAG = re.compile(r"<rt>[^<]*</rt>|</?[a-zA-Z\d][^<>\0]*>|\{\\[^{}\0]*\}")
_SOUND = re.compile(r"\[[^\[\]\0]*\]|\([^()\0]*\)|[♪♫]")
_SPEAKER = re.compile(r"\n[ \t]*+(?:(?:[-–—](?!\d)|>>+)[ \t]*+)?(?:[A-Z][A-Z .'#\d-]{1,30}:(?!\d)|:)?")


def recognises(file: File) -> bool:
    return file.head.startswith("WEBVTT") or (
        _TIMING.search("\n" + file.head) is not None
        and (file.suffix in (".srt", ".vtt") or _TIMING.match("\n" + file.head) is not None)
    )


def read(file: File) -> Records:
    blocks = _TIMING.split("\n" + file.text.replace("\0", ""))[1:]
    # All cues are cleaned in one pass, with a NUL between them that no pattern crosses.
    text = "\0".join([block.partition("\n\n")[0] for block in blocks])
    text = _SPEAKER.sub("\n", _SOUND.sub("", unescape(_TAG.sub("", text))))
    cues = [[line for line in map(str.strip, cue.split("\n")) if line] for cue in text.split("\0")]
    spoken = [cue for cue in cues if cue]
    yield from [LeftOut.NOTE] * (len(blocks) - len(spoken))
    lines = [line for cue in spoken for line in cue]
    if _rolls(spoken):
        lines = [line for before, line in pairwise(["", *lines]) if line != before]
    if lines:
        yield Document("\n".join(lines), file.source, None, "prose")


def _rolls(cues: list[list[str]]) -> bool:
    """Whether lines scroll up the screen, so that each is shown again in the next cue."""
    repeats = sum(len(cue) > 1 and cue[0] == before[-1] for before, cue in pairwise(cues))
    return repeats * 4 >= len(cues)
