"""Measure what the automatic settings need to know of a source.

In a novel, contexts of three words still recur, nine sentences in ten have under 40 words, and nearly all of them start
with a capital and end with a stop. A chat log has shorter passages, and neither of those habits.
"""

from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.generation import tuning
from burble.generation.parts import parts_of
from burble.options import MAX_ORDER
from burble.text.punctuation import ends_sentence, starts_sentence


class Habits(NamedTuple):
    top_order: int  # the highest at which contexts recur
    usual_passage: int  # the median length, in tokens
    long_passage: int  # the length of nine in ten
    starts_sentences: bool
    ends_sentences: bool
    is_blend: bool
    size: float  # in words. A blend is only as large as the part that has least text for its share makes it
    is_names: bool = False  # whether a passage is mostly one word, spelled letter by letter


def habits_of(snapshot: Snapshot) -> Habits:
    return snapshot.cache.get("habits", lambda: _measured(snapshot))


def _measured(snapshot: Snapshot) -> Habits:
    corpus, scale = snapshot.corpus, snapshot.tokens_per_word
    # Contexts that agree right back to the start of a passage are left out: repeated passages are no forks.
    stride = 1 + len(corpus.tokens) // 50_000
    depths = np.bincount(snapshot.index.shared[::stride], minlength=MAX_ORDER + 1)[:MAX_ORDER]
    recurring = np.cumsum(depths[::-1])[::-1] / depths.sum()
    top_order = int(np.clip(np.count_nonzero(recurring[1:] >= tuning.REPEATS_NEEDED), 2, 4 * scale))
    if is_blend := corpus.weights is not None:
        # At a high order or under a strict limit, nearly all that passes is from the larger source.
        top_order = max(2, min(top_order * 2 // 3, 2 * scale))
    longest, parts = tuning.LONG_PASSAGE * scale, parts_of(snapshot)
    size = float((np.bincount(parts.of_passages, corpus.passages.lengths + 1) / parts.shares).min()) / scale
    if snapshot.has_long_documents:
        return Habits(top_order, longest // 2, longest, True, True, is_blend, size)
    sample = corpus.passages[:: 1 + len(corpus) // 200]
    if corpus.parts is not None:  # or a chat beside a novel would be held to the novel's capitals and stops
        totals = np.cumsum(corpus.passage_weights)
        sample = corpus.passages[totals.searchsorted(np.linspace(0, totals[-1], 200, endpoint=False))]
    lengths = np.sort(sample.lengths)
    ends = corpus.spell(sample.trimmed(np.maximum(sample.lengths - 4, 0)))
    starts = corpus.spell(sample.trimmed(0, np.maximum(sample.lengths - 4, 0)))
    is_names = scale > 2 and corpus.share_of(corpus.vocabulary.blank) < len(corpus) / len(corpus.tokens)
    return Habits(
        min(top_order, 4) if is_names else top_order,
        int(lengths[len(sample) // 2]),
        min(int(lengths[len(sample) * 9 // 10]), longest),
        sum(map(starts_sentence, starts)) >= tuning.HABIT * len(sample),
        sum(map(ends_sentence, ends)) >= tuning.HABIT * len(sample),
        is_blend,
        size,
        is_names,
    )
