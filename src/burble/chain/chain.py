"""Chain: the front door to the analysis. It checks arguments and names states; the other modules do the sums."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import inf, lcm
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from burble.chain import arrival, files, long_run, matrices, mixing, notebook, spectrum
from burble.chain.elimination import MAX_DENSE, Escape
from burble.chain.errors import NoAnswer
from burble.chain.graph import Classes, reached
from burble.chain.matrices import TOLERANCE, Sparse, State, States
from burble.chain.simulation import Simulator
from burble.engine.arrays import Bools, Floats, Ints, choose
from burble.errors import BadOption, counted, near_spellings
from burble.options import whole_number

Start = State | Mapping[State, float] | Iterable[float]  # a state, or chances by state, or a chance for each state

MAX_CELLS = 100_000_000  # of a table that is returned: 800 MB
MAX_SIMULATED = 1_000_000_000  # steps of all paths together


class StateClass(NamedTuple):
    """States that can all reach one another."""

    states: States
    is_closed: bool  # no step leaves it, so its states are recurrent
    period: int | None  # None for a lone state that is never returned to


class Chain:
    """A finite Markov chain. Each vector that it returns is in the order of `states`.

    >>> mood = Chain([[0.75, 0.25], [0.1, 0.9]], states=["cheerful", "grumpy"])
    >>> mood.distribution("cheerful", 2)
    array([0.5875, 0.4125])
    """

    def __init__(self, matrix: Any, states: Iterable[State] | None = None) -> None:
        """From rows of chances (lists, NumPy or SciPy sparse), `{from: {to: chance}}` or `{(from, to): chance}`."""
        weights, self._states = matrices.weights_and_states(matrix, states)
        self._sparse = matrices.stochastic(weights, self._states)

    @staticmethod
    def from_counts(counts: Any, states: Iterable[State] | None = None) -> "Chain":
        """From how often each step was taken, in any form that `Chain` takes. A state never left is absorbing."""
        weights, labels = matrices.weights_and_states(counts, states, dead_ends=True)
        matrix, visits = matrices.of_counts(weights)
        chain = Chain(matrix, labels)
        if visits is not None:
            chain._shares = long_run.shares_of(visits, chain._classes)
        return chain

    @staticmethod
    def fit(sequences: Iterable[Iterable[State]]) -> "Chain":
        """The chain under which these lists of states are likeliest."""
        return Chain.from_counts(*matrices.counted_steps(sequences))

    @staticmethod
    def from_file(path: str | os.PathLike[str], *, encoding: str | None = None) -> "Chain":
        """From a CSV or JSON file, or "-" for standard input."""
        with files.naming(path):
            return Chain(*files.read_matrix(path, encoding))

    @cached_property
    def states(self) -> States:
        return self._states

    @cached_property
    def sparse(self) -> Sparse:
        """The transition matrix as a SciPy `csr_array`, at any size. It is the chain's own: do not change it."""
        return self._sparse

    @cached_property
    def matrix(self) -> Floats:
        """The transition matrix as a read-only NumPy array: row = from, column = to."""
        self._check_cells(len(self), len(self), "Use `sparse`.")
        table: Floats = self.sparse.toarray()
        table.flags.writeable = False
        return table

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return f"<burble.Chain: {counted(len(self), 'state')}>"

    def _repr_html_(self) -> str:
        return notebook.html_table(self.sparse, self.states)

    def index(self, state: State) -> int:
        """The place of a state in `states`."""
        if self._has(state):
            return self._numbers[state]
        names = [name for name in self.states if isinstance(name, str)]
        hint = near_spellings(str(state), names) or f" The states are {_listed(self.states)}."
        raise BadOption(f"There is no state {state!r:.60}.{hint}")

    # Classes

    @property
    def classes(self) -> list[StateClass]:
        """The communicating classes, in the order of their first states."""
        facts = self._classes.is_closed.tolist(), [period or None for period in self._classes.periods.tolist()]
        return list(map(StateClass, self.communicating_classes, *facts))

    @property
    def communicating_classes(self) -> list[States]:
        return self._grouped(self._classes.of_state)

    @property
    def recurrent_classes(self) -> list[States]:
        """The classes that are never left, which are also called closed."""
        return self._grouped(self._classes.of_state, self._classes.is_recurrent)

    @property
    def transient_classes(self) -> list[States]:
        return self._grouped(self._classes.of_state, ~self._classes.is_recurrent)

    @property
    def transient_states(self) -> States:
        return self._named(np.flatnonzero(~self._classes.is_recurrent))

    @property
    def absorbing_states(self) -> States:
        return self._named(np.flatnonzero((np.diff(self.sparse.indptr) == 1) & (self.sparse.diagonal() > 0)))

    @property
    def is_irreducible(self) -> bool:
        return len(self._classes) == 1

    @property
    def is_absorbing(self) -> bool:
        """Whether every walk ends in an absorbing state."""
        return len(self.absorbing_states) == len(self._classes.closed)

    @property
    def period(self) -> int:
        """The least common multiple of the recurrent classes' periods. The matrix's powers converge if it is 1."""
        return lcm(*set(self._classes.periods[self._classes.closed].tolist()))

    @property
    def cyclic_classes(self) -> list[States]:
        """The groups of states that an irreducible chain visits in turn, one for each step of its period."""
        if not self.is_irreducible:
            raise NoAnswer("Only an irreducible chain has cyclic classes. `classes` gives the period of each class.")
        return self._grouped(self._classes.depths % self.period)

    # The short run and the long run

    def distribution(self, start: Start, steps: int) -> Floats:
        """The chance of being in each state after so many steps."""
        return mixing.after(self.sparse, self._start(start), whole_number("steps", steps, 0, inf))

    def stationary(self) -> Floats:
        """The one distribution that a step leaves unchanged."""
        if (count := len(self._classes.closed)) > 1:
            raise NoAnswer(
                f"The chain has {count:,} recurrent classes, and so more than one stationary distribution. "
                "stationary_distributions() gives one for each class."
            )
        return self._shares.copy()

    def stationary_distributions(self) -> Floats:
        """One row for each of `recurrent_classes`. Every stationary distribution is a mixture of these."""
        classes = self._classes
        self._check_cells(len(classes.closed), len(self), "Use time_shares(start).")
        rows: Floats = np.where(classes.of_state == classes.closed[:, None], self._shares, 0.0)
        return rows

    def time_shares(self, start: Start) -> Floats:
        """The share of all time that is spent in each state, on average. Unlike the limit, it always exists."""
        return long_run.class_chances(self.sparse, self._classes, self._start(start)) * self._shares

    def limiting_distribution(self, start: Start | None = None) -> Floats:
        """What `distribution` settles to, from this start or else from any. `NoAnswer` says why there is none."""
        classes = self._classes
        chances = np.ones(len(self)) if start is None else self._start(start)
        ends = classes.closed[reached(self.sparse, chances > 0)[classes.leaders[classes.closed]]]
        period = lcm(*set(classes.periods[ends].tolist()))
        if period > 1 and (start is None or not long_run.is_spread_evenly(self.sparse, chances, period)):
            cycling = ends[classes.periods[ends].argmax()]
            raise NoAnswer(
                f"There is no limiting distribution: the class of {self.states[classes.leaders[cycling]]!r} has "
                f"period {classes.periods[cycling]:,}, so the distribution keeps cycling. "
                "time_shares(start) gives its average."
            )
        if start is None and len(ends) > 1:
            raise NoAnswer(
                f"There is no one limiting distribution: with {len(ends):,} recurrent classes, it depends on where "
                "the chain starts. limiting_distribution(start) gives it for one start."
            )
        return self.stationary() if start is None else self.time_shares(start)

    @property
    def is_reversible(self) -> bool:
        """Whether it looks the same run backwards. A chain with transient states does not."""
        return bool(self._classes.is_recurrent.all()) and long_run.is_in_detailed_balance(self.sparse, self._shares)

    def entropy_rate(self, start: Start | None = None) -> float:
        """The bits of surprise in a step, in the long run. With several recurrent classes it needs a start."""
        if start is None and len(self._classes.closed) > 1:
            raise NoAnswer("The chain has several recurrent classes, each with its own entropy rate. Give a start.")
        return float((self._shares if start is None else self.time_shares(start)) @ long_run.entropies(self.sparse))

    def spectral_gap(self) -> float:
        """1 minus the second largest modulus among the eigenvalues: 0 if the chain never forgets its start."""
        if self._never_mixes:
            return 0.0
        self._check_dense("The spectral gap")
        return spectrum.spectral_gap(self.sparse, self._classes, self._shares)

    def mixing_time(self, distance: float = 0.25) -> float:
        """The fewest steps that bring every start within this total variation distance of `stationary()`."""
        if not (isinstance(distance, Real) and 1e-12 <= float(distance) < 0.5):
            raise BadOption(f"distance must be at least 1e-12 and below 0.5, not {distance!r}.")
        if self._never_mixes:
            return inf
        self._check_dense("The mixing time")
        return mixing.mixing_time(self.matrix, self._shares, distance)

    # Arrivals

    def hitting_times(self, targets: State | Iterable[State]) -> Floats:
        """The steps to expect from each state until one of the targets: infinite if it may never come."""
        return arrival.hitting_times(self.sparse, self._targets(targets))

    def hitting_probabilities(self, targets: State | Iterable[State]) -> Floats:
        """The chance, from each state, of ever being in one of the targets."""
        return arrival.hitting_probabilities(self.sparse, self._targets(targets))

    def first_passage(self, start: Start, targets: State | Iterable[State], steps: int) -> Floats:
        """The chance of first being in one of the targets after exactly 0, 1, ... `steps` steps."""
        steps = whole_number("steps", steps, 0, mixing.most_steps(self.sparse))
        return arrival.first_passage(self.sparse, self._start(start), self._targets(targets), steps)

    def return_times(self) -> Floats:
        """The steps to expect between visits to each state: infinite for a transient one."""
        with np.errstate(divide="ignore", over="ignore"):
            return 1 / self._shares

    def kemeny_constant(self) -> float:
        """The steps to expect until a target drawn from `stationary()`, which are the same from every state."""
        if not self.is_irreducible:
            raise NoAnswer("Only an irreducible chain has a Kemeny constant. Use hitting_times(targets).")
        self._check_dense("The Kemeny constant")
        return spectrum.kemeny_constant(self.sparse, self._shares)

    def absorption_probabilities(self) -> Floats:
        """The chance of ending up in each of `recurrent_classes` (columns) from each state (rows)."""
        self._check_cells(len(self), len(self._classes.closed), "Use hitting_probabilities(targets).")
        return arrival.absorption_probabilities(self.sparse, self._classes)

    def absorption_times(self) -> Floats:
        """The steps to expect from each state until a recurrent class is entered."""
        return arrival.hitting_times(self.sparse, self._classes.is_recurrent)

    def absorption_variances(self) -> Floats:
        """The variance of that number of steps."""
        return arrival.absorption_variances(self.sparse, ~self._classes.is_recurrent, self.absorption_times())

    def fundamental_matrix(self) -> Floats:
        """The visits to expect to each of `transient_states` (columns) from each of them (rows)."""
        transient = ~self._classes.is_recurrent
        self._check_dense("The fundamental matrix", int(transient.sum()))
        return Escape(self.sparse, transient).right(np.eye(transient.sum()))

    # Paths

    def path_probability(self, path: Iterable[State], *, log: bool = False) -> float:
        """The chance of these states in turn, given the first. Its natural `log` does not round to 0 on a long path."""
        places = np.array([self.index(state) for state in path] if isinstance(path, Iterable) else [], np.intp)
        if not len(places):
            raise BadOption(f"A path is a list of one or more states, not {path!r:.60}.")
        chances = np.asarray(self.sparse[places[:-1], places[1:]]) if len(places) > 1 else np.ones(1)
        with np.errstate(divide="ignore", under="ignore"):
            return float(np.log(chances).sum() if log else chances.prod())

    def simulate(
        self, steps: int, start: Start | None = None, seed: int | None = None, burn_in: int = 0
    ) -> list[State]:
        """A random path of `steps` + 1 states, after `burn_in` steps from the start, or else from the first state."""
        return list(self._named(self.simulate_many(1, steps, start, seed, burn_in)[0]))

    def simulate_many(
        self, paths: int, steps: int, start: Start | None = None, seed: int | None = None, burn_in: int = 0
    ) -> Ints:
        """Independent paths, one to a row of `steps` + 1 places in `states`."""
        paths, steps = whole_number("paths", paths, 1, MAX_CELLS), whole_number("steps", steps, 0, MAX_CELLS)
        burn_in = whole_number("burn_in", burn_in, 0, MAX_CELLS)
        if paths * (burn_in + steps) > MAX_SIMULATED:
            raise BadOption(f"One call simulates at most {MAX_SIMULATED:,} steps in all. Ask for fewer at a time.")
        rng = np.random.default_rng(None if seed is None else whole_number("seed", seed, 0, inf))
        starts = np.zeros(paths, np.int32) if start is None else choose(self._start(start), paths, rng)
        return self._simulator.paths(starts, steps, burn_in, rng)

    @cached_property
    def _numbers(self) -> dict[State, int]:
        return {state: number for number, state in enumerate(self.states)}

    @cached_property
    def _classes(self) -> Classes:
        return Classes(self.sparse)

    @cached_property
    def _shares(self) -> Floats:
        """The stationary distributions of all the closed classes, in one vector."""
        return long_run.shares_of(long_run.visit_rates(self.sparse, self._classes), self._classes)

    @cached_property
    def _simulator(self) -> Simulator:
        return Simulator(self.sparse)

    @property
    def _never_mixes(self) -> bool:
        return len(self._classes.closed) > 1 or self.period > 1

    def _has(self, state: object) -> bool:
        try:
            return state in self._numbers
        except TypeError:  # a list or an array
            return False

    def _is_one_state(self, given: object) -> bool:
        return self._has(given) or isinstance(given, str | bytes) or not isinstance(given, Iterable)

    def _start(self, start: Start) -> Floats:
        given: Any = {self.states[self.index(start)]: 1} if self._is_one_state(start) else start
        given = given.to_dict() if hasattr(given, "to_dict") else given  # a pandas Series may be in any order
        places = [self.index(state) for state in given] if isinstance(given, Mapping) else range(len(self))
        chances = np.zeros(len(self))
        try:
            values = np.array(list(given.values() if isinstance(given, Mapping) else given), np.float64)
            chances[places] = values.reshape(len(places))
        except (TypeError, ValueError):
            raise BadOption(
                f"A start is a state, a dictionary of chances, or a list of {len(self):,} chances, not {start!r:.60}."
            ) from None
        if not (chances.min() >= 0 and abs(chances.sum() - 1) <= TOLERANCE):
            raise BadOption(f"The chances of a start must sum to 1 and none be negative, unlike {start!r:.60}.")
        return chances / float(chances.sum())

    def _targets(self, targets: State | Iterable[State]) -> Bools:
        chosen = np.zeros(len(self), np.bool_)
        chosen[[self.index(state) for state in ([targets] if self._is_one_state(targets) else targets)]] = True
        if not chosen.any():
            raise BadOption("Name at least one target state.")
        return chosen

    def _named(self, places: Ints) -> States:
        return tuple(map(self.states.__getitem__, places.tolist()))

    def _grouped(self, groups: Ints, among: Bools | None = None) -> list[States]:
        places = np.arange(len(self)) if among is None else np.flatnonzero(among)
        members = self._named(places[groups[places].argsort(kind="stable")])
        sizes = np.unique(groups[places], return_counts=True)[1]
        return [members[end - size : end] for end, size in zip(sizes.cumsum().tolist(), sizes.tolist(), strict=True)]

    def _check_dense(self, what: str, size: int | None = None) -> None:
        if (size := len(self) if size is None else size) > MAX_DENSE:
            raise NoAnswer(f"{what} is computed for up to {MAX_DENSE:,} states, and this would take {size:,}.")

    @staticmethod
    def _check_cells(rows: int, columns: int, instead: str) -> None:
        if rows * columns > MAX_CELLS:
            raise NoAnswer(f"A table of {rows:,} by {columns:,} is past the limit of {MAX_CELLS:,} cells. {instead}")


def _listed(states: States) -> str:
    return ", ".join(map(repr, states[:8])) + (f" and {len(states) - 8:,} more" if len(states) > 8 else "")
