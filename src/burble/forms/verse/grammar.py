"""The little English grammar that verse needs: which words are slight, and where a line may break."""

from enum import IntEnum

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints
from burble.forms.verse.pronunciations import TITLES


class Mark(IntEnum):
    """The punctuation after a word. Of several marks, the highest stands."""

    NONE = 0
    COMMA = 1
    COLON = 2
    SEMICOLON = 3
    STOP = 4
    EXCLAMATION = 5
    QUESTION = 6


MARKS = ("", ",", ":", ";", ".", "!", "?")


class Kind(IntEnum):
    """A rough part of speech. Those from PLAIN on carry meaning, and are told apart only by their endings."""

    ARTICLE = 0
    DETERMINER = 1
    PREPOSITION = 2
    AND = 3
    CONJUNCTION = 4
    SUBJECT = 5
    OBJECT = 6
    AUXILIARY = 7
    PARTICLE = 8
    PLAIN = 9
    PAST = 10
    ING = 11
    LY = 12


_LISTED = {
    Kind.ARTICLE: "a an the",
    Kind.DETERMINER: "my your his her its our their thy this these those each every some any no such another "
    + " ".join(TITLES),
    Kind.PREPOSITION: "of to in on at by for from with into onto unto upon about above across after against along "
    "among amongst around before behind below beneath beside between beyond during like near over since through "
    "toward towards under until till within without than amid amidst despite throughout except per via o'er",
    Kind.AND: "and or nor",
    Kind.CONJUNCTION: "but yet as if that which who whom whose what when where while whilst why how because though "
    "although unless whether lest ere whereas whenever wherever whatever whereby wherein neither",
    Kind.SUBJECT: "i he she we they thou ye i'm i'll i've i'd he's he'll he'd she's she'll she'd we're we'll we've "
    "we'd they're they'll they've they'd you're you'll you've you'd it's that's there's tis twas",
    Kind.OBJECT: "me him us them thee you it",
    Kind.AUXILIARY: "am is are was were has have had do does did shall will should would can could may might must "
    "hath hast doth dost shalt wilt don't can't won't cannot isn't wasn't didn't doesn't couldn't wouldn't",
    Kind.PARTICLE: "be been not so too very quite just there then o oh ah",
}
_KINDS = {word: kind for kind, words in _LISTED.items() for word in words.split()}
_IRREGULAR_PAST = (
    "said went came took gave saw knew told sat stood found made felt thought began became brought fell ran spoke "
    "wrote ate kept held heard got grew drew threw says shook put read let set sent met led lay laid drove rode sang "
    "slept spent hung bought caught taught sold paid broke wore bore struck flew swam woke chose understood"
)
_KINDS |= dict.fromkeys(_IRREGULAR_PAST.split(), Kind.PAST)

# How well a line breaks before a word of each kind, where no punctuation invites it.
_BREAK_BEFORE = np.full(len(Kind), 0.003)
_BREAK_BEFORE[[Kind.AND, Kind.CONJUNCTION, Kind.PREPOSITION, Kind.AUXILIARY]] = 0.7, 0.5, 0.3, 0.15


def kind_of(word: str) -> Kind:
    if word in _KINDS:
        return _KINDS[word]
    if word.endswith("'s"):
        return Kind.DETERMINER
    if len(word) < 5 or not word.endswith(("ed", "ing", "ly")):
        return Kind.PLAIN
    return {"d": Kind.PAST, "g": Kind.ING, "y": Kind.LY}[word[-1]]


def ease_of_breaks(kinds: Ints, marks: Ints) -> Floats:
    """For each word of a text, how well a line ends after it: from 1, down to 0 after "the" or "and"."""
    paused = marks != Mark.NONE
    ease = np.where(paused, 1.0, _BREAK_BEFORE[np.roll(kinds, -1)])
    return np.where(kinds >= Kind.PLAIN, ease, 0.1 * (paused & (kinds == Kind.OBJECT)))


def clause_states(kinds: Ints, marks: Ints) -> Ints:
    """For each word of a text, whether its clause has had a verb yet (1), and whether it is in a question (2).

    Two stretches of text that agree in this are far likelier to make a sentence when they are spliced.
    """
    places = np.arange(len(kinds))

    def latest(flags: Bools) -> Ints:
        return np.maximum.accumulate(places * flags)

    is_stop = marks >= Mark.STOP
    opens_clause = np.roll(marks >= Mark.COLON, 1) | (kinds == Kind.CONJUNCTION)
    is_verb = (kinds == Kind.AUXILIARY) | (kinds == Kind.PAST) | np.roll(kinds == Kind.SUBJECT, 1)
    is_question = np.append(marks[is_stop] == Mark.QUESTION, False)[np.cumsum(is_stop) - is_stop]
    states: Ints = (latest(is_verb) >= latest(opens_clause)) + 2 * is_question
    return states
