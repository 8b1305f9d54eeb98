"""Score the sentences of a supply for how well each would come next.

After "The ferry was late.", "The ferry had a crab in it." gains for its ferry, and "The inspector had missed the fog."
for opening as the source's next passage does. One that starts inside a quotation is ruled out, since none is open.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints
from burble.generation import tuning
from burble.generation.running.outline import Outline
from burble.generation.running.supply import Supply
from burble.text.passages import Break


class Position(NamedTuple):
    """How far the text has come, in sentences."""

    in_text: int
    in_paragraph: int
    in_speech: int  # 0 unless a quotation is open
    passages: set[int]  # that the last sentence opens and closes with


class Ranking:
    def __init__(
        self, supply: Supply, outline: Outline, on_subject: Bools, rests_until: Ints, rng: np.random.Generator
    ) -> None:
        """`rests_until` has, for each passage, the length that the text must reach before it is used again."""
        firsts, lasts = supply.firsts, supply.lasts
        self._supply, self._long_paragraph = supply, outline.long_paragraph
        # Each text has its own tastes, or the best few chains of sentences would be in every one.
        self._scores = rng.exponential(tuning.TASTE, len(supply)) + tuning.SUBJECT * on_subject
        self._scores -= tuning.LOWER_ORDER * supply.ranks
        self._scores[outline.is_outer[firsts] | outline.is_outer[lasts]] = -np.inf
        self._topic = np.zeros(len(supply))
        # What a sentence gains for where it would stand.
        opens, quoted = outline.opens_paragraph[firsts], outline.starts_quoted[firsts]
        self._as_opening = np.where(quoted, -np.inf, tuning.IN_PLACE * opens + tuning.OPENS_ON_SUBJECT * on_subject)
        self._in_paragraph = np.where(quoted, -np.inf, tuning.IN_PLACE * ~opens)
        self._in_speech = np.where(quoted, 0, -np.inf)
        self._ends_quoted, self._ends_paragraph = outline.ends_quoted[lasts], outline.breaks[lasts] != Break.SPACE
        self._rests_until = np.maximum(rests_until[firsts], rests_until[lasts])

    def take_best(self, at: Position, bonuses: Floats | float) -> int | None:
        """The best sentence, if any may stand there. It is never offered again."""
        merits = self._scores + self._topic + bonuses
        for passage in at.passages:
            following, skipped = self._supply.opening_after(passage, tuning.FOLLOWING)
            merits[following] += tuning.FOLLOWS / np.sqrt(1 + skipped)
        merits += self._in_speech if at.in_speech else self._in_paragraph if at.in_paragraph else self._as_opening
        if (overdue := at.in_paragraph - self._long_paragraph) > 0:
            merits += tuning.OVERDUE * overdue * self._ends_paragraph
        merits[self._rests_until > at.in_text] = -np.inf
        if at.in_speech >= tuning.LONGEST_SPEECH:
            merits[self._ends_quoted] = -np.inf
        if merits[best := int(merits.argmax())] == -np.inf:
            return None
        self._scores[best] = -np.inf
        return best

    def follow(self, number: int) -> None:
        """Favour what this sentence is about, and those before it a little less."""
        self._topic *= tuning.FADING
        self._supply.add_shared(number, self._topic)

    def rest(self, passage: int, until: int) -> None:
        users = self._supply.using(passage)
        self._rests_until[users] = np.maximum(self._rests_until[users], until)

    def forbid_long_speeches(self) -> None:
        self._scores[self._ends_quoted] = -np.inf
