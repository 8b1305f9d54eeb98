"""Turn what a user gives into a checked transition matrix: row = from, column = to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, count
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, issparse

from burble.chain.errors import BadChain, row_name
from burble.engine.arrays import Floats, Ints, owners

State: TypeAlias = Any  # anything that can be a key of a dictionary
States: TypeAlias = tuple[State, ...]
Sparse: TypeAlias = csr_array  # sorted, with no repeats and no stored zeros

TOLERANCE = 5e-6  # of a sum that should be 1: six sixths, written to six places, are off by 2e-6
_MAX_ROUNDING = 0.05  # of a row's sum, however many numbers it has


def weights_and_states(given: Any, states: Iterable[State] | None, dead_ends: bool = False) -> tuple[Sparse, States]:
    """A square matrix of its own with no negative or missing entry, and a label for each row.

    With `dead_ends`, a dictionary may lead to states that have no row.
    """
    labels = None if states is None else _labels(states)
    if hasattr(given, "columns") and hasattr(given, "index"):
        given, labels = _of_frame(given, labels)
    if isinstance(given, Mapping) and not issparse(given):
        weights, labels = _of_mapping(given, labels, dead_ends)
    else:
        weights = _of_sparse(given) if issparse(given) else _of_rows(given)
    size = weights.shape[0]
    labels = tuple(range(size)) if labels is None else labels
    if len(labels) != size:
        raise BadChain(f"The matrix has {size:,} rows, but {len(labels):,} states are named. Name one for each row.")
    if weights.nnz and not 0 < weights.data.min() <= weights.data.max() < np.inf:
        place = int(np.argmin((weights.data > 0) & np.isfinite(weights.data)))
        value, column = weights.data[place], labels[weights.indices[place]]
        cause = "NaN (not a number)" if np.isnan(value) else f"{'negative' if value < 0 else 'infinite'} ({value:g})"
        raise BadChain(
            f"{row_name(int(sources(weights)[place]), labels)}: the entry for state {column!r} is {cause}. "
            "A probability is a number from 0 to 1."
        )
    return weights, labels


def stochastic(weights: Sparse, states: States) -> Sparse:
    """The same matrix, if its rows sum to 1. What rounding took from a row is spread over it."""
    sums = weights.sum(axis=1)
    errors = abs(sums - 1)
    if errors.max() <= TOLERANCE:
        return weights if errors.max() < 1e-14 else normalised(weights)
    is_transposed = abs(weights.sum(axis=0) - 1).max() <= TOLERANCE
    off = (
        row
        for row in np.flatnonzero(errors > TOLERANCE).tolist()
        if is_transposed or errors[row] >= _rounding(weights, row)
    )
    if (row := next(off, None)) is None:
        return normalised(weights)
    if is_transposed:
        hint = "The columns do: transpose the matrix, so that each row holds the chances of leaving one state."
    elif sums[row] == 0:
        hint = "A state that is never left needs a 1 in its own column."
    elif abs(sums - 100).max() < 1:
        hint = "If these are percentages, divide them by 100, or write % after each in a file."
    elif _are_whole(weights.data):
        hint = "If these are counts, divide each row by its sum, or use Chain.from_counts."
    elif errors[row] < 0.021:
        hint = "That is more than the rounding of its numbers explains. Look for a mistyped one."
    else:
        hint = "Each row holds the chances of all the steps from one state."
    raise BadChain(f"{row_name(row, states)} sums to {sums[row]:.7g}, not 1. {hint}")


def _rounding(weights: Sparse, row: int) -> float:
    """How far rounding can have moved the row's sum: half of each number's last place, so 0.0015 for 0.333 thrice."""
    entries = weights.data[weights.indptr[row] : weights.indptr[row + 1]].tolist()
    places = [len(np.format_float_positional(entry, 12, trim="-").partition(".")[2]) for entry in entries]
    finest = max(places, default=0)
    if finest < 2:  # tenths that miss 1 are far likelier to be a slip
        return 0
    places = [count if count > 1 else finest for count in places]  # beside 0.125, the number 0.5 stands for 0.500
    # Programs also cut digits off, or round twice. From four places on, it does no harm to allow for that.
    most = sum(10.0**-count * (1 if count >= 4 else 0.5) for count in places)
    return min(most, _MAX_ROUNDING) - 1e-12


def of_counts(counts: Sparse) -> tuple[Sparse, Floats | None]:
    """Each row over its sum; and those sums, if each state is entered exactly as often as it is left."""
    leaving = counts.sum(axis=1)
    # Sums of whole numbers are exact. A balance to within rounding proves nothing in a nearly decomposable chain.
    balances = _are_whole(counts.data) and leaving.max() < 2**53 and np.array_equal(leaving, counts.sum(axis=0))
    dead_ends = np.flatnonzero(leaving == 0)
    counts = counts + of_edges(dead_ends, dead_ends, np.ones(len(dead_ends)), len(leaving))
    return normalised(counts), np.maximum(leaving, 1) if balances else None


def counted_steps(sequences: Iterable[Iterable[State]]) -> tuple[Sparse, States]:
    """How often each state follows each. Numbers are sorted; other states are in order of appearance."""
    numbers: dict[State, int] = defaultdict(count().__next__)
    paths = []
    for number, sequence in enumerate(sequences if isinstance(sequences, Iterable) else [sequences], 1):
        if isinstance(sequence, str | bytes) or not isinstance(sequence, Iterable):
            raise BadChain(
                f"Sequence {number} is {sequence!r:.40}, not a list of states. Give a list of lists, such as "
                "[['sun', 'rain', 'sun']] for one sequence, or [list('HTTH')] for the letters of a string."
            )
        try:
            paths.append(np.fromiter(map(numbers.__getitem__, _plain(sequence)), np.int64))
        except TypeError as error:
            raise BadChain(f"Sequence {number} holds something that cannot be a state ({error}).") from None
    if not numbers:
        raise BadChain("There are no states in the sequences. Give at least one that is not empty.")
    if any(state != state for state in numbers):
        raise BadChain("The sequences hold NaN, which cannot be a state. Cut them in two at each missing value.")
    states = tuple(sorted(numbers) if all(isinstance(state, int | float) for state in numbers) else numbers)
    places = np.argsort([numbers[state] for state in states])
    before, after = (places[np.concatenate([path[part] for path in paths])] for part in (slice(-1), slice(1, None)))
    return of_edges(before, after, np.ones(len(before)), len(states)), states


def of_edges(rows: Ints, columns: Ints, weights: Floats, size: int) -> Sparse:
    """Repeated edges add up, and those of no weight are dropped."""
    matrix: Sparse = csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))), shape=(size, size))
    matrix.eliminate_zeros()
    return matrix


def normalised(weights: Sparse) -> Sparse:
    return with_entries(weights, weights.data / np.repeat(weights.sum(axis=1), np.diff(weights.indptr)))


def with_entries(matrix: Sparse, entries: Floats) -> Sparse:
    return csr_array((entries, matrix.indices, matrix.indptr), shape=matrix.shape)


def sources(matrix: Sparse) -> Ints:
    """The row of each stored entry."""
    return owners(np.diff(matrix.indptr))


def _labels(states: Iterable[State]) -> States:
    if isinstance(states, set | frozenset) or not isinstance(states, Iterable):
        raise BadChain(f"states must be a list of names in the order of the rows, not {states!r:.60}.")
    labels = tuple(_plain(states))
    try:
        repeated = [label for label, times in Counter(labels).items() if times > 1]
    except TypeError as error:
        raise BadChain(f"A state's name must be a string, a number or a tuple ({error}).") from None
    if repeated:
        raise BadChain(f"The state {repeated[0]!r} is named twice. Give each row a name of its own.")
    return labels


def _plain(items: Iterable[State]) -> Iterable[State]:
    """NumPy's scalars would print as np.int64(3)."""
    return items.tolist() if isinstance(items, np.ndarray) else items


def _of_frame(frame: Any, labels: States | None) -> tuple[Any, States | None]:
    """A data frame's columns are matched to its rows by name, unless only one side has names."""
    rows, columns, table = _labels(frame.index), _labels(frame.columns), np.asarray(frame)
    if set(rows).isdisjoint(columns):
        return table, labels or (columns if rows == tuple(range(len(rows))) else rows)
    return {row: dict(zip(columns, entries, strict=True)) for row, entries in zip(rows, table, strict=True)}, labels


def _of_mapping(given: Mapping[State, Any], labels: States | None, dead_ends: bool) -> tuple[Sparse, States]:
    """From {from: {to: chance}} or {(from, to): chance}."""
    rows: dict[State, Mapping[State, Any]] = {}
    pairs: dict[State, dict[State, Any]] = defaultdict(dict)
    for key, value in given.items():
        if isinstance(value, Mapping):
            rows[key] = value
        elif isinstance(key, tuple) and len(key) == 2 and isinstance(value, Hashable):
            pairs[key[0]][key[1]] = value
        else:
            raise BadChain(f"The row of {key!r} must be a dictionary of next states and chances, not {value!r:.40}.")
    rows |= pairs
    if labels is None:
        labels = tuple(dict.fromkeys(chain(rows, *(rows.values() if dead_ends else ()))))
    _check_square(len(labels), len(labels))
    numbers = {label: number for number, label in enumerate(labels)}
    if unlisted := [state for state in rows if state not in numbers]:
        raise BadChain(f"{unlisted[0]!r} has a row, but is not among the states. Add it to them.")
    columns, chances, lengths = [], [], []
    for number, label in enumerate(labels):
        row = rows.get(label, {})
        if unknown := [state for state in row if state not in numbers]:
            raise BadChain(
                f"{row_name(number, labels)} leads to {unknown[0]!r}, which has no row. Check its spelling; "
                "a state that is never left needs a row that leads to itself with chance 1."
            )
        columns += [numbers[state] for state in row]
        chances.append(_numbers(list(row.values()), number, labels))
        lengths.append(len(row))
    return of_edges(owners(np.array(lengths)), np.array(columns), np.concatenate(chances), len(labels)), labels


def _of_sparse(given: Any) -> Sparse:
    if given.ndim != 2 or given.dtype.kind == "c":
        raise BadChain(f"A sparse matrix must have two dimensions and real entries, not {given!r:.80}.")
    _check_square(*given.shape)
    weights: Sparse = csr_array(given, dtype=np.float64, copy=True)
    weights.sum_duplicates()
    weights.eliminate_zeros()
    return weights


def _of_rows(given: Any) -> Sparse:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable) or getattr(given, "ndim", 2) == 0:
        raise BadChain(f"Expected a matrix or a dictionary, not {given!r:.60}. To read a file, use Chain.from_file.")
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.dtype.kind in "biuf":
        table = np.asarray(given, np.float64)
    else:
        rows = [_numbers(row, number) for number, row in enumerate(given)]
        if len({len(row) for row in rows}) > 1:
            odd = next(number for number, row in enumerate(rows) if len(row) != len(rows))
            raise BadChain(
                f"The matrix is not square: {row_name(odd).lower()} has {len(rows[odd]):,} entries, "
                f"and there are {len(rows):,} rows. Each row needs one entry for each state."
            )
        table = np.array(rows, ndmin=2)
    _check_square(*table.shape)
    # Several times as fast as csr_array(table), which would take longer than solving the chain.
    stored = table != 0
    columns = np.broadcast_to(np.arange(len(table), dtype=np.int32), table.shape)[stored]
    first = np.append(0, np.cumsum(np.count_nonzero(stored, axis=1))).astype(np.int32)
    return csr_array((table[stored], columns, first), shape=(len(table), len(table)))


def _numbers(row: Any, number: int, states: States = ()) -> Floats:
    try:
        if (entries := np.asarray(row)).ndim == 1 and entries.dtype.kind != "c":
            return entries.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadChain(f"{row_name(number, states)} must be a list of numbers, not {row!r:.60}.")


def _check_square(rows: int, columns: int) -> None:
    if not rows or not columns:
        raise BadChain("The matrix is empty. A chain needs at least one state.")
    if rows != columns:
        raise BadChain(
            f"The matrix is not square: row 1 has {columns:,} entries, "
            f"and there {'is 1 row' if rows == 1 else f'are {rows:,} rows'}. "
            "It needs one row and one column for each state."
        )


def _are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())
