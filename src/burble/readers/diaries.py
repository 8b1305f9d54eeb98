"""Diaries, and transcripts that name no speakers: somebody's sentences, each entry under a time.

2024-03-01 09:15 Woke late.       ->   Woke late.
2024-03-02 21:40 Mum rang.             Mum rang.
"""

import re

from burble.readers.files import File
from burble.readers.reasons import LeftOut
from burble.readers.structured import DATED, UNDATED
from burble.text.sentences import ends_sentence

_TIME = re.compile(
    rf"\n[ \t]*+(?:[\[(]?(?:{DATED}(?!:\d)|{UNDATED})(?:\s?[AaPp][Mm]\b)?[\])]?(?: ?[:—–-])?|\d\d?:\d\d(?= *\n))"
    r"(?:[ \t]*+\n|[ \t]++)"
)
_BY_A_PROGRAM = r"[\[(<]|\S+(?: \S+)?: |(?:INFO|DEBUG|WARN|WARNING|ERROR|TRACE)\b"  # a level, or who speaks


def is_diary(file: File) -> bool:
    """A program's log has seconds beside its dates, or levels; a chat's has names; neither is all sentences."""
    head = "\n" + file.head
    times, entries = _TIME.findall(head), _TIME.split(head)[1:]
    if len(times) < max(3, head.count("\n") / 20) or any(re.search(r"\d[\sT]\d+:\d\d:\d\d", time) for time in times):
        return False
    if all(re.fullmatch(r"\s*\d+:\d\d(?::\d\d)?\s*\n", time) for time in times):  # as a video's captions are copied
        return True
    openings = [entry.strip().partition("\n")[0] for entry in entries]
    is_written = [
        not re.match(_BY_A_PROGRAM, opening) and ends_sentence(opening if opening.count(" ") < 3 else entry.strip())
        for opening, entry in zip(openings, entries, strict=True)
    ]
    return sum(is_written) >= 0.7 * len(entries)


def without_times(file: File) -> str:
    text, times = _TIME.subn("\n", "\n" + file.text)
    file.count(LeftOut.TIME, times)
    return text.lstrip("\n")
