"""Find where the source's paragraphs and documents begin and end.

A model knows where its paragraphs end, unless it was saved in format 2 or its source was one long line. Then they are
given an ordinary length: a few sentences, ended where no quotation is open, and always between two speeches.
"""

import re
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Bools, Ints, choose
from burble.generation import tuning
from burble.grammar.quotes import quotations_of
from burble.text.passages import Break

_MOST_SENTENCES = 25  # on average. With more, the source's paragraphs are not marked
_USUAL_SENTENCES = (4, 6, 3, 5, 4, 7, 3)
_EARLY = 3  # passages of a document, among which its greeting is
_ADDRESS = re.compile(
    r"(?i)(?:mr|madam|madame)\.? (?:speaker|president|vice|chair)|(?:my )?(?:fellow|dear|friends)|ladies and"
    r"|members of|to the (?:congress|senate|members|people)|thank you|good (?:morning|afternoon|evening)"
)


class Outline(NamedTuple):
    """The arrays have an entry for each passage."""

    is_prose: bool
    breaks: Ints  # the Break after it
    opens_paragraph: Bools
    opens_long_document: Bools  # a collection of short texts has none of these
    starts_quoted: Bools  # whether a quotation is open before it
    ends_quoted: Bools
    opens_speech: Bools
    is_outer: Bools  # whether it is the greeting or the farewell of a long document
    long_paragraph: int  # sentences, a little more than is usual

    @property
    def nbytes(self) -> int:
        return 7 * len(self.breaks)


def outline_of(snapshot: Snapshot) -> Outline:
    return snapshot.cache.get("outline", lambda: _outline(snapshot))


def greeting(snapshot: Snapshot, rng: np.random.Generator) -> str | None:
    """The first few words of one of the source's speeches or letters, if it is made of such.

    In a blend, each part has the chance of its weight to be the one that is looked at.
    """
    corpus, documents = snapshot.corpus, np.flatnonzero(outline_of(snapshot).opens_long_document)
    if corpus.parts is not None:
        documents = documents[corpus.parts[documents] == corpus.parts[choose(corpus.passage_weights, 1, rng)]]
    # A bare "Thank you." is too short to splice, and the address may come after it.
    early = corpus.passages[np.minimum(documents[:, None] + np.arange(_EARLY), len(corpus) - 1).ravel()]
    early = early[early.lengths >= tuning.SHORT_SPLICED]
    texts = corpus.spell(early.trimmed(0, early.lengths - tuning.GREETING_WORDS)) if len(early) else []
    addresses = [text for text in texts if _ADDRESS.match(text)]
    return addresses[rng.integers(len(addresses))] if 2 * len(addresses) > len(documents) else None


def _outline(snapshot: Snapshot) -> Outline:
    corpus, quotations = snapshot.corpus, quotations_of(snapshot)
    starts, breaks = corpus.passages.starts, corpus.breaks
    before, after = quotations.inside(starts - 1), quotations.inside(starts + corpus.passages.lengths - 1)
    edges = np.flatnonzero(np.diff(corpus.origin_numbers, prepend=-1, append=-1))
    is_long = np.diff(edges) > tuning.LONG_DOCUMENT
    opens_document = np.isin(np.arange(len(corpus)), edges[:-1][is_long])
    is_outer = opens_document | np.isin(np.arange(len(corpus)), edges[1:][is_long] - 1)
    speaks = quotations.open_at(starts)
    before &= ~speaks  # a speech of several paragraphs opens each of them anew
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
    opens_paragraph = np.append(True, breaks[:-1] != Break.SPACE)
    long_paragraph = min(len(breaks) // max(int(np.count_nonzero(breaks)), 1) + 1, tuning.LONGEST_SPEECH)
    return Outline(is_prose, breaks, opens_paragraph, opens_document, before, after, speaks, is_outer, long_paragraph)
