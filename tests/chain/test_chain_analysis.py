"""Small chains, against exact arithmetic and the definitions."""

import doctest
import pickle
from fractions import Fraction
from functools import reduce
from math import gcd, inf, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import burble.chain.chain
from burble import BadOption, Chain
from burble.chain import BadChain, NoAnswer

MOOD = Chain([[0.75, 0.25], [0.1, 0.9]], ["cheerful", "grumpy"])
FLIP = Chain([[0, 1], [1, 0]])
RUIN = Chain([[1, 0, 0], [0.25, 0, 0.75], [0, 0, 1]], ["broke", "playing", "rich"])


@st.composite
def exact_matrices(draw):
    """With many zeros, for classes and periods, and with weights that are 15 orders of magnitude apart."""
    size = draw(st.integers(1, 6))
    row = st.lists(st.sampled_from([0, 0, 0, 0, 1, 3, 10**15]), min_size=size, max_size=size).filter(any)
    rows = draw(st.lists(row, min_size=size, max_size=size))
    return np.array([[Fraction(weight, sum(row)) for weight in row] for row in rows])


def solved(matrix, inside, wanted):
    """(I - Q) x = wanted over the states inside, in fractions."""
    rows = [[(i == j) - matrix[i, j] for j in inside] + [wanted[i]] for i in inside]
    for place in range(len(rows)):
        pivot = [entry / rows[place][place] for entry in rows[place]]
        rows = [[entry - row[place] * own for entry, own in zip(row, pivot, strict=True)] for row in rows]
        rows[place] = pivot
    return dict(zip(inside, (row[-1] for row in rows), strict=True))


def reach_of(matrix):
    return np.linalg.matrix_power((matrix > 0) + np.eye(len(matrix)), len(matrix)) > 0


@given(exact_matrices())
def test_classes_and_periods_follow_their_definitions(matrix):
    reach, states = reach_of(matrix), range(len(matrix))
    returns = [np.linalg.matrix_power(1.0 * (matrix > 0), steps).diagonal() > 0 for steps in range(40)]
    expected = [
        (
            members,
            reach[members[0]].sum() == len(members),
            reduce(gcd, (steps for steps in range(40) if returns[steps][members[0]])) or None,
        )
        for members in sorted({tuple(j for j in states if reach[i, j] and reach[j, i]) for i in states})
    ]
    assert Chain(matrix).classes == expected


@given(exact_matrices())
def test_arrivals_keep_their_digits(matrix):
    chain, others = Chain(matrix), range(1, len(matrix))
    chances = {0: 1} | solved(matrix, [i for i in others if reach_of(matrix)[i, 0]], matrix[:, 0])
    times = {0: 0} | solved(matrix, [i for i in others if chances.get(i) == 1], [1] * len(matrix))
    np.testing.assert_allclose(chain.hitting_probabilities(0), [float(chances.get(i, 0)) for i in chain.states], 1e-13)
    np.testing.assert_allclose(chain.hitting_times(0), [float(times.get(i, inf)) for i in chain.states], 1e-13)


@given(exact_matrices())
def test_stationary_distributions_keep_their_digits(matrix):
    chain = Chain(matrix)
    for (hub, *others), found in zip(chain.recurrent_classes, chain.stationary_distributions(), strict=True):
        visits = {hub: 1} | solved(matrix.T, others, matrix[hub])
        np.testing.assert_allclose(found, [float(visits.get(i, 0) / sum(visits.values())) for i in chain.states], 1e-13)


@given(exact_matrices(), st.integers(0, 150))
def test_a_distribution_is_a_row_of_a_power(matrix, steps):
    expected = np.linalg.matrix_power(matrix.astype(float), steps)[0]
    np.testing.assert_allclose(Chain(matrix).distribution(0, steps), expected, 1e-11, 1e-280)


def test_the_mood_chain():
    assert doctest.testmod(burble.chain.chain) == (0, 2)
    assert MOOD.distribution("cheerful", 2) == pytest.approx([0.5875, 0.4125])
    for long_run in (MOOD.stationary(), MOOD.limiting_distribution(), MOOD.distribution("grumpy", 10**30)):
        assert long_run == pytest.approx([2 / 7, 5 / 7], rel=1e-14)
    assert MOOD.spectral_gap() == pytest.approx(0.25 + 0.1)
    assert MOOD.path_probability(["cheerful", "grumpy", "grumpy"]) == pytest.approx(0.25 * 0.9)
    assert MOOD.path_probability(["grumpy"]) == 1
    assert MOOD.path_probability(["cheerful"] * 10_001, log=True) == pytest.approx(10_000 * log(0.75))
    assert (FLIP.path_probability([0, 0]), FLIP.path_probability([0, 0], log=True)) == (0, -inf)


@pytest.mark.parametrize("distance", [0.4, 0.25, 0.01, 1e-9])
def test_the_mixing_time_is_the_first_step_within_the_distance(distance):
    # From "cheerful", the distance after n steps is 5/7 * 0.65^n.
    assert MOOD.mixing_time(distance) == next(steps for steps in range(99) if 5 / 7 * 0.65**steps <= distance)


def test_mixing_at_the_extremes():
    assert (Chain([[1]]).mixing_time(), Chain([[1]]).spectral_gap()) == (0, 1)
    assert Chain([[0.75, 0.25], [0.25, 0.75]]).mixing_time() == 1  # exactly 1/4 away
    assert [(chain.mixing_time(), chain.spectral_gap()) for chain in (FLIP, RUIN)] == [(inf, 0), (inf, 0)]
    sticky = Chain([[1 - 1e-14, 1e-14], [3e-14, 1 - 3e-14]])
    assert sticky.spectral_gap() == pytest.approx(4e-14, rel=1e-12, abs=0)
    assert sticky.mixing_time() == pytest.approx(log(3) / 4e-14, rel=1e-9)  # 3/4 exp(-4e-14 n) = 1/4


def test_no_limit_comes_with_its_reason():
    with pytest.raises(NoAnswer, match="period 2"):
        FLIP.limiting_distribution()
    with pytest.raises(NoAnswer, match="depends on where"):
        RUIN.limiting_distribution()
    assert RUIN.limiting_distribution("playing") == pytest.approx([0.25, 0, 0.75])


def test_a_periodic_chain_has_a_limit_from_a_start_that_avoids_or_fills_its_cycle():
    steps = {"fair": {"a": 0.5, "b": 0.5}, "unfair": {"a": 0.6, "b": 0.4}, "a": {"b": 1}, "b": {"a": 1}, "z": {"z": 1}}
    chain = Chain(steps)
    assert chain.limiting_distribution("z") == pytest.approx([0, 0, 0, 0, 1])
    assert chain.limiting_distribution("fair") == pytest.approx([0, 0, 0.5, 0.5, 0])
    with pytest.raises(NoAnswer, match="class of 'a' has period 2"):
        chain.limiting_distribution("unfair")


def test_several_recurrent_classes():
    chain = Chain(sparse.block_diag([np.full((2, 2), 0.5), FLIP.sparse, np.roll(np.eye(3), 1, axis=1)]))
    assert (chain.period, chain.is_reversible) == (6, False)
    assert chain.entropy_rate({0: 0.25, 2: 0.75}) == pytest.approx(0.25)
    assert list(RUIN.return_times()) == [1, inf, 1]
    for question in (chain.entropy_rate, chain.kemeny_constant, lambda: chain.cyclic_classes):
        with pytest.raises(NoAnswer):
            question()


@pytest.mark.parametrize(
    "given",
    [
        np.array([[0.75, 0.25], [0.1, 0.9]], np.float32),
        [[Fraction(3, 4), Fraction(1, 4)], (Fraction(1, 10), Fraction(9, 10))],
        sparse.coo_array(([0.5, 0.25, 0.25, 0.1, 0.9], ([0, 0, 0, 1, 1], [0, 0, 1, 0, 1]))),
        sparse.csc_matrix(MOOD.matrix),
        sparse.dok_array(MOOD.matrix),
        {"a": {"b": 0.25, "a": 0.75}, "b": {"a": 0.1, "b": 0.9}},
        {("a", "a"): 0.75, ("a", "b"): 0.25, ("b", "b"): 0.9, ("b", "a"): 0.1},
    ],
)
def test_every_form_gives_the_same_chain(given):
    chain = Chain(given)
    assert isinstance(chain.sparse, sparse.csr_array)
    np.testing.assert_allclose(chain.matrix, MOOD.matrix, 1e-7)
    np.testing.assert_allclose(chain.matrix.sum(axis=1), 1, 1e-15)


class Frame:
    """What burble uses of a data frame."""

    def __init__(self, index, columns):
        self.index, self.columns = index, columns

    def __array__(self, dtype=None, copy=None):
        return np.array([[0.25, 0.75], [0.9, 0.1]])


def test_a_data_frame_is_read_by_its_labels():
    assert Chain(Frame("ab", "ba")).matrix.tolist() == MOOD.matrix.tolist()
    assert Chain(Frame(range(2), "ab")).states == Chain(Frame("ab", range(2))).states == ("a", "b")
    with pytest.raises(BadChain, match="named twice"):
        Chain(Frame("aa", "ab"))


def test_counts_may_lead_to_a_state_that_is_never_left():
    assert Chain.from_counts({"well": {"well": 3, "gone": 1}}).matrix.tolist() == [[0.75, 0.25], [0, 1]]


def test_a_chain_shares_nothing_with_its_caller():
    given = sparse.csr_array(MOOD.matrix)
    chain = Chain(given)
    given.data[:] = chain.stationary()[:] = 0
    assert pickle.loads(pickle.dumps(chain)).stationary() == pytest.approx([2 / 7, 5 / 7])
    assert not chain.matrix.flags.writeable


def test_a_stored_zero_is_no_step():
    assert not Chain(sparse.csr_array(([1.0, 0, 0, 1], [0, 1, 0, 1], [0, 2, 4]))).is_irreducible
    assert not Chain({"a": {"a": 1, "b": 0}, "b": {"a": 0, "b": 1}}).is_irreducible


def test_states_may_be_tuples():
    chain = Chain(FLIP.matrix, [(0, 1), (1, 0)])
    assert list(chain.distribution((0, 1), 0)) == list(chain.distribution([1, 0], 0)) == [1, 0]
    assert list(chain.hitting_times((1, 0))) == list(chain.hitting_times([(1, 0)])) == [1, 0]


def test_fitting_counts_steps_within_each_sequence():
    chain = Chain.fit([["sun", "sun", "rain"], [], iter(["rain", "sun", "snow"])])
    assert chain.states == ("sun", "rain", "snow")
    np.testing.assert_allclose(chain.matrix, [[1 / 3, 1 / 3, 1 / 3], [1, 0, 0], [0, 0, 1]])
    numbered = Chain.fit(np.array([[2, 0, 1, 2, 2]]))
    assert repr(numbered.states) == "(0, 1, 2)"
    assert numbered.matrix.tolist() == [[0, 1, 0], [0, 0, 1], [0.5, 0, 0.5]]


@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=1), min_size=1, max_size=3), st.booleans())
def test_counts_give_the_same_long_run_whether_or_not_they_balance(sequences, closed):
    fitted = Chain.fit([sequence + sequence[:closed] for sequence in sequences])
    np.testing.assert_allclose(fitted.stationary_distributions(), Chain(fitted.matrix).stationary_distributions())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0.5, 0.5]],), "not square: row 1 has 2 entries, and there is 1 row"),
        (([[0.5, 0.5], [1]],), "not square: row 2 has 1 entries"),
        ((sparse.eye_array(2, 3),), "not square"),
        (([[1, 0], [1.5, -0.5]], "ab"), r"Row 2 \(state 'b'\): the entry for state 'b' is negative \(-0.5\)"),
        (([[1, 0], [np.nan, 1]],), "Row 2 .* NaN"),
        (([[1, 0], [None, 1]],), "Row 2 .* NaN"),
        (([[inf, 0], [0, 1]],), "Row 1 .* infinite"),
        (([[1, 0], [0.5, 0.4]],), "Row 2 .* sums to 0.9, not 1. Each row"),
        (([[0.75, 0.1], [0.25, 0.9]],), "Row 1 .* sums to 0.85, not 1. The columns do: transpose"),
        (([[75, 25], [10, 90]],), "percentages"),
        (([[3, 1], [1, 9]],), "Chain.from_counts"),
        (([[0.33, 0.33, 0.32]] * 3,), "more than the rounding"),
        (([[0.5, 0.5], [0, 0]],), "never left"),
        (([[1, 0], ["x", 1]],), "Row 2 must be a list of numbers"),
        ((np.eye(2) * 1j,), "Row 1 must be a list of numbers"),
        (([0.5, 0.5],), "Row 1 must be a list"),
        (([],), "empty"),
        (({},), "empty"),
        (("mood.csv",), "Chain.from_file"),
        ((None,), "Expected a matrix"),
        ((np.eye(2), ["a"]), "2 rows, but 1 states"),
        ((np.eye(2), ["a", "a"]), "'a' is named twice"),
        ((np.eye(2), {"a", "b"}), "in the order of the rows"),
        ((np.eye(2), [[0], [1]]), "name must be"),
        (({"a": {"b": 1}},), r"Row 1 \(state 'a'\) leads to 'b', which has no row"),
        (({"a": [1]},), "must be a dictionary"),
        (({"a": {"a": 1}, "b": {"a": 1}}, ["a"]), "'b' has a row"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_row_and_cause(arguments, message):
    with pytest.raises(BadChain, match=message):
        Chain(*arguments)


@pytest.mark.parametrize("sequences", [["sun", "rain"], "HTTH", [1, 2], 3, [], [[]], [[[1], [2]]], [[1.0, np.nan]]])
def test_bad_sequences_are_refused(sequences):
    with pytest.raises(BadChain, match="equence"):
        Chain.fit(sequences)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: MOOD.distribution("cheerfull", 1), "Did you mean 'cheerful'"),
        (lambda: MOOD.distribution(0, 1), "The states are 'cheerful', 'grumpy'"),
        (lambda: MOOD.distribution([1], 1), "a list of 2 chances"),
        (lambda: MOOD.distribution([0.5, 0.6], 1), "sum to 1"),
        (lambda: MOOD.distribution({"grumpy": np.nan}, 1), "sum to 1"),
        (lambda: MOOD.distribution("grumpy", -1), "steps must be"),
        (lambda: MOOD.hitting_times([]), "at least one"),
        (lambda: MOOD.path_probability([]), "one or more"),
        (lambda: MOOD.mixing_time(0), "distance"),
        (lambda: MOOD.simulate(10**12), "steps must be"),
        (lambda: MOOD.simulate_many(10**6, 10**6), "at most"),
        (lambda: MOOD.simulate(1, seed=-1), "seed must be"),
    ],
)
def test_a_bad_question_is_refused(ask, message):
    with pytest.raises(BadOption, match=message):
        ask()
