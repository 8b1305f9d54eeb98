"""Choose lines from their pools so that they rhyme, and each reads on from the one before.

    The ghost has refused / to eat the clock,      the second line goes on with the first one's clause
    / and asked for the rock.                      this adds a verb to a clause that was complete
    / The goat was ill.                            this starts a new sentence

Many drafts of a stanza grow together. Each is offered some lines, and of all those longer drafts a few are kept, at
random but in proportion to how well they read. If none is left, the stanza is tried again with more drafts.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Bools, Floats, Ints, firsts
from burble.errors import NoText, counted
from burble.forms.verse.line_pool import CLAUSE_END, TOPICS, LinePool, cues_after, pool_for, shortage
from burble.forms.verse.material import Material
from burble.forms.verse.plans import Slot
from burble.forms.verse.word_classes import WordClass
from burble.forms.verse.wording import Mark
from burble.limits import check_time

_OFFERS = 24  # lines offered to a draft that follow its last word in the source, and as many again that may not
_WIDTHS = (16, 96, 768)  # drafts
_RESTART_LINES = 60  # a short poem may start again, until it has tried this many lines
_MEMORY = 12  # lines within which a word is better not repeated

# What each of these leaves of a draft's merit.
_FULL_STOP = 0.01  # within a stanza. It is safe, but so many lines can follow one that it would be the only join
_SPLICED_JOIN = 0.3  # a splice between two lines, which is one more than the copy limit calls for
_ADDED_CLAUSE = 0.07  # "and went home", "but it rained"
_ADDED_PHRASE = 0.008  # "in the rain"
_REPEAT = 0.15
_BROKEN = 1e-9  # lines that do not read on, or a stanza that starts or ends within a sentence


class Drafts(NamedTuple):
    lines: Ints  # (drafts, lines so far) places in each line's pool
    endings: Ints  # (drafts, lines so far) the place of each line's last word
    mentions: Ints  # (drafts, TOPICS) the last line that each topic was in
    is_past: Bools  # (drafts,) whether "and went home" could follow its last clause
    merits: Floats  # (drafts,)


class Composer:
    def __init__(self, snapshot: Snapshot, plan: list[Slot], grammar: bool | None, rng: np.random.Generator) -> None:
        self._snapshot, self._plan, self._rng = snapshot, plan, rng
        self._material = snapshot.cache.get(("verse material", grammar), lambda: Material(snapshot, grammar))
        self._attempts = [(width, True) for width in _WIDTHS]  # the drafts, and whether their lines must read on
        if not grammar:
            self._attempts.append((_WIDTHS[-1], False))
        self._rhyme_sizes = Counter(slot.rhyme for slot in plan if slot.rhyme)
        self._pools: dict[tuple[Slot, bool], LinePool] = {}
        # Each poem favours its own last words, or the few best pairs of lines would be in every one.
        self._tastes = rng.random(len(self._material.rhymes), np.float32) ** 3 + 0.01

    def poem(self) -> str:
        """Early stanzas can use up the rhymes that a later one needs, so a poem may have to start again."""
        for slot in self._plan:
            self._pool(slot, True)
        for _ in range(max(1, _RESTART_LINES // len(self._plan))):
            if stanzas := self._stanzas():
                return "\n\n".join(stanzas)
        raise self._shortage()

    def _stanzas(self) -> list[str] | None:
        nothing = np.zeros((1, 0), np.int64)
        poem = Drafts(nothing, nothing, np.full((1, TOPICS), -_MEMORY, np.int8), np.zeros(1, np.bool_), np.ones(1))
        stanzas = []
        for last in (number for number, slot in enumerate(self._plan) if slot.closes):
            numbers = range(poem.lines.shape[1], last + 1)
            for width, is_strict in self._attempts:
                if (longer := self._with_stanza(poem, numbers, width, is_strict)) is not None:
                    break
            else:
                return None
            poem = longer
            rows = [self._pool(self._plan[n], is_strict).places[poem.lines[0, n]] for n in numbers]
            lines = [row[row >= 0] for row in rows]
            marks = map(self._last_mark, lines, [*lines[1:], None])
            stanzas.append("\n".join(map(self._material.spell, lines, marks)))
        return stanzas

    def _last_mark(self, line: Ints, following: Ints | None) -> int:
        """The punctuation between a line and the next one of its stanza, if there is one."""
        material, gaps, mark = self._material, self._material.gaps, int(self._material.marks[line[-1]])
        if following is None or not material.has_steps(material.words[line[-1]], material.words[following[0]]):
            return max(mark, Mark.STOP)
        start = following[0]
        if gaps.opening[start] or gaps.adds_verb[start]:
            is_joined = material.classes[material.words[start]] == WordClass.AND and mark != Mark.QUESTION
            return Mark.COMMA if is_joined else max(mark, Mark.STOP)
        return Mark.NONE if gaps.adds_phrase[start] and mark >= Mark.COLON else mark

    def _with_stanza(self, poem: Drafts, numbers: range, width: int, is_strict: bool) -> Drafts | None:
        drafts = poem
        for number in numbers:
            check_time()
            pool = self._pool(self._plan[number], is_strict)
            parents, lines = self._offers(drafts, number, pool, width)
            merits = self._joins(drafts, parents, self._plan[number], pool, lines, is_strict)
            parents, lines, merits = _live(parents, lines, merits)
            merits *= self._rhymes(drafts.endings, parents, number, pool.last_words[lines], is_strict)
            parents, lines, merits = _live(parents, lines, merits * drafts.merits[parents])
            if not len(merits):
                return None
            topics = pool.topics.take(lines, axis=0)
            repeats = (drafts.mentions.take(parents[:, None] * TOPICS + topics) > number - _MEMORY) & (topics > 0)
            merits *= _REPEAT ** repeats.sum(axis=1) * pool.merits[lines]
            # The best after this noise are a weighted sample without replacement.
            kept = (-merits / self._rng.exponential(size=len(merits))).argsort()
            kept = kept[: 1 if number == numbers[-1] else width]
            parents, lines = parents[kept], lines[kept]
            gaps, starts = self._material.gaps, pool.starts[lines]
            drafts = Drafts(
                np.concatenate([drafts.lines[parents], lines[:, None]], axis=1),
                np.concatenate([drafts.endings[parents], pool.lasts[lines, None]], axis=1),
                drafts.mentions[parents],
                np.where(gaps.opening[starts] > 0, gaps.is_past[starts], drafts.is_past[parents]),
                merits[kept] / merits[kept].max(),
            )
            drafts.mentions[np.arange(len(kept))[:, None], topics[kept]] = number
        return drafts

    def _offers(self, drafts: Drafts, number: int, pool: LinePool, width: int) -> tuple[Ints, Ints]:
        """Pairs of a draft and a line that might continue it."""
        material, slot, count = self._material, self._plan[number], len(drafts.merits)
        draws = self._rng.random((2, count, _OFFERS * width // count))
        cues = np.full(count, CLAUSE_END) if slot.opens else cues_after(material, drafts.endings[:, -1])
        if partners := self._partners(number, range(number)):
            others = pool.by_rhyme.draw(material.rhymes[material.words[drafts.endings[:, partners[0]]]], draws[0])
        else:
            others = pool.by_chance.draw(np.zeros(count, np.int64), draws[0])
        lines = np.concatenate([others, pool.by_cue.draw(cues, draws[1])], axis=1)
        lines.sort(axis=1)
        distinct = firsts(lines.ravel()).nonzero()[0]
        return distinct // np.size(lines, 1), lines.take(distinct)

    def _joins(self, drafts: Drafts, parents: Ints, slot: Slot, pool: LinePool, lines: Ints, is_strict: bool) -> Floats:
        """How well each line reads on from its draft."""
        gaps, starts = self._material.gaps, pool.starts[lines]
        broken = 0 if is_strict else _BROKEN
        opens = gaps.opening[starts] > 0
        if slot.opens:
            merits = np.where(opens, 1.0, broken)
        else:
            before = drafts.endings[:, -1].take(parents)
            running = self._running_on(before, starts, drafts.is_past[parents])
            merits = np.maximum(np.where(opens, _FULL_STOP * gaps.closing[before], broken), running)
        if slot.closes:
            merits *= np.where(gaps.closing[pool.lasts[lines]] > 0, 1, broken)
        return merits

    def _running_on(self, lasts: Ints, starts: Ints, is_past: Bools) -> Floats:
        """The merit of going from each last place to each start within one sentence."""
        material, gaps = self._material, self._material.gaps
        merits = np.where(lasts + 1 == starts, 1.0, 0)
        for splice in material.splices:
            alike = np.flatnonzero(splice.groups[lasts] == splice.groups[starts - 1])
            merits[alike] = np.maximum(merits[alike], _SPLICED_JOIN * splice.merits(lasts[alike], starts[alike] - 1))
        opens = gaps.opening[starts] > 0
        merits *= np.where(opens, 0, material.running_on[lasts])
        adds_clause = opens & (material.classes[material.words[starts]] == WordClass.AND)
        adds_clause |= gaps.adds_verb[starts] & is_past
        additions = np.select([adds_clause, gaps.adds_phrase[starts]], [_ADDED_CLAUSE, _ADDED_PHRASE])
        added = np.flatnonzero(additions)
        added = added[material.has_steps(material.words[lasts[added]], material.words[starts[added]])]
        merits[added] = np.maximum(merits[added], additions[added] * gaps.closing[lasts[added]])
        return merits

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
        merits: Floats = np.where(fits, self._tastes[words].astype(np.float64), 0)
        for later in self._partners(number, range(number + 1, len(self._plan)))[:2]:
            merits *= self._pool(self._plan[later], is_strict).promise[words]
        if self._rhyme_sizes[slot.rhyme] > 2 and not slot.initial:
            merits[self._pool(slot, False).variety[rhymes] < self._rhyme_sizes[slot.rhyme]] = 0
        return merits

    def _partners(self, number: int, among: range) -> list[int]:
        """The lines that this one rhymes with."""
        rhyme = self._plan[number].rhyme
        return [other for other in among if rhyme and self._plan[other].rhyme == rhyme]

    def _pool(self, slot: Slot, is_strict: bool) -> LinePool:
        """Held here too, since a long poem may need more pools than the cache keeps."""
        if (slot, is_strict) not in self._pools:
            self._pools[slot, is_strict] = pool_for(self._snapshot, self._material, slot, is_strict)
        return self._pools[slot, is_strict]

    def _shortage(self) -> NoText:
        if self._material.grammar:
            return shortage("gave too few sound lines that fit together", False, "grammar")
        pools = [self._pool(slot, False) for slot in self._plan]
        words = np.unique(np.concatenate([pool.last_words for pool in pools]))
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
            rarest = min(zip(self._plan, pools, strict=True), key=lambda pair: len(pair[1].lasts))[0].initial
            fault = f"gave too few different endings for lines with these initials, of which {rarest.upper()} is rarest"
            return shortage(fault, False, "acrostic")
        return shortage("gave too few different endings for lines of these lengths", False, None)


def _live(parents: Ints, lines: Ints, merits: Floats) -> tuple[Ints, Ints, Floats]:
    live = merits.nonzero()[0]
    return parents[live], lines[live], merits[live]
