"""A stock of new lines for one kind of slot, filed by what they follow and by their rhyme."""

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints
from burble.errors import NoText
from burble.forms.verse.grammar import Kind
from burble.forms.verse.lines import Lines, LineTable, new_lines
from burble.forms.verse.material import SENTENCE_END, Material
from burble.forms.verse.plans import Slot, described

TOPICS = 1024  # words that carry meaning are told apart by their number modulo this; 0 is for the rest
_DRAWS = 60_000
_DRAWS_PER_INITIAL = 12_000
_STUTTER = 0.01  # the merit left to a line that has a word twice


class Shelves:
    """Lines grouped by a number, to be drawn in proportion to their merit."""

    def __init__(self, numbers: Ints, merits: Floats) -> None:
        self._lines = numbers.argsort(kind="stable")
        self._numbers = numbers[self._lines]
        self._totals = np.append(0, np.cumsum(merits[self._lines]))

    def draw(self, numbers: Ints, draws: Floats) -> Ints:
        """A row of lines for each number, given a row of draws in [0, 1). An empty shelf gives some other line."""
        low, high = (self._totals[self._numbers.searchsorted(numbers, side)][:, None] for side in ("left", "right"))
        return self._lines.take(self._totals.searchsorted(low + draws * (high - low), "right") - 1, mode="clip")


class Stock:
    def __init__(self, material: Material, lines: Lines) -> None:
        self.places, self.lasts, merits = lines
        starts = self.places[:, 0]
        self.first_words, self.last_words = material.words[starts], material.words[self.lasts]
        self.opens = material.opens[starts]
        # The token that each line's opening follows in the source; none if that ends a quoted sentence.
        self.cues = np.where(self.opens, SENTENCE_END, np.where(material.closes, -1, material.tokens)[starts - 1])
        self.cue_clauses = material.clauses[starts - 1]

        words = material.words[self.places]
        has_meaning = (self.places >= 0) & (material.kinds[words] >= Kind.PLAIN)
        self.topics = np.sort(has_meaning * (1 + words % (TOPICS - 1)), axis=1).astype(np.int16)
        stutters = ((self.topics[:, 1:] == self.topics[:, :-1]) & (self.topics[:, 1:] > 0)).any(axis=1)
        merits = np.sqrt(merits * np.where(stutters, _STUTTER, 1))
        self.merits = merits

        rhymes, chimes = material.rhymes[self.last_words], material.chimes[self.last_words]
        self.by_cue, self.by_rhyme = Shelves(self.cues, merits), Shelves(rhymes, merits)
        self.by_chance = Shelves(np.zeros_like(rhymes), merits)
        size = len(material.rhymes)
        answers = (
            np.bincount(rhymes, minlength=size)[material.rhymes] - np.bincount(chimes, minlength=size)[material.chimes]
        )
        self.promise = answers / (answers + 10)  # for each word, near 1 if many of these lines rhyme with it
        self.variety = np.bincount(rhymes[np.unique(chimes, return_index=True)[1]], minlength=size)  # of each rhyme
        self.nbytes = len(merits) * (6 * self.places.shape[1] + 120) + 16 * size


def stock_for(snapshot: Snapshot, material: Material, slot: Slot, is_strict: bool) -> Stock:
    """When `is_strict`, a stanza's first line starts a sentence and its last ends one, if any line does."""
    pattern, initial, is_rhymed = slot.pattern, slot.initial, bool(slot.rhyme)
    opens, closes = slot.opens and is_strict, slot.closes and is_strict

    def drawn() -> Lines:
        table = snapshot.cache.get(("verse table", pattern, is_rhymed), lambda: LineTable(material, pattern, is_rhymed))
        # The seed is fixed, so that a poem depends on its own seed and not on the poems before it.
        lines = table.draw(initial, _DRAWS_PER_INITIAL if initial else _DRAWS, np.random.default_rng(0))
        wanted = f"line of {described(pattern)}" + f" that starts with {initial.upper()}" * bool(initial)
        wanted += f" {'and' if initial else 'that'} ends on a word with a rhyme" * is_rhymed
        if not len(lines.lasts):
            raise shortage(f"has no {wanted}", material.is_whole, "acrostic" if initial else None)
        if not len((lines := new_lines(material, lines)).lasts):
            raise shortage(f"gave no {wanted}, other than copies of itself", False, "acrostic" if initial else None)
        return lines

    def filed() -> Stock:
        lines = snapshot.cache.get(("verse lines", pattern, is_rhymed, initial), drawn)
        suits = (material.opens[lines.places[:, 0]] >= opens) & (material.closes[lines.lasts] >= closes)
        return Stock(material, lines.keeping(suits) if suits.any() else lines)

    return snapshot.cache.get(("verse stock", pattern, is_rhymed, initial, opens, closes), filed)


def shortage(fault: str, is_proved: bool, option: str | None) -> NoText:
    verdict = "Impossible" if is_proved else "The search ran out of budget"
    fix = {"acrostic": "another acrostic", "rhyme": "a form with fewer rhymes"}.get(option or "", "another form")
    return NoText(f"{verdict}: this source {fault}. Try more text, or {fix}.", is_proved, option)
