"""Scripts and transcripts, in which each turn opens with its speaker's name.

ANN: (yawning) Is it morning?        ->   ANN   "Is it morning?"
[A door slams.]
BEN: Not yet.                             BEN   "Not yet."
"""

import re
from collections import Counter

from burble.readers import csv, json
from burble.readers.directions import without_directions
from burble.readers.files import File
from burble.readers.formats import looks_like_json, looks_like_table
from burble.readers.posts import post
from burble.readers.reasons import LeftOut, Records
from burble.readers.structured import FIELD_NAMES
from burble.text.layout import find_wrapping, join_blocks

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?[\])]?"
_NAME = r"[^\W\d_][\w.'’#&-]*+(?:[ \xa0][\w.'’#&-]++){0,3}+"
_LABEL = re.compile(
    rf"\n[ \t]*+(?:{_TIME}[ \t-]++)?({_NAME})(?:[ \xa0]?[\[(][^\[\]()\n]{{0,60}}[\])])?[ \xa0]?(?::(?=\s|\Z)|：)"
)
_SCENE = re.compile(r"\n[ \t]*+(?:(?:INT|EXT)[./]|(?:ACT|SCENE|Act|Scene) [\dIVX]+\b|FADE |CUT TO\b|THE END\b).*")
_NOT_SPEAKERS = {"scene", "setting", "cut to", "fade in", "fade out", "fade to", "dissolve to", "written by", "cast"}
_PARTICLES = ("of", "the", "and", "de", "la", "van", "von", "der")
_FEWEST_TURNS = 3


def recognises(file: File) -> bool:
    """Prose has colons too, but its paragraphs do not mostly open with the same few names."""
    start = _SCENE.sub("", "\n" + file.text[: 2**16].strip())
    labels = Counter(_LABEL.findall(start))
    speakers = _speakers(labels)
    turns = sum(labels[name] for name in speakers)
    if len(speakers) < 2 or turns < labels.total() * 0.75:
        return False
    lines = start.split("\n")
    spoken = [line for line in lines if line.strip() and line.lstrip()[0] not in "[("]
    if all(map(str.isupper, speakers)) and turns == len(spoken):
        return all(len(line.split()) > 2 for line in spoken[:2]) or turns > len(speakers)
    if turns < max(_FEWEST_TURNS, 1.5 * len(speakers)):
        return False
    paragraphs = [block for block in start.split("\n\n") if block.strip() and block.lstrip()[0] not in "[("]
    has_gaps = len(paragraphs) >= turns / 2
    # Names in capitals are sure enough to allow for speeches of several paragraphs.
    least = 0.25 if sum(map(str.isupper, speakers)) > len(speakers) / 2 else 0.6
    return turns >= least * len(paragraphs if has_gaps else spoken)


def read(file: File) -> Records:
    if looks_like_json(file) or looks_like_table(file):
        yield from (json if looks_like_json(file) else csv).read(file)
        return
    text, scenes = _SCENE.subn("\n", "\n" + file.text)
    file.count(LeftOut.DIRECTION, scenes)
    speakers = _speakers(Counter(_LABEL.findall(text)), is_named=bool(file.options.format))
    if not speakers:
        raise file.error('has no lines that open with a name and a colon, as in "ANN: Hello."')
    is_wrapped = bool(find_wrapping(text.split("\n")))
    speaker, start = None, 0
    for label in _LABEL.finditer(text):
        if label[1] in speakers or label[1].lower() in _NOT_SPEAKERS:
            yield from _turn(text[start : label.start()], speaker, is_wrapped, file)
            speaker, start = label[1], label.end()
    yield from _turn(text[start:], speaker, is_wrapped, file)


def _speakers(labels: Counter[str], is_named: bool = False) -> set[str]:
    """The labels that are names: those in capitals, and others that recur. "He said: no" has neither kind."""
    names = {it for it in labels if it.lower() not in FIELD_NAMES and it.lower() not in _NOT_SPEAKERS}
    in_capitals = sum(labels[name] for name in names if name.isupper()) > labels.total() / 2
    return {
        name
        for name in names
        if name.isupper() or (_is_like_name(name) and (labels[name] > 1 or is_named or not in_capitals))
    }


def _is_like_name(label: str) -> bool:
    words = label.split()
    return len(words) == 1 or all(not word[0].islower() or word in _PARTICLES for word in words)


def _turn(text: str, speaker: str | None, is_wrapped: bool, file: File) -> Records:
    if speaker is None or speaker.lower() in _NOT_SPEAKERS:  # a title and a cast, or where a scene is set
        if text.strip():
            yield LeftOut.DIRECTION if speaker else LeftOut.HEADING
        return
    text = without_directions(text, file).strip()
    if is_wrapped and "\n" in text:
        text = "\n\n".join(join_blocks(text.split("\n")))
    yield post(text, speaker, file)
