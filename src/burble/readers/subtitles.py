"""Subtitles in SRT or WebVTT. A cue is not a sentence, so the cues are joined into running text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from burble.readers.files import File
from burble.readers.posts import unescape
from burble.readers.reasons import LeftOut, Records
from burble.text.documents import Document

_TIME = r"\d{1,9}+:\d\d?+(?::\d\d?+)?+(?:[.,]\d{1,9}+)?+"  # Teams leaves out the zeros: 0:0:5.32
# A cue ends at the next timing line and its number, since the empty line before those can be missing.
_TIMING = re.compile(rf"\n(?:\d{{1,9}}+ *+\n)?[ \t]*+{_TIME}[ \t\xa0]*+-->[ \t\xa0]*+{_TIME}.*")
_CUT_TIMING = re.compile(r"\n\n(?:\d+\n|\d+\Z)?(?:\d+:[\d:,. >-]*)?(?<!\n)\Z")
_SPEAKER = "\x01"  # opens a line that holds a speaker's name
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t\xa0]+([^<>\n\0]+)>")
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
    title, *blocks = _TIMING.split("\n" + file.text.replace("\0", "").replace(_SPEAKER, ""))
    if blocks and (not blocks[-1] or _CUT_TIMING.search(blocks[-1][-60:])):
        raise file.cut_short()
    if file.head.startswith("WEBVTT"):
        blocks = [_without_comments(block, file) if "\n\n" in block else block for block in blocks]
    # All cues are cleaned in one pass, with a NUL between them that no pattern crosses.
    text = "\0".join(blocks)
    if "-->" in title or "-->" in text:
        _refuse_odd_timing(file)
    text, remarks = _speech(text, len(blocks))
    spoken = list(filter(None, map(str.strip, text.split("\0"))))
    file.count(LeftOut.NOTE, len(blocks) - len(spoken))
    file.count(LeftOut.DIRECTION, max(remarks - len(blocks) + len(spoken), 0))
    rolls = _rolls(spoken)
    all_turns = _turns(spoken) if _SPEAKER in text else [("", "\n".join(spoken))]
    for speaker, turns in groupby(all_turns, itemgetter(0)):
        lines = list(filter(None, map(str.strip, "\n".join(words for _, words in turns).split("\n"))))
        if rolls:
            lines = [line for before, line in pairwise(["", *lines]) if line != before]
        if lines:
            yield Document("\n".join(lines), file.source, speaker or None, "prose")


def _without_comments(block: str, file: File) -> str:
    """After an empty line WebVTT has comments and styles, and right above the next timing that cue's name."""
    cue, *others = block.split("\n\n")
    if not block.endswith("\n") and "\n" not in others[-1] and not file.text.endswith(block):
        others.pop()
    kept = [other for other in others if not re.match(r"\s*(?:NOTE|STYLE|REGION)(?:\s|\Z)", other)]
    file.count(LeftOut.ASIDE, len(others) - len(kept))
    return "\n".join([cue, *kept])


def _refuse_odd_timing(file: File) -> None:
    """A timing that is not understood would be learned, or be lost with its cue."""
    for number, line in enumerate(file.text.split("\n"), 1):
        if re.match(r"\s*-?\d[\d\s:.,;-]*-->", line) and not _TIMING.match("\n" + line):
            raise file.error(f"has a timing at line {number:,} that is not of the form 00:01:02.000 --> 00:01:04.000.")


def _speech(text: str, cues: int) -> tuple[str, int]:
    """The words, with each known speaker's name on a marked line above theirs; and how many remarks were cut."""
    if "<" in text:
        text = _TAG.sub("", _VOICE.sub(rf"\n{_SPEAKER}\1\n", text))
    text, remarks = unescape(text), 0
    for opening, pattern in _UNSPOKEN.items():
        if opening in text:
            text, count = pattern.subn("", text)
            remarks += count if opening in "[(" else 0
    text = _DASH.sub("\n", text)
    return _without_labels(text, cues) if ":" in text else text, remarks


def _without_labels(text: str, cues: int) -> str:
    """A label is a name if it is in capitals, recurs, or most cues have one. That spares "Listen: it is late"."""
    labels = Counter(_LABEL.findall(text))
    if labels.total() > max(cues / 2, 1) and _SPEAKER not in text:  # a meeting, where every turn is labelled
        return _LABEL.sub(rf"\n{_SPEAKER}\1\n", text)
    names = {it for it in labels if (it.isupper() and len(it) > 1) or _recurs(it, labels[it], cues)}
    return _LABEL.sub(lambda label: "\n" if label[1] in names else label[0], text)


def _turns(cues: list[str]) -> Iterator[tuple[str, str]]:
    """Each speaker and their words. A name holds to the end of its cue."""
    for cue in cues:
        unnamed, *named = cue.split(_SPEAKER)
        if unnamed.strip():
            yield "", unnamed
        for turn in named:
            name, _, words = turn.partition("\n")
            yield " ".join(name.split()), words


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
