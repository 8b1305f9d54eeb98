"""What a request asks of each name, as the engine's constraints: its letters and its length."""

import numpy as np

from burble.engine.arrays import BOUNDARY, Spans
from burble.engine.patterns import Automaton, Pattern, Slot
from burble.engine.tables import Length, Table
from burble.engine.transitions import Transitions
from burble.errors import BadOption, BadSource, NoText
from burble.forms.naming.letters import Letters, letters_in
from burble.generation.shape import Shape, one_each
from burble.options import Options

LONGEST_NAME = 100  # letters
MAX_CONTAINS = 8
MAX_AVOIDED = 3_000  # letters in all
_ODD_SHARE = 20  # one entry in so many, at each end, is too short or too long to go by
_EDGE = (Slot(frozenset({BOUNDARY})),)


class Request:
    def __init__(self, letters: Letters, options: Options, contains: list[str], avoid: list[str]) -> None:
        self._letters = letters
        if len(contains) > MAX_CONTAINS:
            raise BadOption(f"contains takes at most {MAX_CONTAINS} pieces, not {len(contains):,}.")
        if sum(map(len, avoid)) > MAX_AVOIDED:
            raise BadOption(f"avoid takes at most {MAX_AVOIDED:,} letters in all.")
        start, end = self._required("start", options.start or ""), self._required("end", options.end or "")
        pieces = [self._required("contains", text) for text in contains]
        least, most = _lengths(letters, options, max([len(start) + len(end), *map(len, pieces)]))
        size = len(letters.vocabulary)
        patterns = pieces + [pattern for pattern in (_EDGE + start, end + _EDGE) if pattern != _EDGE]
        banned = [pattern for pattern in map(self._pattern, avoid) if all(slot.tokens for slot in pattern)]
        self.shape = Shape(
            [Automaton([pattern], size) for pattern in patterns],
            Automaton(banned, size) if banned else None,
            [Length(one_each, least, most)],
            most,
        )
        # If no entry opens as `start` does, names begin wherever its first letter stands.
        self.openers = np.array(sorted(start[0].tokens)) if start and not self._opens_an_entry(start[:2]) else None

    def table(self, chain: Transitions) -> Table | None:
        """A chain of just the walks that fit, unless it would take too long to make."""
        if self.openers is None:
            return self.shape.table(chain, None)
        states = chain.states_writing(self.openers)
        return self.shape.table(chain, (states, chain.outflow[states]))

    def _pattern(self, text: str) -> Pattern:
        return tuple(Slot(self._letters.cases(letter)) for letter in letters_in(text))

    def _required(self, option: str, text: str) -> Pattern:
        letters = letters_in(text)
        if len(letters) > LONGEST_NAME:
            raise BadOption(f"{option} can hold at most {LONGEST_NAME} letters, as a name can.")
        for letter in letters:
            if not self._letters.cases(letter):
                raise NoText(
                    f"Impossible: the list has no {letter!r}, which `{option}` asks for. Try letters that it has.",
                    True,
                    option,
                )
        return self._pattern(text)

    def _opens_an_entry(self, pattern: Pattern) -> bool:
        automaton = Automaton([_EDGE + pattern], len(self._letters.vocabulary))
        entries = self._letters.entries
        openings = Spans(entries.values, entries.starts, np.minimum(entries.lengths, len(pattern)))
        return bool((automaton.first_match(openings) >= 0).any())


def _lengths(letters: Letters, options: Options, required: int) -> tuple[int, int]:
    """The limits that were set. One that was not is that of most entries, moved if the request needs room."""
    if (options.min_chars or 0) > LONGEST_NAME:
        raise BadOption(f"min_chars must be at most {LONGEST_NAME}, which is the longest that a name can be.")
    weights = np.bincount(letters.entries.lengths, letters.weights)
    below, odd = np.cumsum(weights), weights.sum() / _ODD_SHARE
    short, long = int(below.searchsorted(odd, "right")), int(below.searchsorted(below[-1] - odd))
    if short > LONGEST_NAME:
        raise BadSource(f"The entries are too long for names, which have at most {LONGEST_NAME} letters.")
    needed = max(options.min_chars or 0, required + 1)
    most = min(options.max_chars or (long if needed <= long else needed + short), LONGEST_NAME)
    return min(short, most) if options.min_chars is None else max(options.min_chars, 1), most
