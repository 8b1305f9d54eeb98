"""Scripts and transcripts, in which each turn opens with its speaker's name.

ANN: (yawning) Is it morning?        ->   ANN   "Is it morning?"
[A door slams.]
BEN: Not yet.                             BEN   "Not yet."
"""

import re
from collections import Counter

from burble.readers.directions import TURN, without_directions
from burble.readers.files import File
from burble.readers.formats import table_reader
from burble.readers.posts import GAP, close_gaps, without, without_addresses
from burble.readers.reasons import LeftOut, Records
from burble.readers.structured import FIELD_NAMES
from burble.text.documents import Document
from burble.text.layout import LONG_LINE, find_wrapping, join_blocks

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?[\])]?"
_NAME = r"[^\W\d_][\w.'’#&-]*+(?:[ \xa0][\w.'’#&-]++){0,3}+"
_LABEL = re.compile(
    rf"\n[ \t]*+(?:{_TIME}[ \t-]++)?({_NAME})(?:[ \xa0]?[\[(][^\[\]()\n]{{0,60}}[\])])?[ \xa0]?(?::(?=\s|\Z)|：)"
)
_SCENE = re.compile(r"\n[ \t]*+(?:(?:INT|EXT)[./]|(?:ACT|SCENE|Act|Scene) [\dIVX]+\b|FADE |CUT TO\b|THE END\b).*")
_SENTENCE_END = re.compile(r"[^\W\d][.!?…。！？—][\"'”’]?\s*?(?:\n|\Z|[\[(]| [A-Z])")
_NOT_SPEAKERS = {"scene", "setting", "cut to", "fade in", "fade out", "fade to", "dissolve to", "written by", "cast"}
_PARTICLES = ("of", "the", "and", "de", "la", "van", "von", "der")
_FEWEST_TURNS = 3


def recognises(file: File) -> bool:
    """Prose has colons too, but its paragraphs do not mostly open with the same few names."""
    start = _SCENE.sub("", "\n" + file.text[: 2**14].strip())
    _, *parts = _LABEL.split(start)
    labels = Counter(parts[::2])
    speakers = _speakers(labels)
    turns = sum(labels[name] for name in speakers)
    if len(speakers) < 2 or turns < labels.total() * 0.75:
        return False
    lines, paragraphs = (_not_directions(start.split(gap)) for gap in ("\n", "\n\n"))
    is_punctuated = sum(_SENTENCE_END.search(speech[:500]) is not None for speech in parts[1::2]) >= turns / 2
    if not is_punctuated:  # then only a chat is told from records with named fields, by its look
        return turns >= max(_FEWEST_TURNS, 1.5 * len(speakers), 0.9 * len(lines)) and not _are_records(paragraphs)
    if all(map(str.isupper, speakers)) and turns == len(lines):
        return True
    # Names in capitals are sure enough to allow for speeches of several paragraphs.
    least = 0.25 if sum(map(str.isupper, speakers)) > len(speakers) / 2 else 0.6
    pieces = paragraphs if len(paragraphs) >= turns / 2 else lines
    return turns >= max(_FEWEST_TURNS, 1.5 * len(speakers), least * len(pieces))


def _not_directions(pieces: list[str]) -> list[str]:
    return [piece for piece in map(str.strip, pieces) if piece and piece[0] not in "[("]


def _are_records(paragraphs: list[str]) -> bool:
    """Whether they all open with the same field."""
    return len(paragraphs) > 1 and len({paragraph.partition(":")[0] for paragraph in paragraphs}) == 1


def read(file: File) -> Records:
    if table := table_reader(file):
        yield from table.read(file)
        return
    text = without(_SCENE, "\n" + file.text.replace(TURN, ""), LeftOut.DIRECTION, file, "\n")
    title, *parts = _LABEL.split(text)
    speakers = _speakers(Counter(parts[::2]), is_named=bool(file.options.format))
    if not speakers and not file.first:
        raise file.error('has no lines that open with a name and a colon, as in "ANN: Hello."')
    if not speakers.issuperset(parts[::2]):
        title, *parts = _split_at(speakers, text)
    if len(title) > LONG_LINE:  # an introduction, by nobody who is named
        yield Document(title.strip(), file.source)
    elif title.strip():
        yield LeftOut.HEADING
    if not parts:
        return
    speeches = _spoken(TURN.join(parts[1::2]), file).split(TURN)
    if find_wrapping(text.split("\n")):
        speeches = ["\n\n".join(join_blocks(speech.split("\n"))) for speech in speeches]
    for name, speech in zip(parts[::2], map(str.strip, speeches), strict=True):
        if name not in speakers:
            yield LeftOut.DIRECTION
        elif speech:
            yield tuple.__new__(Document, (speech, file.source, name, "post"))  # as `post` makes one, for speed
        else:
            yield LeftOut.NO_WORDS


def _split_at(speakers: set[str], text: str) -> list[str]:
    """The title, and then each label and what follows it. Other labels, such as "Listen:", are part of a speech."""
    parts, start = [], 0
    for label in _LABEL.finditer(text):
        if label[1] in speakers or label[1].lower() in _NOT_SPEAKERS:
            parts += [text[start : label.start()], label[1]]
            start = label.end()
    return [*parts, text[start:]]


def _spoken(speeches: str, file: File) -> str:
    """All speeches are cleaned in one pass. A chat that was pasted looks like a script, so addresses go too."""
    speeches = without_directions(speeches, file)
    if not file.options.keep_links:
        speeches = without_addresses(speeches)
        file.count(LeftOut.ADDRESS, speeches.count(GAP))
        speeches = close_gaps(speeches)
    return speeches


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
