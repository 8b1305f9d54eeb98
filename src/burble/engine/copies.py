"""Find runs of tokens that an output has copied from one passage of its source."""

import numpy as np

from burble.engine.arrays import Bools, Ints, Spans, owners, ranges
from burble.engine.index import Index


def longest_allowed(lengths: Ints, share: float, count: int | None) -> Ints:
    """The longest copied run that outputs of these lengths may have. Under a share of 1, never the whole."""
    # The margin undoes rounding: 0.29 * 100 is just under 29.
    allowed = lengths if share == 1 else np.minimum((lengths * share + 1e-9).astype(np.int64), lengths - 1)
    return allowed if count is None else np.minimum(allowed, min(count, 2**31))


def copies_too_much(index: Index, outputs: Spans, allowed: Ints) -> Bools:
    """Which outputs have a copied run longer than they are allowed. Exact.

    Matching from every start would do. But the match from one start ends no earlier than the match from
    any start before it, so a first round of a few spaced starts clears most of those in between.
    """
    windows = allowed + 1
    spare = outputs.lengths - windows  # the last start that leaves room for a window
    guilty = np.zeros(len(outputs), np.bool_)

    def probe(owner: Ints, offsets: Ints) -> Ints:
        matched, _ = index.match(outputs.values, outputs.starts[owner] + offsets, windows[owner])
        guilty[owner[matched == windows[owner]]] = True
        return matched

    gaps = np.maximum(windows // 2, 1)
    probe_counts = np.where(spare < 0, 0, spare // gaps + 1)
    owner, turns = owners(probe_counts), ranges(np.zeros_like(probe_counts), probe_counts)
    offsets = spare[owner] - gaps[owner] * turns
    matched = np.zeros(len(owner), np.int64)
    # Under a strict limit most outputs fail at their first probe. Small batches lose more by an extra round.
    for turn in (turns == 0, turns > 0) if len(outputs) > 1_000 else (turns >= 0,):
        turn &= ~guilty[owner]
        matched[turn] = probe(owner[turn], offsets[turn])

    earliest = np.maximum(offsets - gaps[owner] + 1, 0)
    doubtful = np.maximum(offsets + matched - windows[owner] + 1 - earliest, 0) * ~guilty[owner]
    probe(np.repeat(owner, doubtful), ranges(earliest, doubtful))
    return guilty


def copied_runs(index: Index, tokens: Ints) -> tuple[Ints, Ints, Ints]:
    """Each copied run that lies in no longer one: its start, its length, and a place where it ends."""
    starts = np.arange(len(tokens))
    lengths, rows = index.match(tokens, starts, len(tokens) - starts)
    maximal = (lengths > 0) & (np.diff(starts + lengths, prepend=0) > 0)
    return starts[maximal], lengths[maximal], index.places[rows[maximal]]
