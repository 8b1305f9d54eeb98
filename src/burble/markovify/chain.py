"""markovify's Chain.

It works from arrays until a program asks for `model`. From then on that dictionary is the chain, since the
program may edit it. Both make the same use of the same random numbers, so asking changes no output.
"""

import json
import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

from burble.importing.parsing import BEGIN, END, State, Table, in_bulk, is_compiled, table_of
from burble.markovify.counts import Counts
from burble.markovify.hooks import hooked, is_default
from burble.markovify.runs import Runs

__all__ = ["BEGIN", "END", "Chain", "compile_next"]


@hooked
class Chain:
    _is_lent = True  # whether the program has the dictionary, so that nothing about it can be remembered
    _last_opening: tuple[State, list[State]] | None = None

    def __init__(self, corpus: Iterable[list[Any]] | Runs | None, state_size: int, model: Table | None = None) -> None:
        self.state_size = state_size
        self.compiled = False
        if model or not is_default(self, "build"):
            self.model = model or self.build(corpus, state_size)  # type: ignore[arg-type]
            self.compiled = isinstance(self.model[self._beginning], list)
            if not self.compiled:
                self.precompute_begin_state()
        else:
            self._keep(_counted(corpus if isinstance(corpus, Runs) else Runs.of_lists(corpus), state_size))  # type: ignore[arg-type]
            if not self._source:
                raise KeyError(self._beginning)

    @property
    def model(self) -> Table:
        """From each state to its followers' counts; or, compiled, to its followers and their running totals."""
        if not self._is_lent:
            self.model = self._table()
            if not self.compiled:
                self.precompute_begin_state()
        assert isinstance(self._source, dict)
        return self._source

    @model.setter
    def model(self, model: Table) -> None:
        self._keep(model)
        self._is_lent = True

    @property
    def begin_choices(self) -> Any:
        return self._begin_row[0]

    @begin_choices.setter
    def begin_choices(self, choices: Any) -> None:
        _ = self.model  # walks on the arrays would not see the change
        self._begin_row = [choices, self._begin_row[1]]

    @property
    def begin_cumdist(self) -> Any:
        return self._begin_row[1]

    @begin_cumdist.setter
    def begin_cumdist(self, totals: Any) -> None:
        _ = self.model
        self._begin_row = [self._begin_row[0], totals]

    @cached_property
    def _begin_row(self) -> Any:
        return _compiled(self._source[self._beginning])

    def precompute_begin_state(self) -> None:
        """Make edits to the state that runs begin in count."""
        self._begin_row = _compiled(self._source[self._beginning])

    def __setstate__(self, state: dict[str, Any]) -> None:
        """What markovify pickled has `model` and the like as plain attributes, and here they are properties."""
        properties = ("model", "begin_choices", "begin_cumdist")
        vars(self).update({"compiled": False} | {name: state[name] for name in state if name not in properties})
        if "model" in state:
            self.model = state["model"]
        if "begin_choices" in state and "begin_cumdist" in state:
            self._begin_row = [state["begin_choices"], state["begin_cumdist"]]

    def build(self, corpus: Iterable[list[Any]], state_size: int) -> Table:
        source = _counted(Runs.of_lists(corpus), state_size)
        return source.table() if isinstance(source, Counts) else source

    def compile(self, inplace: bool = False) -> Self:
        chain = self if inplace else copy(self)
        was_compiled, chain.compiled = self.compiled, True
        if self._is_lent and not (inplace and was_compiled):
            chain._keep(chain._table())
        return chain

    def move(self, state: State) -> Any:
        """One follower of the state, in proportion to its count. It may be END."""
        if not self._is_lent:
            row = self._rows.get(state) or self._rows.setdefault(state, _compiled(self._source[state]))
        elif self.compiled:
            row = self._source[state]
        elif state == self._beginning:
            row = self._begin_row
        else:
            row = _compiled(self._source[state])
        followers, totals = row
        return followers[bisect_right(totals, random.random() * totals[-1])]

    def gen(self, init_state: State | None = None) -> Iterator[Any]:
        """The items that follow the state, up to the end of a run."""
        if isinstance(self._source, Counts) and is_default(self, "move"):
            try:
                return self._source.walk(init_state)
            except KeyError:
                pass  # the first move raises what it should, and when
        return self._moves(init_state or self._beginning)

    def walk(self, init_state: State | None = None) -> list[Any]:
        return list(self.gen(init_state))

    @in_bulk()
    def to_json(self) -> str:
        return json.dumps(list(self._table(to_lend=False).items()))

    @classmethod
    @in_bulk()
    def from_json(cls, json_thing: Any) -> Self:
        """From the JSON of a chain, the list that it parses to, or a model dictionary."""
        if isinstance(json_thing, Counts):
            chain = cls(json_thing.runs, json_thing.order)
            chain._keep(json_thing)
            return chain
        table = json_thing if isinstance(json_thing, dict) and _has_states(json_thing) else table_of(json_thing)
        chain = cls(None, len(next(iter(table))), table)
        chain._is_lent = not isinstance(json_thing, str)
        return chain

    def _states_opening(self, words: State) -> list[State]:
        """The states that begin with these words, once any BEGINs are left out."""
        if (last := self._last_opening) is None or last[0] != words:
            if isinstance(self._source, Counts):
                found = self._source.states_opening(words)
            else:
                found = [s for s in self._source if words[0] in s and s[s.count(BEGIN) :][: len(words)] == words]
            last = self._last_opening = words, found
        return last[1]

    @property
    def _beginning(self) -> State:
        return (BEGIN,) * self.state_size

    def _keep(self, source: Counts | Table) -> None:
        self._source, self._is_lent, self._last_opening = source, False, None
        self._rows: dict[State, Any] = {}  # compiled, as walks come to them

    @in_bulk()
    def _table(self, to_lend: bool = True) -> Table:
        """The dictionary that `model` would be. A copy of this chain may share the source, so one to lend is new."""
        table = self._source.table() if isinstance(self._source, Counts) else self._source
        if self.compiled and (to_lend or not is_compiled(table)):
            return {state: list(map(list, _compiled(row))) for state, row in table.items()}
        return {state: dict(row) for state, row in table.items()} if to_lend and table is self._source else table

    def _moves(self, state: State) -> Iterator[Any]:
        move = self.move
        while (item := move(state)) != END:
            yield item
            state = (*state[1:], item)


def as_own(chain: Any) -> Any:
    """A chain of markovify's own class, as from a pickle, as one of these that shares its dictionary."""
    if isinstance(chain, Chain) or not isinstance(getattr(chain, "model", None), dict):
        return chain
    return Chain(None, chain.state_size, chain.model)


def _counted(runs: Runs, state_size: int) -> Counts | Table:
    if Counts.can_hold(runs, state_size):
        return Counts(runs, state_size)
    table: Table = {}
    for run in runs.lists():
        state = (BEGIN,) * state_size
        for item in (*run, END):
            followers = table.setdefault(state, {})
            followers[item] = followers.get(item, 0) + 1
            state = (*state, item)[1:]
    return table


def _has_states(table: Table) -> bool:
    return isinstance(next(iter(table), None), tuple)


def compile_next(next_dict: dict[Any, Any]) -> list[list[Any]]:
    """A state's followers, and their running totals."""
    return [list(next_dict), list(accumulate(next_dict.values()))]


def _compiled(row: Any) -> Any:
    return compile_next(row) if isinstance(row, dict) else row
