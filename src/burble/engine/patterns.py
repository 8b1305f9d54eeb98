"""Recognise a phrase in a stream of tokens, with a deterministic automaton.

Every output is read with a boundary before and after it, so "starts with" and "ends with" are
just phrases that begin or end with the boundary.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import BOUNDARY, Ints, Spans

MATCHED = 0  # the automaton's state from its first match on
IDLE = 1  # its state while no match is under way


class Slot(NamedTuple):
    """One place in a phrase: any of `tokens`, which any number of `skips` may precede."""

    tokens: frozenset[int]
    skips: frozenset[int] = frozenset()


Pattern = tuple[Slot, ...]


class Automaton:
    """Finds the first match of any of the patterns."""

    def __init__(self, patterns: Sequence[Pattern], vocabulary_size: int) -> None:
        sets = list(dict.fromkeys(tokens for pattern in patterns for slot in pattern for tokens in slot))
        memberships = defaultdict(list)
        for tokens in sets:
            for token in tokens:
                memberships[token].append(tokens)
        kinds: dict[tuple[frozenset[int], ...], int] = {(): 0}
        # Tokens of one kind belong to the same sets, so the automaton cannot tell them apart.
        self.kinds = np.zeros(vocabulary_size, np.int32)
        self.kinds[list(memberships)] = [kinds.setdefault(tuple(of), len(kinds)) for of in memberships.values()]
        examples = {int(self.kinds[token]): token for token in memberships}
        self.examples = [examples.get(kind, -1) for kind in range(len(kinds))]
        self.moves = _subset_construction(patterns, self.examples)  # (states, kinds)
        self.opening = int(self.moves[IDLE, self.kinds[BOUNDARY]])

    def after(self, states: Ints, tokens: Ints) -> Ints:
        moves: Ints = states * self.moves.shape[1] + self.kinds.take(tokens)
        return self.moves.take(moves)

    def first_match(self, outputs: Spans) -> Ints:
        """How many tokens are read up to the end of the first match, the closing boundary included; or -1."""
        order = np.argsort(-outputs.lengths, kind="stable")
        starts, lengths = outputs.starts[order], outputs.lengths[order]
        states, read = np.full(len(outputs), self.opening), np.ones(len(outputs), np.int64)
        for place, count in enumerate(np.searchsorted(-lengths, -np.arange(lengths.max(initial=0))).tolist()):
            states[:count] = now = self.after(states[:count], outputs.values[place:].take(starts[:count]))
            read[:count] += now != MATCHED
        found = np.empty_like(read)
        found[order] = np.where(self.moves[states, self.kinds[BOUNDARY]] == MATCHED, read, -1)
        return found


def _subset_construction(patterns: Sequence[Pattern], examples: list[int]) -> Ints:
    """A state is the set of matches under way, each a pattern's number and how many slots it has filled."""
    openers = [
        [(number, 0) for number, pattern in enumerate(patterns) if token in pattern[0].tokens] for token in examples
    ]
    subsets: list[frozenset[tuple[int, int]]] = [frozenset()]
    numbers = {subsets[0]: IDLE}
    moves = [[MATCHED] * len(examples)]
    for subset in subsets:  # grows as new ones are met
        moves.append([])
        for token, opened in zip(examples, openers, strict=True):
            going = {(n, at + 1) for n, at in (*subset, *opened) if token in patterns[n][at].tokens}
            if any(at == len(patterns[n]) for n, at in going):
                moves[-1].append(MATCHED)
                continue
            after = frozenset(going | {(n, at) for n, at in subset if token in patterns[n][at].skips})
            if after not in numbers:
                numbers[after] = len(numbers) + 1
                subsets.append(after)
            moves[-1].append(numbers[after])
    return np.array(moves)
