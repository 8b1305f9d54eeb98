"""The entries that names are made from, with what else their source says.

From "Ann - grace" the entry is "Ann". "grace" is not learned, but neither is it a new name.
"""

import re
from collections.abc import Iterable

from burble.forms.naming.letters import caseless
from burble.text.passages import normalise

MAX_SURROUNDINGS = 5_000_000  # characters of one source that are searched for notes
_BETWEEN_CELLS = r"[\n\t,;:|()\[\]{}\"“”#、，،]| [-–—] | {2,}"
_AROUND_WORDS = " \r.!?'‘’*_-–—"


class NameList(list[str]):
    """A list of entries that remembers the texts that they were picked out of."""

    def __init__(self, entries: Iterable[str] = (), surroundings: Iterable[str] = ()) -> None:
        super().__init__(entries)
        self.surroundings = [text[:MAX_SURROUNDINGS] for text in surroundings]

    def add(self, other: "NameList") -> None:
        self.extend(other)
        self.surroundings += other.surroundings

    def known(self) -> set[str]:
        """Each cell, note and word of those texts, without case."""
        text = caseless(normalise("\n".join(self.surroundings)))
        cells = set(re.split(_BETWEEN_CELLS, text))
        return {piece.strip(_AROUND_WORDS) for cell in cells for piece in (cell, *cell.split())}

    def lookalikes(self) -> list[str]:
        """Those of `known` that the entries have the letters for, shortest first. No other could come out."""
        entries = caseless("\n".join(self))
        letters = set(entries)
        alike = filter(letters.issuperset, self.known() - {"", *entries.split("\n")})
        return sorted(alike, key=lambda word: (len(word), word))


def known_in(source: Iterable[str]) -> set[str]:
    return source.known() if isinstance(source, NameList) else set()
