"""Tell whose voice each passage is in, and whether an output draws on two.

    a speech:  the middle class built the country, and unions built the middle class
    a novel:   he seized the box, and threw it into the sea

"the middle class built the country, and threw it into the sea" is mixed: it has three words in a row that only the
speech has, and three that only the novel has. The voices are the parts of a blend, or else the files and folders at
which the sources' paths divide, or else the authors.
"""

from itertools import zip_longest
from pathlib import PurePosixPath

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Ints, Spans, owners, ranges
from burble.errors import NoText
from burble.generation.parts import parts_of
from burble.options import MAX_ORDER
from burble.text.documents import author_key

_RUN = 3  # words
_SHARED = -1  # in place of a voice, for a run that several have


class Voices:
    def __init__(self, snapshot: Snapshot) -> None:
        corpus, self._index = snapshot.corpus, snapshot.index
        self.of_passages = _voices(snapshot)
        self._run = min(_RUN * snapshot.tokens_per_word, MAX_ORDER)
        of_rows = np.repeat(self.of_passages, corpus.passages.lengths + 1)[self._index.places]
        self._owners = self._sole_owners(of_rows, self._run)
        self.nbytes = self._owners.nbytes
        if not (self._sole_owners(of_rows, 1)[self._index.heads != BOUNDARY] == _SHARED).any():
            message = "the sources never meet: they have no word in common, so no output can draw on two"
            raise NoText(f"Impossible: {message}. Try sources in one language, or leave out `mix`.", True, "mix")

    def are_mixed(self, drafts: Spans) -> Bools:
        counts = np.maximum(drafts.lengths - self._run + 1, 0)
        matched, rows = self._index.match(
            drafts.values, ranges(drafts.starts, counts), np.full(counts.sum(), self._run)
        )
        voices = np.where(matched == self._run, self._owners[rows], _SHARED)
        heard, voices = owners(counts)[voices != _SHARED], voices[voices != _SHARED]
        changes = (heard[1:] == heard[:-1]) & (voices[1:] != voices[:-1])
        return np.bincount(heard[1:][changes], minlength=len(drafts)) > 0

    def _sole_owners(self, of_rows: Ints, length: int) -> Ints:
        """For each row, the one voice that has the run of this length which ends there."""
        first = np.flatnonzero(self._index.shared < length)
        lowest, highest = np.minimum.reduceat(of_rows, first), np.maximum.reduceat(of_rows, first)
        return np.repeat(np.where(lowest == highest, lowest, _SHARED), np.diff(first, append=len(of_rows)))


def voices_of(snapshot: Snapshot) -> Voices:
    return snapshot.cache.get("voices", lambda: Voices(snapshot))


def _voices(snapshot: Snapshot) -> Ints:
    corpus = snapshot.corpus
    sources = np.unique(_branches([origin.source for origin in corpus.origins]), return_inverse=True)[1]
    authors = np.unique([author_key(origin.author or "") for origin in corpus.origins], return_inverse=True)[1]
    for voices in (parts_of(snapshot).of_passages, sources[corpus.origin_numbers], authors[corpus.origin_numbers]):
        if corpus.has_text and voices.any():
            return voices.astype(np.int32)
    message = "`mix` needs the text of two sources or two authors, and this model has one"
    raise NoText(f"Impossible: {message}. Give it a second, under a name of its own.", True, "mix")


def _branches(sources: list[str]) -> list[str]:
    """Beside a novel, a folder of speeches is one voice. Alone, it has one for each speech."""
    levels = zip_longest(*(PurePosixPath(source).parts for source in sources), fillvalue="")
    return next((list(names) for names in levels if len(set(names)) > 1), [""] * len(sources))
