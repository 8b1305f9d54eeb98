"""A pool of new lines for one kind of slot, filed by what they can follow and by their rhyme.

"the goat was ill"      follows the end of any clause; rhymes with "bill"
"to see the sea"        follows a gap like that in "refused | to see"; rhymes with "key"
"""

from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints
from burble.errors import NoText
from burble.forms.verse.lines import Lines, LineTable, new_lines
from burble.forms.verse.material import Material
from burble.forms.verse.plans import Slot, described
from burble.forms.verse.word_classes import WordClass

CLAUSE_END = -1  # the cue of any line that can follow a whole clause
TOPICS = 1024  # words that carry meaning are told apart by their number modulo this; 0 is for the rest
# Lines to draw, by the words in the source. A small one mostly repeats its draws, and a tiny one has no more to find.
_DRAWS = {0: 0, 2_000: 150_000, 20_000: 150_000, 50_000: 100_000}
# The bar is lowered until enough lines reach it, but only within these bounds, which are factors for each syllable.
_LOWEST_BAR, _HIGHEST_BAR = 0.47, 0.78
_ENOUGH_LINES = 7  # times the square of the syllables, since long lines have more ways to lose merit
_FEWEST_LINES = 6  # for each syllable: so many reach the bar even if broken, or a tiny source would have one poem
_POOR, _PLENTY = 0.005, 150  # lines under this share of the bar are dropped, if so many for each syllable are left
_STUTTER = 0.01  # the merit left to a line that has a word twice


class GroupedLines:
    """Lines grouped by a number, to be drawn in proportion to their merit."""

    def __init__(self, numbers: Ints, merits: Floats) -> None:
        self._lines = numbers.argsort(kind="stable")
        self._numbers = numbers[self._lines].astype(np.int64)  # or each search would convert them all
        self._totals = np.append(0, np.cumsum(merits[self._lines]))

    def draw(self, numbers: Ints, draws: Floats) -> Ints:
        """A row of lines for each number, given a row of draws in [0, 1). An empty group gives some other line."""
        low = self._totals[self._numbers.searchsorted(numbers), None]
        high = self._totals[self._numbers.searchsorted(numbers, "right"), None]
        drawn: Ints = self._lines.take(self._totals.searchsorted(low + draws * (high - low), "right") - 1, mode="clip")
        return drawn


class LinePool:
    def __init__(self, material: Material, lines: Lines) -> None:
        lines = lines._replace(merits=np.minimum(lines.merits / _bar(lines), 1))
        is_fair = lines.merits > _POOR
        if np.count_nonzero(is_fair) > _PLENTY * lines.places.shape[1]:  # or a rare rhyme would be worth a broken line
            lines = lines.keeping(is_fair)
        self.places, self.lasts, merits, shares = lines
        self.starts = self.places[:, 0]
        self.last_words = material.words[self.lasts]

        words = material.words[self.places]
        has_meaning = (self.places >= 0) & (material.classes[words] == WordClass.WEIGHTY)
        self.topics = np.sort(np.where(has_meaning, 1 + words % (TOPICS - 1), 0), axis=1).astype(np.int16)
        stutters = ((self.topics[:, 1:] == self.topics[:, :-1]) & (self.topics[:, 1:] > 0)).any(axis=1)
        for shared in (self.starts, self.last_words):  # no opening or ending may crowd out the rest
            merits = merits / np.sqrt(1 + np.bincount(shared, merits))[shared]
        # A root, because merit counts twice: when a line is offered, and when it is chosen.
        self.merits = merits = np.sqrt(merits * shares * np.where(stutters, _STUTTER, 1))

        gaps = material.gaps
        follows_clause = (gaps.opening[self.starts] > 0) | gaps.adds_verb[self.starts] | gaps.adds_phrase[self.starts]
        cues = np.where(follows_clause, CLAUSE_END, cues_after(material, self.starts - 1))
        rhymes, chimes = material.rhymes[self.last_words], material.chimes[self.last_words]
        self.by_cue, self.by_rhyme = GroupedLines(cues, merits), GroupedLines(rhymes, merits)
        self.by_chance = GroupedLines(np.zeros_like(rhymes), merits)
        size = len(material.rhymes)
        answers = (
            np.bincount(rhymes, minlength=size)[material.rhymes] - np.bincount(chimes, minlength=size)[material.chimes]
        )
        self.promise = answers / (answers + 10)  # for each word, near 1 if many of these lines rhyme with it
        self.variety = material.variety(self.last_words)
        self.nbytes = len(merits) * (6 * self.places.shape[1] + 120) + 16 * size


def _bar(lines: Lines) -> float:
    """The merit above which lines count as equal, or the very best would be in every poem."""
    size, ranked = lines.places.shape[1], np.sort(lines.merits)
    bar = np.clip(ranked[-_ENOUGH_LINES * size**2 :][0], _LOWEST_BAR**size, _HIGHEST_BAR**size)
    return float(min(bar, ranked[-_FEWEST_LINES * size :][0]))


def cues_after(material: Material, places: Ints) -> Ints:
    """Numbers that are equal for places from which the same lines may well go on."""
    return np.where(material.gaps.closing[places] > 0, CLAUSE_END, material.splices[1].groups[places])


def pool_for(snapshot: Snapshot, material: Material, slot: Slot, is_strict: bool) -> LinePool:
    """When `is_strict`, a stanza's first line starts a sentence and its last ends one, if any line does."""
    request = slot.pattern, bool(slot.rhyme), bool(slot.initial)
    opens, closes = slot.opens and is_strict, slot.closes and is_strict

    def filed() -> LinePool:
        lines, possible = snapshot.cache.get(
            ("verse lines", material.grammar, *request), lambda: _drawn(material, *request)
        )
        if slot.initial:
            lines = lines.keeping(material.initials[material.words[lines.places[:, 0]]] == slot.initial)
        if not len(lines.lasts):
            raise _no_line(slot, material, is_possible=slot.initial in possible)
        suits = np.ones(len(lines.lasts), np.bool_)
        if opens:
            suits &= material.gaps.opening[lines.places[:, 0]] > 0
        if closes:
            suits &= material.gaps.closing[lines.lasts] > 0
        return LinePool(material, lines.keeping(suits) if suits.any() else lines)

    return snapshot.cache.get(("verse pool", material.grammar, *request, slot.initial, opens, closes), filed)


class _Drawn(NamedTuple):
    lines: Lines
    initials: set[str]  # of all that scanned, copies too; and the empty string, if there were any

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.lines)


def _drawn(material: Material, pattern: str, is_rhymed: bool, is_acrostic: bool) -> _Drawn:
    """One draw serves every acrostic, with as many lines for a rare initial as for a common one."""
    count = round(np.interp(len(material.words), list(_DRAWS), list(_DRAWS.values())))
    openers = [material.syllables > 0]
    if is_acrostic:
        count, openers = count // 20, [material.initials == letter for letter in ascii_lowercase]
    # The seed is fixed, so that a poem depends on its own seed and not on the poems before it.
    lines = LineTable(material, pattern, is_rhymed).draw(count, openers, np.random.default_rng(0))
    first_words = np.flatnonzero(np.bincount(material.words[lines.places[:, 0]]))
    initials = set(material.initials[first_words].tolist())
    return _Drawn(new_lines(material, lines), initials | {""} if initials else initials)


def _no_line(slot: Slot, material: Material, is_possible: bool) -> NoText:
    needs = [f"starts with {slot.initial.upper()}"] if slot.initial else []
    if slot.rhyme:
        needs.append("ends on a rhyme")
    wanted = f"line of {described(slot.pattern)}"
    if needs:
        wanted += f" that {' and '.join(needs)}"
    option = "acrostic" if slot.initial else None
    if material.grammar:  # which rules out lines that the source has
        return shortage(f"gave no sound {wanted}", False, "grammar")
    if is_possible:
        return shortage(f"gave no {wanted}, other than copies of itself", False, option)
    return shortage(f"{'has' if material.is_whole else 'gave'} no {wanted}", material.is_whole, option)


def shortage(fault: str, is_proved: bool, option: str | None) -> NoText:
    verdict = "Impossible" if is_proved else "The search ran out of budget"
    fix = {
        "acrostic": "another acrostic",
        "rhyme": "a form with fewer rhymes",
        "grammar": "leave `grammar` automatic",
    }.get(option or "", "another form")
    return NoText(f"{verdict}: this source {fault}. Try more text, or {fix}.", is_proved, option)
