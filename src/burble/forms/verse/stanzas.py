"""Choose lines from stock so that they rhyme, and each reads on from the one before.

Many drafts of a stanza grow together. Each is offered some lines, and of all those longer drafts a few are kept, at
random but in proportion to how well they read. If none is left, the stanza is tried again with more drafts.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, firsts
from burble.errors import NoText, counted
from burble.forms.verse.material import SENTENCE_END, Material
from burble.forms.verse.plans import Slot
from burble.forms.verse.stock import TOPICS, Stock, shortage, stock_for
from burble.limits import check_time

_OFFERS = 24  # lines offered to a draft that follow its last word in the source, and as many again that may not
_WIDTHS = (16, 96, 768)  # drafts
_RESTART_LINES = 60  # a short poem may start again, until it has tried this many lines
_MEMORY = 12  # lines within which a word is better not repeated

# What each of these leaves of a draft's merit.
_BORROWED_JOIN = 0.2  # the two words meet in the source, but not on the way into this line
_OTHER_KIND = 0.05  # the line before led to another part of speech
_OTHER_CLAUSE = 0.02
_FULL_STOP = 0.05  # within a stanza
_REPEAT = 0.15
_BROKEN = 1e-6  # lines that do not read on, or a stanza that starts or ends within a sentence


class Drafts(NamedTuple):
    lines: Ints  # (drafts, lines so far) places in each line's stock
    endings: Ints  # (drafts, lines so far) the place of each line's last word
    mentions: Ints  # (drafts, TOPICS) the last line that each topic was in
    merits: Floats  # (drafts,)


class Composer:
    def __init__(self, snapshot: Snapshot, plan: list[Slot], rng: np.random.Generator) -> None:
        self._snapshot, self._plan, self._rng = snapshot, plan, rng
        self._material = snapshot.cache.get("verse material", lambda: Material(snapshot))
        self._rhyme_sizes = Counter(slot.rhyme for slot in plan if slot.rhyme)
        self._stocks: dict[tuple[Slot, bool], Stock] = {}
        # Each poem favours its own last words, or the few best pairs of lines would be in every one.
        self._tastes = rng.random(len(self._material.rhymes), np.float32) ** 3 + 0.01

    def poem(self) -> str:
        """Early stanzas can use up the rhymes that a later one needs, so a poem may have to start again."""
        for slot in self._plan:
            self._stock(slot, True)
        for _ in range(max(1, _RESTART_LINES // len(self._plan))):
            if stanzas := self._stanzas():
                return "\n\n".join(stanzas)
        raise self._shortage()

    def _stanzas(self) -> list[str] | None:
        nothing = np.zeros((1, 0), np.int64)
        poem = Drafts(nothing, nothing, np.full((1, TOPICS), -_MEMORY, np.int8), np.ones(1))
        stanzas = []
        for last in (number for number, slot in enumerate(self._plan) if slot.closes):
            numbers = range(poem.lines.shape[1], last + 1)
            for width, is_strict in [*((width, True) for width in _WIDTHS), (_WIDTHS[-1], False)]:
                if (longer := self._with_stanza(poem, numbers, width, is_strict)) is not None:
                    break
            else:
                return None
            poem = longer
            rows = [self._stock(self._plan[n], is_strict).places[poem.lines[0, n]] for n in numbers]
            stops = [*(self._material.opens[row[0]] for row in rows[1:]), True]
            stanzas.append("\n".join(map(self._material.spell, (row[row >= 0] for row in rows), stops)))
        return stanzas

    def _with_stanza(self, poem: Drafts, numbers: range, width: int, is_strict: bool) -> Drafts | None:
        drafts = poem
        for number in numbers:
            check_time()
            stock = self._stock(self._plan[number], is_strict)
            parents, lines = self._offers(drafts, number, stock, width)
            merits = self._joins(drafts.endings, parents, self._plan[number], stock, lines, 0 if is_strict else _BROKEN)
            parents, lines, merits = _live(parents, lines, merits)
            merits *= self._rhymes(drafts.endings, parents, number, stock.last_words[lines], is_strict)
            parents, lines, merits = _live(parents, lines, merits * drafts.merits[parents])
            if not len(merits):
                return None
            topics = stock.topics.take(lines, axis=0)
            repeats = (drafts.mentions.take(parents[:, None] * TOPICS + topics) > number - _MEMORY) & (topics > 0)
            merits *= _REPEAT ** repeats.sum(axis=1) * stock.merits[lines]
            # The best after this noise are a weighted sample without replacement.
            kept = (-merits / self._rng.exponential(size=len(merits))).argsort()
            kept = kept[: 1 if number == numbers[-1] else width]
            parents, lines = parents[kept], lines[kept]
            drafts = Drafts(
                np.concatenate([drafts.lines[parents], lines[:, None]], axis=1),
                np.concatenate([drafts.endings[parents], stock.lasts[lines, None]], axis=1),
                drafts.mentions[parents],
                merits[kept] / merits[kept].max(),
            )
            drafts.mentions[np.arange(len(kept))[:, None], topics[kept]] = number
        return drafts

    def _offers(self, drafts: Drafts, number: int, stock: Stock, width: int) -> tuple[Ints, Ints]:
        """Pairs of a draft and a line that might continue it."""
        material, slot, count = self._material, self._plan[number], len(drafts.merits)
        draws = self._rng.random((2, count, _OFFERS * width // count))
        cues = np.full(count, SENTENCE_END) if slot.opens else material.tokens[drafts.endings[:, -1]]
        if partners := self._partners(number, range(number)):
            others = stock.by_rhyme.draw(material.rhymes[material.words[drafts.endings[:, partners[0]]]], draws[0])
        else:
            others = stock.by_chance.draw(np.zeros(count, np.int64), draws[0])
        lines = np.concatenate([others, stock.by_cue.draw(cues, draws[1])], axis=1)
        lines.sort(axis=1)
        distinct = firsts(lines.ravel()).nonzero()[0]
        return distinct // np.size(lines, 1), lines.take(distinct)

    def _joins(self, endings: Ints, parents: Ints, slot: Slot, stock: Stock, lines: Ints, broken: float) -> Floats:
        """How well each line reads on from its draft."""
        material = self._material
        merits = np.where(stock.opens[lines], 1.0, broken)
        if not slot.opens:
            before, first_words = endings[:, -1].take(parents), stock.first_words[lines]
            tokens = material.tokens[before]
            running = np.where(stock.cues[lines] == tokens, 1, _BORROWED_JOIN * material.has_steps(tokens, first_words))
            running *= np.where(material.next_kinds[before] == material.kinds[first_words], 1, _OTHER_KIND)
            running *= np.where(material.clauses[before] == stock.cue_clauses[lines], 1, _OTHER_CLAUSE)
            merits = np.where(tokens == SENTENCE_END, merits, np.maximum(running * ~stock.opens[lines], broken))
        closing, going_on = (1, broken) if slot.closes else (_FULL_STOP, 1)
        return merits * np.where(material.closes[stock.lasts[lines]], closing, going_on)

    def _rhymes(self, endings: Ints, parents: Ints, number: int, words: Ints, is_strict: bool) -> Floats:
        """How well each word ends this line: 0 unless it rhymes with the right lines and with no others."""
        material, slot = self._material, self._plan[number]
        # A row for each earlier line, since NumPy is slow to work along short rows.
        earlier, rhymes = material.words[endings.T].take(parents, axis=1), material.rhymes[words]
        should_rhyme = np.zeros((number, 1), np.bool_)
        should_rhyme[partners := self._partners(number, range(number))] = True
        does_rhyme = (material.rhymes.take(earlier) == rhymes) & (rhymes > 0)
        if not (slot.rhyme or is_strict):  # as a last resort, lines that need no rhyme may share one
            does_rhyme &= np.array([bool(other.rhyme) for other in self._plan[:number]], np.bool_)[:, None]
        fits = ((does_rhyme == should_rhyme) & (earlier != words)).all(axis=0)
        fits &= (material.chimes[earlier[partners]] != material.chimes[words]).all(axis=0)
        merits: Floats = fits * self._tastes[words].astype(np.float64)
        for later in self._partners(number, range(number + 1, len(self._plan)))[:2]:
            merits *= self._stock(self._plan[later], is_strict).promise[words]
        if self._rhyme_sizes[slot.rhyme] > 2 and not slot.initial:
            merits *= self._stock(slot, False).variety[rhymes] >= self._rhyme_sizes[slot.rhyme]
        return merits

    def _partners(self, number: int, among: range) -> list[int]:
        """The lines that this one rhymes with."""
        rhyme = self._plan[number].rhyme
        return [other for other in among if rhyme and self._plan[other].rhyme == rhyme]

    def _stock(self, slot: Slot, is_strict: bool) -> Stock:
        """Held here too, since a long poem may need more stocks than the cache keeps."""
        if (slot, is_strict) not in self._stocks:
            self._stocks[slot, is_strict] = stock_for(self._snapshot, self._material, slot, is_strict)
        return self._stocks[slot, is_strict]

    def _shortage(self) -> NoText:
        stocks = [self._stock(slot, False) for slot in self._plan]
        words = np.unique(np.concatenate([stock.last_words for stock in stocks]))
        found = self._material.variety(words)
        for size in sorted(set(self._rhyme_sizes.values())):
            needed, had = sum(each >= size for each in self._rhyme_sizes.values()), np.count_nonzero(found >= size)
            if had < needed:
                sets = f"{counted(needed, 'set')} of {size} words that rhyme"
                return shortage(
                    f"gave too few rhymes: the poem needs {sets}, and new lines end in {had}", False, "rhyme"
                )
        if len(words) < len(self._plan):
            fault = f"gave too few different last words: {len(words)} for {len(self._plan)} lines"
            return shortage(fault, False, None)
        if self._plan[0].initial:
            rarest = min(zip(self._plan, stocks, strict=True), key=lambda pair: len(pair[1].lasts))[0].initial
            fault = f"gave too few different endings for lines with these initials, of which {rarest.upper()} is rarest"
            return shortage(fault, False, "acrostic")
        return shortage("gave too few different endings for lines of these lengths", False, None)


def _live(parents: Ints, lines: Ints, merits: Floats) -> tuple[Ints, Ints, Floats]:
    live = merits.nonzero()[0]
    return parents[live], lines[live], merits[live]
