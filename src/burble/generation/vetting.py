"""Apply the rules that depend on what a call has delivered so far: `unique`, `accept`, and no needless repeats.

Asked for ten sentences where only six exist, `unique` gives the six and then fails. Without it, automatic settings give
the six first, and only then begin to repeat them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf

from burble.generation import tuning
from burble.options import Options


class Vetter:
    def __init__(self, options: Options, seen: set[str] | None = None, avoids_repeats: bool = True) -> None:
        self._unique, self._accept = options.unique, options.accept
        self._avoids_repeats = avoids_repeats and options.is_automatic and not options.unique
        self._recent: set[int] = set()  # hashes, which take less memory than the texts
        self.seen = set() if seen is None else seen  # under `unique`
        self.offered = 0  # texts that were no repeats
        self.begin(Counter(), tuning.REFUSALS)

    def begin(self, refusals: Counter[str], most_refused: int, most_repeated: float = inf) -> None:
        """Count the refusals here from now on. Give up after so many in a row by `accept`, or so many repeats."""
        self._refusals, self._most_refused, self._most_repeated = refusals, most_refused, most_repeated
        self._refused_in_a_row = self._repeated_in_a_row = 0

    @property
    def has_given_up(self) -> bool:
        return self._refused_in_a_row >= self._most_refused or self._repeated_in_a_row >= self._most_repeated

    @property
    def can_repeat(self) -> bool:
        """Whether there are texts that it holds back only to avoid a repeat."""
        return bool(self._recent)

    def allow_repeats(self) -> None:
        self._avoids_repeats, self._recent = False, set()

    def wanted(self, texts: list[str]) -> Iterable[str]:
        if self._unique or self._accept or self._avoids_repeats:
            return self._vetted(texts)
        self.offered += len(texts)
        return texts

    def _vetted(self, texts: list[str]) -> Iterator[str]:
        """Lazy, so that the user's function sees no more texts than it must."""
        if len(self._recent) > tuning.REMEMBERED:
            self._recent = {0}  # not empty, since there is still something to repeat
        for text in texts:
            if self.has_given_up:
                return
            if self._unique and text in self.seen:
                self._refusals["unique"] += 1
            elif hash(text) in self._recent:
                self._repeated_in_a_row += 1
            else:
                self.offered, self._repeated_in_a_row = self.offered + 1, 0
                if self._accept and not self._accept(text):
                    self._refusals["accept"] += 1
                    self._refused_in_a_row += 1
                    continue
                if self._unique:
                    self.seen.add(text)
                elif self._avoids_repeats:
                    self._recent.add(hash(text))
                self._refused_in_a_row = 0
                yield text


def spaced_out(texts: Iterator[str]) -> Iterator[str]:
    """The texts without their repeats. When new ones no longer come readily, all may come once more."""
    recent: set[int] = set()
    repeats = 0
    for text in texts:
        repeats = repeats + 1 if hash(text) in recent else 0
        if repeats >= tuning.REPEATS or len(recent) > tuning.REMEMBERED:
            recent, repeats = set(), 0
        if not repeats:
            recent.add(hash(text))
            yield text
