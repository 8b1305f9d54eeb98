"""Find where the source's paragraphs and documents begin and end.

A model knows where its paragraphs end, unless it was saved in format 2 or its source was one long line. Then they are
given an ordinary length: a few sentences, ended where no quotation is open, and always between two speeches.
"""

from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Bools, Ints
from burble.grammar.quotes import quotations_of
from burble.text.passages import Break

_MOST_SENTENCES = 25  # on average. With more, the source's paragraphs are not marked
_USUAL_SENTENCES = (4, 6, 3, 5, 4, 7, 3)


class Outline(NamedTuple):
    """The arrays have an entry for each passage."""

    is_prose: bool
    breaks: Ints  # the Break after it
    opens_paragraph: Bools
    opens_document: Bools
    starts_quoted: Bools  # whether a quotation is open before it
    ends_quoted: Bools
    opens_speech: Bools

    @property
    def nbytes(self) -> int:
        return 6 * len(self.breaks)


def outline_of(snapshot: Snapshot) -> Outline:
    return snapshot.cache.get("outline", lambda: _outline(snapshot))


def _outline(snapshot: Snapshot) -> Outline:
    corpus, quotations = snapshot.corpus, quotations_of(snapshot)
    starts, breaks = corpus.passages.starts, corpus.breaks
    before, after = quotations.inside(starts - 1), quotations.inside(starts + corpus.passages.lengths - 1)
    opens_document = np.diff(corpus.origin_numbers, prepend=-1) != 0
    speaks = quotations.inside(starts) & ~before
    if snapshot.has_long_documents:
        breaks = np.full(len(corpus), Break.SPACE, np.uint8)
    is_prose = bool(np.count_nonzero(breaks == Break.SPACE) > np.count_nonzero(breaks == Break.LINE))
    if is_prose and _MOST_SENTENCES * np.count_nonzero(breaks) < len(breaks):
        is_due = np.zeros(len(breaks), np.bool_)
        usual = np.cumsum(np.resize(_USUAL_SENTENCES, len(breaks))) - 1
        is_due[usual[usual < len(breaks)]] = True
        was_speaking = quotations.inside(starts + np.maximum(corpus.passages.lengths - 2, 0)) | before | speaks
        ends = (is_due | (was_speaking & np.roll(speaks, -1))) & ~after
        breaks = np.where(ends & (breaks == Break.SPACE), Break.STANZA, breaks).astype(np.uint8)
    return Outline(is_prose, breaks, np.append(True, breaks[:-1] != Break.SPACE), opens_document, before, after, speaks)
