"""The chain under `grammar`: a state is a context together with the label of the gap after it.

At order 1, "the" is one state of the plain chain. Here it is several:

    The | goat ate it.          "the", and a subject that waits for its verb
    He sat on the | roof.       "the", and a preposition that waits for its object

A gap with no label is a state of its own, which a walk can only pass straight through. Labelling takes time, so the
chain of a large source is that of a sample of its passages, with those that hold a required phrase among them.
"""

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Ints, distinct, first_edges, paired, ranges
from burble.engine.transitions import Transitions
from burble.generation.contexts import contexts_of
from burble.grammar.arcs import UNSURE
from burble.grammar.labels import labels_of


def sample_of(snapshot: Snapshot, tokens: int, wanted: list[Ints]) -> Ints:
    """Passages of about so many tokens in all. Up to half are from the `wanted` lists, and the rest evenly spread."""
    corpus = snapshot.corpus
    count = max(1, tokens * len(corpus) // len(corpus.tokens))
    if count >= len(corpus):
        return np.arange(len(corpus))
    chosen = [numbers[:: 1 + 2 * len(wanted) * len(numbers) // count] for numbers in wanted]
    # The spread is by weight, so that a small source keeps its share of a blend.
    totals = np.cumsum(corpus.passage_weights)
    spread = totals.searchsorted(np.linspace(0, totals[-1], max(1, count - sum(map(len, chosen))), endpoint=False))
    return distinct(np.concatenate([spread, *chosen]))


def split_chain(snapshot: Snapshot, order: int, numbers: Ints, is_lenient: bool) -> Transitions:
    """The chain of these passages."""
    corpus, passages = snapshot.corpus, snapshot.corpus.passages[numbers]
    places = ranges(passages.starts - 1, passages.lengths + 1)
    tokens = corpus.tokens[places]
    words = np.flatnonzero(tokens != BOUNDARY)
    labels = labels_of(snapshot).at(places[words], is_lenient)
    # Labels are odd, so even numbers are free to name the gaps that have none. Rows ascend by token, as states must.
    keys = np.zeros(len(places), np.int64)
    keys[words] = paired(
        contexts_of(snapshot, order).at(places[words])[0], np.where(labels == UNSURE, 2 * words, labels)
    )
    states = np.unique(keys, return_inverse=True)[1].astype(np.int32)
    by_state = np.argsort(states, kind="stable")
    first = first_edges(paired(states[by_state], by_state)).astype(np.int32)
    weights = None if corpus.weights is None else np.repeat(corpus.weights[numbers], passages.lengths + 1)[by_state]
    return Transitions(tokens[by_state[first[:-1]]], first, np.roll(states, -1)[by_state], weights)
