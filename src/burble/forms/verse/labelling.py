"""Have the English network label the wording, and ask its labels about single arcs.

    She  went  to  the  door.      after "to": ADP>pobj      after "the": ADP>pobj modifier<NNSing

So `has("ADP>pobj")` holds after both words, and `has_only("ADP>pobj")` after the first. `grammar.arcs` tells how arcs
are spelled. The corpus's own labels would not do: verse drops quotes, and joins lines that the corpus keeps apart.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, in_chunks, ranges
from burble.engine.cores import on_all_cores
from burble.forms.verse.wording import Wording
from burble.grammar import english
from burble.limits import check_time

_CHUNK = 2_000  # words that are labelled together; more would overflow the processor's cache
_UNKNOWN = 0  # the network's first label stands for all the rare ones
# The far arcs, which run to another main clause.
AND_CLAUSE = "(VB[DP]?|MD)>conj|VERB>cc"  # as in: we came, and they left
SPEECH_TAG = "ccomp<.*"  # as in: it is late, said Ann


class Labelled(NamedTuple):
    """The arrays have an entry for each place."""

    best: Ints  # the likeliest label of the gap after it, as a place in `label_names`
    leads: Floats  # by how much its score beat that of any label that differs in more than far arcs
    kinds: Ints  # the word's usual part of speech
    is_last: Bools  # of its sentence

    def has(self, *patterns: str) -> Bools:
        """Whether some arc across each gap matches one of these regular expressions."""
        wanted = _matching_arcs(*patterns)
        return np.array([not arcs.isdisjoint(wanted) for arcs in label_names()])[self.best]

    def has_only(self, *patterns: str) -> Bools:
        """Whether every arc across each gap matches one."""
        allowed = _matching_arcs(*patterns) | {"?"}
        return np.array([arcs <= allowed for arcs in label_names()])[self.best]


def labelled(text: Wording, lengths: Ints) -> Labelled:
    """The labels of a text that is made of sentences of these lengths."""
    network, starts = english.network(), np.cumsum(lengths) - lengths
    is_last = np.zeros(len(text.words), np.bool_)
    is_last[starts - 1] = True
    tokens, which = text.as_prose(np.roll(is_last, 1))
    embedded, synonyms = network.embedded(network.features(tokens)), _synonyms()
    best, leads = np.zeros(len(which), np.int64), np.zeros(len(which))

    def label(sentences: Ints) -> None:
        check_time()
        places = ranges(starts[sentences], lengths[sentences])
        scores = network.scores(embedded[which[places]], lengths[sentences])
        best[places] = found = scores.argmax(axis=1)
        highest = scores[np.arange(len(found)), found]
        scores += synonyms[found]
        leads[places] = np.where(found == _UNKNOWN, 0, highest - scores.max(axis=1))

    order = np.argsort(-lengths, kind="stable")
    on_all_cores(label, in_chunks(order, np.cumsum(lengths[order]), _CHUNK))
    best[is_last], leads[is_last] = label_names().index(frozenset()), 0
    return Labelled(best, leads, usual_kinds(tokens)[which], is_last)


def usual_kinds(words: list[str]) -> Ints:
    return english.network().kinds(words)


@cache
def label_names() -> list[frozenset[str]]:
    """The arcs of each of the network's labels. A question's mark counts as one."""
    return [frozenset(name.replace("?", " ?").split()) for name in english.network().label_names]


@cache
def _matching_arcs(*patterns: str) -> frozenset[str]:
    arcs = {arc for label in label_names() for arc in label}
    return frozenset(filter(re.compile("|".join(patterns)).fullmatch, arcs))


@cache
def _synonyms() -> english.Matrix:
    """(labels, labels): minus infinity where two differ only in far arcs, and otherwise 0."""
    tags, joints = _matching_arcs(SPEECH_TAG), _matching_arcs(AND_CLAUSE)
    # Once the "and" is past, the second verb is owed like any other word.
    near = [arcs - tags - joints if "VERB>cc" in arcs else arcs - tags for arcs in label_names()]
    numbers = np.unique([" ".join(sorted(arcs)) for arcs in near], return_inverse=True)[1]
    return np.where(numbers[:, None] == numbers, -np.inf, 0).astype(np.float32)
