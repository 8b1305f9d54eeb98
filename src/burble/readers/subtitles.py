"""Subtitles in SRT or WebVTT. A cue is not a sentence, so the cues are joined into running text."""

import re
from collections import Counter
from itertools import pairwise

from burble.readers.files import File
from burble.readers.posts import unescape
from burble.readers.reasons import LeftOut, Records
from burble.text.documents import Document

_TIME = r"\d{1,3}+:\d\d?+(?::\d\d)?+(?:[.,]\d{1,3}+)?+"
# A cue ends at the next timing line and its number, since the empty line before those can be missing.
_TIMING = re.compile(rf"\n(?:\d{{1,9}}+ *+\n)? ?{_TIME} ?--> ?{_TIME}.*")
_CUT_TIMING = re.compile(r"\n\n(?:\d+\n|\d+\Z)?(?:\d+:[\d:,. >-]*)?(?<!\n)\Z")
_TAG = re.compile(r"<(?:rt>[^<]*</rt>|/?[a-zA-Z][^<>\0]*>|\d+:[\d:.]+>)")
# The rest start with different characters, and one is far quicker to look for than a pattern with all.
_UNSPOKEN = {
    "{": re.compile(r"\{\\[^{}\0]*\}"),
    "[": re.compile(r"\[[^\[\]\0]*\]"),
    "(": re.compile(r"\([^()\0]*\)"),
    "♪": re.compile("♪"),
    "♫": re.compile("♫"),
}
_DASH = re.compile(r"\n[ \t]*+(?:[-–—](?!\d)|>>++|:)")
_LABEL = re.compile(r"\n[ \t]*+([^\W\d_][\w \xa0.'’#-]{0,40}+):(?![\d/])")


def recognises(file: File) -> bool:
    return file.head.startswith("WEBVTT") or (
        _TIMING.search("\n" + file.head) is not None
        and (file.suffix in (".srt", ".vtt") or _TIMING.match("\n" + file.head) is not None)
    )


def read(file: File) -> Records:
    blocks = _TIMING.split("\n" + file.text.replace("\0", ""))[1:]
    if blocks and (not blocks[-1] or _CUT_TIMING.search(blocks[-1][-60:])):
        raise file.error(f"is cut short at line {file.text.count(chr(10)) + 1:,}.")
    if file.head.startswith("WEBVTT"):  # after an empty line come notes, and the name of the next cue
        blocks = [block.partition("\n\n")[0] for block in blocks]
    # All cues are cleaned in one pass, with a NUL between them that no pattern crosses.
    spoken = list(filter(None, map(str.strip, _speech("\0".join(blocks), len(blocks)).split("\0"))))
    yield from [LeftOut.NOTE] * (len(blocks) - len(spoken))
    lines = list(filter(None, map(str.strip, "\n".join(spoken).split("\n"))))
    if _rolls(spoken):
        lines = [line for before, line in pairwise(["", *lines]) if line != before]
    if lines:
        yield Document("\n".join(lines), file.source, None, "prose")


def _speech(text: str, cues: int) -> str:
    text = unescape(_TAG.sub("", text) if "<" in text else text)
    for opening, pattern in _UNSPOKEN.items():
        if opening in text:
            text = pattern.sub("", text)
    text = _DASH.sub("\n", text)
    return _without_speakers(text, cues) if ":" in text else text


def _without_speakers(text: str, cues: int) -> str:
    """A label is a name if it is in capitals, recurs, or most cues have one. That spares "Listen: it is late"."""
    labels = Counter(_LABEL.findall(text))
    is_meeting = labels.total() > max(cues / 2, 1)
    names = {it for it in labels if is_meeting or (it.isupper() and len(it) > 1) or _recurs(it, labels[it], cues)}
    return _LABEL.sub(lambda label: "\n" if label[1] in names else label[0], text)


def _recurs(label: str, count: int, cues: int) -> bool:
    return label.istitle() and count >= max(3, cues / 50)


def _rolls(cues: list[str]) -> bool:
    """Whether lines scroll up the screen, so that each is shown again in the next cue."""
    repeats = sum(
        cue.partition("\n")[0].strip() == before.rpartition("\n")[2].strip()
        for before, cue in pairwise(cues)
        if "\n" in cue
    )
    return repeats * 4 >= len(cues)
