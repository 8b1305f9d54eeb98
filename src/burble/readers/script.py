"""Scripts and transcripts, in which each turn opens with its speaker's name.

ANN: (yawning) Is it morning?        ->   ANN   "Is it morning?"
[A door slams.]
BEN: Not yet.                             BEN   "Not yet."
"""

import re
from collections import Counter
from itertools import groupby

from burble.readers.files import File
from burble.readers.formats import table_reader
from burble.readers.reasons import Records
from burble.readers.structured import DAYS, FIELD_NAMES
from burble.text.sentences import starts_in_lower_case

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?[\])]?"
_JOINT = r"(?:[ \xa0]|(?<=[A-Z]{2})(?:/|, )(?=[A-Z]{2}))"  # as in "OLD MAN", "ANN/BEN" and "ANN, BEN"
_NAME = rf"(?:[^\W\d_]|\d(?=(?:ST|ND|RD|TH) [A-Z]))[\w.'’#&-]*+(?:{_JOINT}[\w.'’#&-]++){{0,3}}+"
LABEL = re.compile(
    rf"\n[ \t]*+(?:{_TIME}[ \t-]++)?({_NAME})(?:[ \xa0]?[\[(][^\[\]()\n]{{0,60}}[\])])?[ \xa0]?"
    r"(?::(?=\s|\Z|(?<=[A-Z]{2}:)[A-Z(\[])|：)"
)
# Transcribers of meetings and chat apps put the name and the time on a line above the words.
_DAY = r"(?:Today at|Yesterday at|\d{1,4}[./-]\d\d?[./-]\d{1,4},?) "
_NAME_AND_TIME = (
    rf"\n([^\W\d_][\w.'’-]*+(?: [\w.'’-]++){{0,3}}?)(?: [—–] | {{2,}}+|\t)(?:{_DAY})?{_TIME}(?:\s[AP]M)?\]? *(?=\n)"
)
SCENE = re.compile(
    r"\n(?=[A-Z \t])(?:[ \t]*+(?:(?:INT|EXT)[./]|(?:ACT|SCENE|Act|Scene) [\dIVX]+\b(?! [a-z])|FADE |CUT TO\b|THE END\b)"
    r"|(?<=\n\n)[ \t]*+(?:(?:Enter|Re-enter|Exit) [A-Z]{2}|Exeunt\b|[A-Z]\w++ (?:enters|exits)\b)).*"
)
_SENTENCE_END = re.compile(r"[^\W\d][.!?…。！？—][\"'”’]?\s*?(?:\n|\Z|[\[(]| [A-Z])")
NOT_SPEAKERS = {"scene", "setting", "cut to", "fade in", "fade out", "fade to", "dissolve to", "written by", "cast"}
_NOT_NAMES = FIELD_NAMES - {"user", "author"} | NOT_SPEAKERS
_PARTICLES = ("of", "the", "and", "de", "la", "van", "von", "der")
_FEWEST_TURNS = 3


def recognises(file: File) -> bool:
    """Prose has colons too, but its paragraphs do not mostly open with the same few names."""
    start = SCENE.sub("", with_colons("\n" + file.text[: 2**14].strip(), file))
    _, *parts = LABEL.split(start)
    labels = Counter(parts[::2])
    speakers = speakers_among(labels)
    turns = sum(labels[name] for name in speakers)
    if not speakers or turns < labels.total() * 0.75 or all(name.lower() in DAYS for name in speakers):
        return False
    lines, paragraphs = (_not_directions(start.split(gap)) for gap in ("\n", "\n\n"))
    is_punctuated = sum(_SENTENCE_END.search(speech[:500]) is not None for speech in parts[1::2]) >= turns / 2
    is_glossary = all(map(starts_in_lower_case, parts[1::2]))
    if is_punctuated and not is_glossary and all(map(str.isupper, speakers)) and turns == len(lines) > 1:
        return True
    runs = len(list(groupby(name for name in parts[::2] if name in speakers)))
    if len(speakers) < 2 or (runs == len(speakers) and not is_punctuated):
        return False  # nobody is answered and speaks again, as in a list of titles
    if file.view(_has_times_above):
        return turns >= _FEWEST_TURNS
    if not is_punctuated:  # then only a chat is told from records with named fields, by its look
        return turns >= max(_FEWEST_TURNS, 1.5 * len(speakers), 0.9 * len(lines)) and not _are_records(paragraphs)
    # Names in capitals, or that keep coming back, are sure enough to allow for speeches of several paragraphs.
    in_capitals = sum(map(str.isupper, speakers)) > len(speakers) / 2
    least = 0.25 if in_capitals else 0.4 if turns >= 4 * len(speakers) else 0.6
    pieces = paragraphs if len(paragraphs) >= turns / 2 else lines
    return turns >= max(_FEWEST_TURNS, 1.5 * len(speakers), least * len(pieces))


def _has_times_above(file: File) -> bool:
    return len(re.findall(_NAME_AND_TIME, "\n" + file.head)) >= max(_FEWEST_TURNS, file.head.count("\n") / 20)


def with_colons(text: str, file: File) -> str:
    return re.sub(_NAME_AND_TIME, r"\n\1:", text) if file.view(_has_times_above) else text


def _not_directions(pieces: list[str]) -> list[str]:
    return [piece for piece in map(str.strip, pieces) if piece and piece[0] not in "[("]


def _are_records(paragraphs: list[str]) -> bool:
    """Whether they all open with the same field."""
    return len(paragraphs) > 1 and len({paragraph.partition(":")[0] for paragraph in paragraphs}) == 1


def read(file: File) -> Records:
    from burble.readers.speeches import speeches_of

    return table.read(file) if (table := table_reader(file)) else speeches_of(file)


def speakers_among(labels: Counter[str], is_named: bool = False) -> set[str]:
    """The labels that are names: those in capitals, and others that recur. "He said: no" has neither kind."""
    names = {it for it in labels if it.lower() not in _NOT_NAMES}
    in_capitals = sum(labels[name] for name in names if name.isupper()) > labels.total() / 2
    return {
        name
        for name in names
        if name.isupper() or (_is_like_name(name) and (labels[name] > 1 or is_named or not in_capitals))
    }


def _is_like_name(label: str) -> bool:
    words = label.split()
    return len(words) == 1 or all(not word[0].islower() or word in _PARTICLES for word in words)
