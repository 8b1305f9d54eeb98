"""Sort words by their weight in a line of verse.

    and   the      goat     ran      to           her
    AND   ARTICLE  WEIGHTY  WEIGHTY  PREPOSITION  DETERMINER

A weighty word can take a beat or end a line. The rest are slight, and their class tells how well a line starts there.
"""

from enum import IntEnum

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints
from burble.forms.verse.pronunciations import TITLES


class WordClass(IntEnum):
    ARTICLE = 0
    DETERMINER = 1
    PREPOSITION = 2
    AND = 3
    CONJUNCTION = 4
    SUBJECT = 5
    OBJECT = 6
    AUXILIARY = 7
    PARTICLE = 8
    WEIGHTY = 9


_LISTED = {
    WordClass.ARTICLE: "a an the",
    WordClass.DETERMINER: "my your his her its our their thy this these those each every some any no such another "
    + " ".join(TITLES),
    WordClass.PREPOSITION: "of to in on at by for from with into onto unto upon about above across after against along "
    "among amongst around before behind below beneath beside between beyond during like near over since through "
    "toward towards under until till within without than amid amidst despite throughout except per via o'er",
    WordClass.AND: "and or nor but yet",
    WordClass.CONJUNCTION: "as if that which who whom whose what when where while whilst why how because though "
    "although unless whether lest ere whereas whenever wherever whatever whereby wherein neither",
    WordClass.SUBJECT: "i he she we they thou ye i'm i'll i've i'd he's he'll he'd she's she'll she'd we're we'll "
    "we've we'd they're they'll they've they'd you're you'll you've you'd it's that's there's tis twas",
    WordClass.OBJECT: "me him us them thee you it",
    WordClass.AUXILIARY: "am is are was were has have had do does did shall will should would can could may might must "
    "hath hast doth dost shalt wilt don't can't won't cannot isn't wasn't didn't doesn't couldn't wouldn't",
    WordClass.PARTICLE: "be been not so too very quite just there then o oh ah",
}
_CLASSES = {word: word_class for word_class, words in _LISTED.items() for word in words.split()}

# How well a line breaks before a word of each class, where no punctuation invites it.
_BREAK_BEFORE = np.full(len(WordClass), 0.003)
_BREAK_BEFORE[[WordClass.AND, WordClass.CONJUNCTION, WordClass.PREPOSITION, WordClass.AUXILIARY]] = 0.7, 0.5, 0.3, 0.15


def class_of(word: str) -> WordClass:
    return _CLASSES.get(word, WordClass.DETERMINER if word.endswith("'s") else WordClass.WEIGHTY)


def ease_of_breaks(classes: Ints, paused: Bools) -> Floats:
    """For each word of a text, how well a line ends after it: from 1, down to 0 after "the" or "and"."""
    ease = np.where(paused, 1.0, _BREAK_BEFORE[np.roll(classes, -1)])
    return np.select([classes == WordClass.WEIGHTY, paused & (classes == WordClass.OBJECT)], [ease, 0.1])
