"""All that verse knows of a source, whatever the form: its words' sounds, and where it can be cut and spliced.

    We sat on the | wall.      She danced on the | sand.      He ran to the | sea.

All three gaps follow "the" and owe a noun. The first two share "on" as well, so a splice between them has more merit.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, paired, ranges
from burble.engine.index import Index
from burble.errors import NoText
from burble.forms.verse.gaps import SCRAP, labelled_gaps, unlabelled_gaps
from burble.forms.verse.pronunciations import Sound, sound_of
from burble.forms.verse.word_classes import WordClass, class_of, ease_of_breaks
from burble.forms.verse.wording import MARKS, Mark, Wording, uncapitalised, wording_of

MAX_WORDS = 50_000  # lines are drawn from a sample of a longer source, since labelling all of it would be slow
_LONGEST = 80  # words. A longer sentence is labelled in parts
_SHORT = 8  # words. Longer sentences are less likely to be in the sample: they have few starts and ends for their size
_RHYMING = 3  # how much likelier a sentence is to be in the sample if it ends on a beat, as most rhymes do
_ENGLISH = 0.7  # the least share of an English text that the dictionary knows
_STRAY = 0.02  # the share of English words that a text in any script may have
_MIXER = 0x1E3779B97F4A7C15  # any large odd number
_SILENT = Sound()
_GOING_ON = np.array([1, 0.1, 0.001, 0.001, 0, 0, 0])  # the merit of going on within a line, after each Mark
_LAST_RESORT = 1e-5  # the merit of a step that the grammar does not vouch for

Value = TypeVar("Value", bound=Hashable)


class Splice(NamedTuple):
    """Groups of places that are alike, so that a line which has reached one may go on from any other."""

    groups: Ints  # (places,)
    scales: Floats  # (groups,) what turns a place's weight into the chance of a splice to it, against 1 for no splice
    trust: Floats  # (places,) how sure it is that each belongs in its group
    merit: float  # how well such a splice tends to read

    def merits(self, places: Ints, others: Ints) -> Floats:
        """Of splicing each place to the other, which is in its group."""
        return self.merit * self.trust[places] * self.trust[others]


class Material:
    def __init__(self, snapshot: Snapshot, grammar: bool | None = None) -> None:
        self.grammar = grammar
        whole = wording_of(snapshot)
        text, lengths = _sample(whole, Mark.STOP if grammar is False else Mark.COLON)
        self.text, self.words, self.marks, self.weights = text, text.words, text.marks, text.weights
        self.is_blend = snapshot.corpus.weights is not None
        self.is_whole = len(text.words) == len(whole.words)

        # For each word. Only those in use are looked up, since a long source has many more.
        is_used = np.bincount(text.words, minlength=len(text.keys)) > 0
        keys = [key if used else "" for key, used in zip(text.keys, is_used.tolist(), strict=True)]
        sounds = [sound_of(key) if key else _SILENT for key in keys]
        self.syllables = np.array([sound.syllables for sound in sounds])
        self.are_elastic = np.array([sound.is_elastic for sound in sounds])
        self.initials = np.array([key[:1] for key in keys])
        self.classes = np.array([class_of(key) if key else WordClass.WEIGHTY for key in keys])
        self.accents, self.accent_of = _numbered(
            zip((sound.stresses for sound in sounds), self.classes.tolist(), strict=True)
        )
        self.rhymes = _numbered(sound.rhyme for sound in sounds)[1]  # 0 if it has none
        self.chimes = _numbered((sound.rhyme, sound.onset) for sound in sounds)[1]  # equal for "leave" and "believe"
        self._check_is_english(text.words)

        # With no boundaries, a line counts as a copy even if it matches across the end of a sentence.
        self.index = Index.build(np.insert(whole.words, 0, BOUNDARY))

        # For each place in use:
        classes = self.classes[text.words]
        self.gaps = gaps = unlabelled_gaps(text) if grammar is False else labelled_gaps(text, lengths, classes)
        if grammar:
            gaps.opening[gaps.opening <= SCRAP] = gaps.closing[gaps.closing <= SCRAP] = 0
        self.breaks = ease_of_breaks(classes, (text.marks != Mark.NONE) | (gaps.closing == 1))
        last_resort = 0 if grammar else _LAST_RESORT
        self.has_next = text.marks < Mark.STOP  # whether the next place holds the next word of the same sentence
        self.has_next[np.cumsum(lengths) - 1] = False
        # The merit of going on with the same sentence after each place: in the next line, and in the same one.
        self.running_on = np.select([~self.has_next, gaps.ends_clause], [0, last_resort], 1)
        self.going_on = self.running_on * _GOING_ON[text.marks]
        self.splices = self._splices()
        self._steps = np.sort(paired(whole.words[:-1], whole.words[1:])[whole.marks[:-1] < Mark.STOP])

    @property
    def nbytes(self) -> int:
        return 32 * len(self.index.tokens) + 220 * len(self.words)

    def has_steps(self, words: Ints, followers: Ints) -> Bools:
        """Whether each follower comes after its word in some sentence of the source."""
        wanted = paired(words, followers)
        return self._steps.searchsorted(wanted, "right") > self._steps.searchsorted(wanted)

    def variety(self, words: Ints) -> Ints:
        """For each rhyme, the most of these words that are true rhymes of one another."""
        rhyme_of_chime = np.zeros_like(self.rhymes)
        rhyme_of_chime[self.chimes[words]] = self.rhymes[words]
        return np.bincount(rhyme_of_chime[rhyme_of_chime > 0], minlength=len(self.rhymes))

    def spell(self, places: Ints, last_mark: int) -> str:
        """A line of verse."""
        text, marks = self.text, [*self.marks[places[:-1]].tolist(), last_mark]
        spellings = zip(text.spelled[places].tolist(), text.is_plain[places].tolist(), strict=True)
        words = [uncapitalised(text.spellings[at]) if is_plain else text.spellings[at] for at, is_plain in spellings]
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

    def _splices(self) -> list[Splice]:
        """The kinds of splice, the safest first."""
        gaps = self.gaps
        tokens = self.words * len(Mark) + self.marks
        before = np.where(gaps.opening > 0, -1, np.roll(tokens, 1))
        classes = self.classes[self.words]
        kinds = gaps.kinds.astype(np.int64) * len(WordClass) + classes
        kind_before, kind_after = np.where(gaps.opening > 0, -1, np.roll(kinds, 1)), np.roll(gaps.kinds, -1)
        anywhere = self.has_next.astype(np.float64)
        if self.grammar is False:
            return [
                self._splice([before, tokens], anywhere, chance=0.3, merit=1),
                self._splice([tokens], anywhere, chance=0.1, merit=0.2),
            ]
        # What follows "the" or "of" hardly depends on the word before; what follows "was" does.
        alone = np.where(classes <= WordClass.PREPOSITION, gaps.trust, gaps.trust / 4)
        splices = [
            self._splice([before, tokens, gaps.labels, kind_after], gaps.trust, chance=0.6, merit=1),
            self._splice([kind_before, tokens, gaps.labels, kind_after], gaps.trust, chance=0.3, merit=0.2),
            self._splice([tokens, gaps.labels], alone, chance=0.05, merit=0.015),
        ]
        if self.grammar is None:
            splices.append(self._splice([tokens], anywhere, chance=0.001, merit=_LAST_RESORT))
        return splices

    def _splice(self, likeness: list[Ints], trust: Floats, chance: float, merit: float) -> Splice:
        """Places are alike if they agree in all these arrays. One with no trust is in a group of its own."""
        groups = np.where(trust > 0, 0, np.arange(1, len(trust) + 1))
        for values in likeness:  # overflow does no harm to a hash
            groups = groups * _MIXER + values
        _, examples, groups = np.unique(groups, return_index=True, return_inverse=True)
        followers = np.roll(self.words, -1)
        has_choice = np.bincount(groups, followers != followers[examples][groups]) > 0
        # A root, because a large group has more different lines to give.
        scales = np.where(has_choice, chance * np.sqrt(np.bincount(groups)) / np.bincount(groups, self.weights), 0)
        return Splice(groups, scales, trust, merit)


def _numbered(values: Iterable[Value]) -> tuple[list[Value], Ints]:
    """The distinct values by first appearance, and the number of each value among them."""
    numbers: dict[Value, int] = {}
    numbered = np.array([numbers.setdefault(value, len(numbers)) for value in values])
    return list(numbers), numbered


def _sample(text: Wording, least_stop: Mark) -> tuple[Wording, Ints]:
    """The sentences to draw lines from, and their lengths. A sentence ends at any mark from `least_stop` up."""
    ends = np.flatnonzero(np.append(text.marks[:-1] >= least_stop, True)[: len(text.marks)]) + 1
    lengths = np.diff(ends, prepend=0)
    parts = -(-lengths // _LONGEST)
    starts = np.repeat(ends - lengths, parts) + _LONGEST * ranges(np.zeros_like(parts), parts)
    lengths = np.diff(starts, append=len(text.words))
    if len(text.words) <= MAX_WORDS:
        return text, lengths
    weights = text.weights[starts]
    last_words, which = np.unique(text.words[starts + lengths - 1], return_inverse=True)
    can_rhyme = np.array([sound_of(text.keys[word]).stresses.endswith("1") for word in last_words])[which]
    chances = weights * np.where(can_rhyme, _RHYMING, 1) / np.maximum(lengths, _SHORT) ** 2
    order = np.argsort(np.random.default_rng(0).random(len(starts)) / chances)
    kept = np.sort(order[np.cumsum(lengths[order]) <= MAX_WORDS])
    # Each source of a blend keeps its share. Its sentences are those of one weight.
    sources = np.unique(weights, return_inverse=True)[1]
    scales = np.bincount(sources, lengths)[sources[kept]] / np.bincount(sources[kept], lengths[kept])[sources[kept]]
    sample = text.at(ranges(starts[kept], lengths[kept]))
    return sample._replace(weights=sample.weights * np.repeat(scales, lengths[kept])), lengths[kept]
