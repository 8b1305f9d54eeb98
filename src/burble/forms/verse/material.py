"""All that verse knows of a source, whatever the form: its words' sounds, and where it can be cut and spliced."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, paired
from burble.engine.index import Index
from burble.errors import NoText
from burble.forms.verse.grammar import MARKS, Kind, Mark, clause_states, ease_of_breaks, kind_of
from burble.forms.verse.pronunciations import Sound, sound_of
from burble.forms.verse.wording import uncapitalised, wording_of

MAX_WORDS = 160_000  # lines are drawn from stretches of a longer source that come to about this many
_STRETCH = 500  # words
_ENGLISH = 0.7  # the least share of an English text that the dictionary knows
_STRAY = 0.02  # the share of English words that a text in any script may have
_SILENT = Sound()
SENTENCE_END = 0  # stands for any token that a new sentence follows

Value = TypeVar("Value", bound=Hashable)


class Splice(NamedTuple):
    """Groups of places that are alike, so that a line which has reached one may go on from any other."""

    groups: Ints  # (places,)
    scales: Floats  # (groups,) the chance of a splice, against 1 for going straight on, over the group's weight
    merit: float  # how well such a splice tends to read


class Material:
    def __init__(self, snapshot: Snapshot) -> None:
        wording = wording_of(snapshot)
        self.spellings = wording.spellings
        places, self.weights = _stretches(wording.weights)

        # For each word. Only those in use are looked up, since a long source has many more.
        is_used = np.bincount(wording.words[places], minlength=len(wording.keys)) > 0
        keys = [key * used for key, used in zip(wording.keys, is_used.tolist(), strict=True)]
        sounds = [sound_of(key) if key else _SILENT for key in keys]
        self.syllables = np.array([sound.syllables for sound in sounds])
        self.are_elastic = np.array([sound.is_elastic for sound in sounds])
        self.initials = np.array([key[:1] for key in keys])
        self.kinds = np.array(list(map(kind_of, keys)))
        self.accents, self.accent_of = _numbered(
            zip((sound.stresses for sound in sounds), self.kinds.tolist(), strict=True)
        )
        self.rhymes = _numbered(sound.rhyme for sound in sounds)[1]  # 0 if it has none
        self.chimes = _numbered((sound.rhyme, sound.onset) for sound in sounds)[1]  # equal for "leave" and "believe"
        self._check_is_english(wording.words[places])

        # With no boundaries, a line counts as a copy even if it matches across the end of a sentence.
        self.index = Index.build(np.insert(wording.words, 0, BOUNDARY))

        # For each place in use:
        self.is_blend = snapshot.corpus.weights is not None
        self.is_whole = len(places) == len(wording.words)
        self.spelled, self.marks, self.opens = wording.spelled[places], wording.marks[places], wording.opens[places]
        self.words, self.is_plain = wording.words[places], wording.is_plain[places]
        self.words[1:][np.diff(places) > 1] = BOUNDARY  # no line crosses a gap between stretches
        kinds = self.kinds[self.words]
        self.closes = self.marks >= Mark.STOP
        self.breaks = ease_of_breaks(kinds, self.marks)
        self.clauses = clause_states(kinds, self.marks)
        self.next_kinds = np.roll(kinds, -1)
        self.tokens = np.where(self.closes, SENTENCE_END, self.words * len(Mark) + self.marks)
        self.steps = np.sort(paired(self.tokens[:-1], self.words[1:]))

        in_clause = self.tokens.astype(np.int64) * 4 + self.clauses
        in_role = (in_clause * len(Kind) + np.roll(kinds, 1)) * len(Kind) + self.next_kinds
        self.splices = [
            self._splice(paired(np.roll(self.tokens, 1), in_clause), 0.3, 0.8),
            self._splice(in_role, 0.2, 0.4),
            self._splice(in_clause, 0.01, 0.05),
            self._splice(self.tokens, 0.0005, 0.0005),  # a last resort, for tiny sources
        ]

    @property
    def nbytes(self) -> int:
        return 32 * len(self.index.tokens) + 140 * len(self.words)

    def has_steps(self, tokens: Ints, words: Ints) -> Bools:
        """Whether each word follows each token somewhere in the source."""
        wanted = paired(tokens, words)
        found: Bools = self.steps.take(self.steps.searchsorted(wanted), mode="clip") == wanted
        return found

    def variety(self, words: Ints) -> Ints:
        """For each rhyme, the most of these words that are true rhymes of one another."""
        rhyme_of_chime = np.zeros_like(self.rhymes)
        rhyme_of_chime[self.chimes[words]] = self.rhymes[words]
        return np.bincount(rhyme_of_chime[rhyme_of_chime > 0], minlength=len(self.rhymes))

    def spell(self, places: Ints, closes: bool) -> str:
        """A line of verse. If it `closes` a sentence it gets a stop, even if it had none in the source."""
        marks = self.marks[places].tolist()
        marks[-1] = max(marks[-1], Mark.STOP * closes)
        spellings = zip(self.spelled[places].tolist(), self.is_plain[places].tolist(), strict=True)
        words = [uncapitalised(self.spellings[at]) if is_plain else self.spellings[at] for at, is_plain in spellings]
        line = " ".join(word + MARKS[mark] for word, mark in zip(words, marks, strict=True))
        return line[0].upper() + line[1:]

    def _check_is_english(self, words: Ints) -> None:
        latin = np.count_nonzero(((self.initials >= "a") & (self.initials <= "z"))[words])
        known = np.count_nonzero(self.syllables[words])
        if known <= max(_ENGLISH * latin, _STRAY * len(words)):
            raise NoText(
                "Impossible: verse needs English, and the pronouncing dictionary has only "
                f"{known / max(len(words), 1):.0%} of this source's words. Try an English source.",
                True,
            )

    def _splice(self, likeness: Ints, chance: float, merit: float) -> Splice:
        groups = np.unique(likeness, return_inverse=True)[1]
        return Splice(groups, chance / np.bincount(groups, self.weights), merit)


def _numbered(values: Iterable[Value]) -> tuple[list[Value], Ints]:
    """The distinct values by first appearance, and the number of each value among them."""
    numbers: dict[Value, int] = {}
    numbered = np.array([numbers.setdefault(value, len(numbers)) for value in values])
    return list(numbers), numbered


def _stretches(weights: Floats) -> tuple[Ints, Floats]:
    """The places to draw lines from, and weights that keep each source of a blend to its share."""
    if len(weights) <= MAX_WORDS:
        return np.arange(len(weights)), weights
    chances = np.minimum(weights * (MAX_WORDS / weights.sum()), 1)
    draws = np.random.default_rng(0).random(len(weights) // _STRETCH + 1)
    places = np.flatnonzero(np.repeat(draws, _STRETCH)[: len(weights)] < chances)
    return places, weights[places] / chances[places]
