"""Turn a form and its options into a plan: what each line of each stanza must be.

rhyme="ABA", syllables=3    ->    ??? rhyme A, opens      ??? no rhyme      ??? rhyme A, closes
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from burble.errors import BadOption, counted, near_spellings
from burble.options import whole_number

MAX_LINES = 100
MAX_SYLLABLES = 24
MAX_TABLE_SYLLABLES = 60  # in all the different kinds of line together, since each syllable costs a row of a table

BEAT, ANY = "1", "?"  # in a line's pattern, which has 0 for a syllable off the beat
_FEET = {"iambic": "01", "trochaic": "10", "anapaestic": "001", "anapestic": "001", "dactylic": "100"}
_FOOT_COUNTS = {"dimeter": 2, "trimeter": 3, "tetrameter": 4, "pentameter": 5, "hexameter": 6, "heptameter": 7}
_PENTAMETER = "01" * 5
_LONG, _SHORT = "01001001", "01001"
FORMS = {
    "sonnet": ("ABAB CDCD EFEF GG", [_PENTAMETER]),
    "haiku": ("ABC", [ANY * 5, ANY * 7, ANY * 5]),
    "limerick": ("AABBA", [_LONG, _LONG, _SHORT, _SHORT, _LONG]),
    "couplets": ("AA BB CC DD", [_PENTAMETER]),
}

Scheme = list[list[str]]  # for each stanza, the name of each line's rhyme


class Slot(NamedTuple):
    """What one line must be."""

    pattern: str
    initial: str  # or nothing
    rhyme: str  # a name that it shares with the lines that it rhymes with; or nothing
    opens: bool  # whether it is the first of its stanza
    closes: bool


def plan_of(form: object, rhyme: object, syllables: object, metre: object, acrostic: object) -> list[Slot]:
    if not isinstance(form, str) or form.lower() not in FORMS:
        hint = near_spellings(str(form)[:40], FORMS)
        raise BadOption(f"form must be one of {', '.join(FORMS)}, not {form!r:.60}.{hint}")
    letters, patterns = FORMS[form.lower()]
    scheme = _scheme(letters if rhyme is None else rhyme)
    is_elastic = rhyme is None and len(patterns) == 1  # whether the form makes sense at any length
    if syllables is not None or metre is not None:
        patterns = _patterns(syllables, metre)
        if rhyme is None and len(patterns) not in (1, _size(scheme)):
            scheme, is_elastic = [list(map(str, range(len(patterns))))], False
        elif _size(scheme) < len(patterns):
            raise BadOption(f"rhyme has {_size(scheme)} lines, but {len(patterns)} are described. Make them agree.")

    words = [] if acrostic is None else _acrostic_words(acrostic)
    initials = "".join(words)
    if words and len(initials) != _size(scheme):
        scheme = _fitted(words, form.lower()) if is_elastic else _repeated(scheme, len(initials))
    names = [name for stanza in scheme for name in stanza]
    edges = [(at == 0, at == len(stanza) - 1) for stanza in scheme for at in range(len(stanza))]
    return [
        Slot(pattern, initial, name if names.count(name) > 1 else "", *edge)
        for name, edge, pattern, initial in zip(names, edges, cycle(patterns), cycle(initials or [""]))
    ]


def described(pattern: str) -> str:
    if ANY in pattern:
        return counted(len(pattern), "syllable")
    names = (f"{foot} {name}" for foot in _FEET for name, n in _FOOT_COUNTS.items() if _FEET[foot] * n == pattern)
    return next(names, f"the metre {pattern}")


def _size(scheme: Scheme) -> int:
    return sum(map(len, scheme))


def _scheme(rhyme: object) -> Scheme:
    if not isinstance(rhyme, str) or not re.fullmatch(r"\s*[A-Za-z][A-Za-z\s]*", rhyme):
        raise BadOption(f"rhyme must be a letter for each line, such as 'ABAB' or 'ABAB CC', not {rhyme!r:.60}.")
    _check_length("rhyme", len("".join(rhyme.split())))
    return list(map(list, rhyme.upper().split()))


def _patterns(syllables: object, metre: object) -> list[str]:
    if isinstance(syllables, str):  # as in 5-7-5
        syllables = re.sub(r"(?<=\d)[-/ ](?=\d)", ",", syllables)
    counts = [] if syllables is None else _listed("syllables", syllables)
    counts = [int(n) if isinstance(n, str) and re.fullmatch(r"\s*\d{1,9}\s*", n) else n for n in counts]
    sizes: Sequence[int | None] = [whole_number("syllables", n, 1, MAX_SYLLABLES) for n in counts] or [None]
    metres = [None] if metre is None else _listed("metre", metre)
    if len(sizes) != len(metres) and min(len(sizes), len(metres)) > 1:
        raise BadOption(f"syllables describes {len(sizes)} lines and `metre` {len(metres)}. Make them agree.")
    lines = range(max(len(sizes), len(metres)))
    patterns = [_pattern(metres[line % len(metres)], sizes[line % len(sizes)]) for line in lines]
    if sum(map(len, set(patterns))) > MAX_TABLE_SYLLABLES:
        raise BadOption(
            f"A poem's different kinds of line can have {MAX_TABLE_SYLLABLES} syllables between them. Use fewer kinds."
        )
    return patterns


def _pattern(metre: object, size: int | None) -> str:
    if metre is None and size:
        return ANY * size
    text = metre.lower() if isinstance(metre, str) else ""
    foot, *rest = re.split(r"[\s_-]+", text.strip())
    if foot in _FEET and not rest:
        return (_FEET[foot] * MAX_SYLLABLES)[: size or len(_FEET[foot]) * 4]
    if foot in _FEET and len(rest) == 1 and rest[0] in _FOOT_COUNTS:
        pattern = _FEET[foot] * _FOOT_COUNTS[rest[0]]
    elif not re.fullmatch(f"(?=0*1)[01]{{1,{MAX_SYLLABLES}}}", pattern := "".join(text.split())):
        hint = near_spellings(text[:40], [f"{foot} {name}" for foot in _FEET for name in _FOOT_COUNTS])
        raise BadOption(
            f"metre must be a name such as 'iambic pentameter', or up to {MAX_SYLLABLES} digits "
            f"with a 1 for each beat, such as '01001001'; not {metre!r:.60}.{hint}"
        )
    if size not in (None, len(pattern)):
        raise BadOption(f"metre {metre!r} has {len(pattern)} syllables, not {size}. Leave out `syllables`.")
    return pattern


def _listed(name: str, value: object) -> list[object]:
    """One value for each line in turn."""
    values = value.split(",") if isinstance(value, str) else value
    listed = list(islice(values, MAX_LINES + 1)) if isinstance(values, Iterable) else [values]
    if not listed:
        raise BadOption(f"{name} is an empty list. Give one value, or one for each line.")
    _check_length(name, len(listed))
    return listed


def _acrostic_words(acrostic: object) -> list[str]:
    """Each word's letters, without accents or punctuation."""
    text = unicodedata.normalize("NFKD", acrostic[: 10 * MAX_LINES]).casefold() if isinstance(acrostic, str) else ""
    words = re.sub(r"[^\w\s]", "", text).split()
    if not re.fullmatch("[a-z]+", "".join(words)):
        raise BadOption(f"acrostic must be a word or words in the letters A to Z, not {acrostic!r:.60}.")
    _check_length("acrostic", len("".join(words)))
    return words


def _fitted(words: list[str], form: str) -> Scheme:
    """A stanza for each word, rhymed as the form is. An odd line out comes first."""
    scheme = []
    for number, word in enumerate(words):
        odd = len(word) % 2
        crossed = len(word) // 4 * 4 if form == "sonnet" else 0
        rhymes = [line // 4 * 2 + line % 2 if line < crossed else line // 2 for line in range(len(word) - odd)]
        if odd:
            rhymes.insert(0, -1)
        scheme.append([f"{number}.{rhyme}" for rhyme in rhymes])
    return scheme


def _repeated(scheme: Scheme, lines: int) -> Scheme:
    """The scheme again and again with fresh rhymes, to this many lines."""
    times, left = divmod(lines, _size(scheme))
    if left:
        raise BadOption(
            f"acrostic has {lines} letters, but the poem has {_size(scheme)} lines. "
            "Give it a letter for each line, or change the form."
        )
    return [[f"{turn}.{name}" for name in stanza] for turn in range(times) for stanza in scheme]


def _check_length(name: str, lines: int) -> None:
    if lines > MAX_LINES:
        raise BadOption(f"{name} asks for more than the {MAX_LINES} lines that a poem can have. Make several poems.")
