"""A text's chain and any other, in the one shape that pictures draw from: states, and the edges between them."""

import re
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from burble.chain.names import state_meant, written
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints, owners
from burble.engine.transitions import START
from burble.errors import BadOption, BadSource, counted
from burble.model import Model, snapshot_of
from burble.options import MAX_ORDER, whole_number
from burble.pictures.labels import label
from burble.pictures.phrases import phrase_ends

if TYPE_CHECKING:
    from burble.chain import Chain

_EARLY_STEPS = 30


class Graph(ABC):
    first: Ints  # (states + 1,) state s owns the edges first[s]:first[s + 1], never none
    sources: Ints  # (edges,)
    targets: Ints  # (edges,)
    chances: Floats  # (edges,) all above 0
    boundary: int | None = None  # the state in which a text's passages begin and end
    noun = "state"

    def __len__(self) -> int:
        return len(self.first) - 1

    @property
    @abstractmethod
    def visits(self) -> Floats:
        """(states,) in proportion to how often walks are at each."""

    @abstractmethod
    def name(self, state: int) -> str:
        """As it is drawn."""

    @abstractmethod
    def find(self, word: Any) -> Ints:
        """The states that the user means, never none."""

    @abstractmethod
    def starting(self, start: Any) -> Floats:
        """(states,) the distribution that the user means. By default, all of it is in the first state."""

    @abstractmethod
    def long_run(self, start: Floats) -> Floats:
        """(states,) the share of all time that a walk from here spends in each."""

    @property
    def described(self) -> str:
        """Its size, as in "20 words". The boundary is not one of them."""
        size = len(self) - (self.boundary is not None)
        return counted(size, self.noun)

    @cached_property
    def flows(self) -> Floats:
        """(edges,) in proportion to how often walks take each."""
        return self.visits[self.sources] * self.chances

    def step(self, distribution: Floats) -> Floats:
        moving = np.repeat(distribution, np.diff(self.first)) * self.chances
        return np.bincount(self.targets, moving, len(self)).astype(np.float64, copy=False)


class TextGraph(Graph):
    boundary = START

    def __init__(self, snapshot: Snapshot, order: int) -> None:
        self._snapshot, self._order = snapshot, order
        self._unmerged = snapshot.chain(order)
        self._chain = chain = self._unmerged.merged
        self.first, self.sources, self.targets, self.chances = chain.first, chain.sources, chain.targets, chain.chances
        if order == 1:
            self.noun = noun_of(snapshot)

    @property
    def visits(self) -> Floats:
        return self._chain.outflow

    def name(self, state: int) -> str:
        return "start" if state == START else label(self.spell([state]))

    def spell(self, states: list[int]) -> str:
        """The context of the first state, and then what a walk through the others writes."""
        corpus = self._snapshot.corpus
        place = int(self._snapshot.index.places[self._unmerged.first[states[0]]])
        context = corpus.tokens[max(0, place + 1 - self._order) : place + 1]
        context = context[np.flatnonzero(context == BOUNDARY).max(initial=-1) + 1 :]
        tokens = np.append(context, self._chain.heads[states[1:]])
        # A space at either end is part of what tells one state from another, and spelling drops the first.
        blanks = "".join(takewhile(str.isspace, (corpus.vocabulary.spellings[token] for token in tokens.tolist())))
        text = blanks + corpus.vocabulary.spell(tokens, np.array([len(tokens)]))[0]
        return re.sub(" " if corpus.tokenizer.unit == "char" else r"\A | \Z", "␣", text)

    def find(self, word: Any) -> Ints:
        is_end = np.zeros(len(self._snapshot.corpus.tokens), np.bool_)
        is_end[phrase_ends(self._snapshot, word)[0]] = True
        rows = np.flatnonzero(is_end[self._snapshot.index.places])
        return np.unique(self._unmerged.first.searchsorted(rows, "right") - 1)

    def starting(self, start: Any) -> Floats:
        chances = np.zeros(len(self))
        states = [START] if start is None else self.find(start)
        chances[states] = self.visits[states] / self.visits[states].sum()
        return chances

    def long_run(self, start: Floats) -> Floats:
        return self.visits / float(self.visits.sum())


class MatrixGraph(Graph):
    def __init__(self, chain: "Chain") -> None:
        self._chain = chain
        matrix = chain.sparse
        self.first, self.targets, self.chances = matrix.indptr, matrix.indices, matrix.data
        self.sources = owners(np.diff(self.first))

    @cached_property
    def visits(self) -> Floats:
        """Early in a walk from anywhere. The long run would give nothing to the states that walks leave for good."""
        present = total = np.full(len(self), 1 / len(self))
        for _ in range(_EARLY_STEPS):
            present = self.step(present)
            total = total + present
        return total

    def name(self, state: int) -> str:
        return label(written(self._chain.states[state]))

    def find(self, word: Any) -> Ints:
        return np.array([self._chain.index(state_meant(self._chain.states, word))])

    def starting(self, start: Any) -> Floats:
        states = self._chain.states
        return self._chain.distribution(states[0] if start is None else state_meant(states, start), 0)

    def long_run(self, start: Floats) -> Floats:
        return self._chain.time_shares(start)


def graph_of(source: "Model | Chain", order: int, word: object = None) -> Graph:
    """For a text, the order rises if it must, so that a state can hold all of `word`."""
    order = whole_number("order", order, 1, MAX_ORDER)
    if isinstance(source, Model):
        snapshot = learned(source)
        size = 1 if word is None else phrase_ends(snapshot, word)[1]
        if size > MAX_ORDER:
            raise BadOption(f"A state holds at most {MAX_ORDER} {noun_of(snapshot)}s. Give a shorter phrase.")
        return TextGraph(snapshot, max(order, size))
    from burble.chain import Chain  # which imports SciPy: a text has no need of it

    if not isinstance(source, Chain):
        raise BadOption(f"Expected a Model or a Chain, not {source!r:.60}. Make one with Model.from_text or Chain.")
    if order != 1:
        raise BadOption("order is for a text. The states of a matrix are drawn as they are.")
    return MatrixGraph(source)


def learned(model: Model) -> Snapshot:
    snapshot = snapshot_of(model)
    if not len(snapshot.corpus):
        raise BadSource("There is nothing to draw: the model has learned no text.")
    return snapshot


def noun_of(snapshot: Snapshot) -> str:
    unit = snapshot.corpus.tokenizer.unit
    return "token" if unit == "token" else "word" if snapshot.tokens_per_word == 1 else "character"


def largest(values: Floats, count: int, among: Ints | None = None) -> Ints:
    """The places of the largest values, in falling order. Of equals, the earlier comes first."""
    among = np.arange(len(values)) if among is None else among
    if 0 < count < len(among):
        among = among[values[among] >= np.partition(values[among], -count)[-count]]
    return among[np.argsort(-values[among], kind="stable")[:count]]
