"""Each way of solving a large chain, against answers known in closed form."""

from math import cos, pi, sqrt

import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from burble import Chain
from burble.chain import NoAnswer, NotConverged, elimination, iteration, long_run, report


def tangle(size, degree=5, seed=0):
    """Weights that balance, since each permutation enters and leaves every state once."""
    rng = np.random.default_rng(seed)
    cycles = [rng.permutation(size)[: size // share] for share in range(1, degree + 1) for _ in range(2)]
    weights = np.concatenate([np.full(len(cycle), rng.random() + 0.1) for cycle in cycles])
    ends = np.concatenate(cycles), np.concatenate([np.roll(cycle, 1) for cycle in cycles])
    return sparse.csr_array((weights, ends), shape=(size, size))


def barely_joined(blocks, size, degree=5):
    """A ring of tangles, each more heavily weighted than the last, with 1e-13 flowing round it."""
    weights = sparse.block_diag([tangle(size, degree, seed) * (seed + 1) for seed in range(blocks)], format="lil")
    for block in range(blocks):
        weights[block * size, (block + 1) % blocks * size] = 1e-13
    return weights.tocsr()


def grid(*sides):
    weights = sparse.eye_array(sides[0], k=1)
    for side in sides[1:]:
        weights = sparse.kronsum(weights, sparse.eye_array(side, k=1))
    weights = sparse.csr_array(weights)
    weights.eliminate_zeros()
    weights.data = 10 ** np.random.default_rng(0).uniform(-1, 0, weights.nnz)
    return weights + weights.T


def dense(size, coupling=1.0):
    weights = np.random.default_rng(0).random((size, size))
    weights[: size // 3, size // 3 :] *= coupling
    weights[size // 3 :, : size // 3] *= coupling
    return sparse.csr_array(weights + weights.T)


def chain_of(weights):
    return Chain(sparse.diags_array(1 / weights.sum(axis=1)) @ weights)


def check(weights, digits):
    chain, expected = chain_of(weights), weights.sum(axis=1) / weights.sum()
    np.testing.assert_allclose(chain.stationary(), expected, 10.0**-digits)
    # Kac: a step, and then the time back, is 1 / stationary.
    assert 1 + (chain.sparse @ chain.hitting_times(0))[0] == pytest.approx(1 / expected[0], rel=1e-9)


@pytest.mark.parametrize(
    ("make", "digits"),
    [
        pytest.param(lambda: dense(300), 13, id="dense"),
        pytest.param(lambda: dense(300, 1e-20), 13, id="dense, nearly decomposable"),
        pytest.param(lambda: tangle(10_000), 14, id="tangle"),
        pytest.param(lambda: tangle(30_000, 1), 12, id="thin tangle"),
        pytest.param(lambda: barely_joined(3, 300), 13, id="small, nearly decomposable"),
        pytest.param(lambda: barely_joined(4, 2_500), 10, id="large, nearly decomposable"),
        pytest.param(lambda: grid(50_000), 12, id="path"),
        pytest.param(lambda: grid(20, 20, 20), 9, id="cube"),
    ],
)
def test_balanced_weights_give_their_shares(make, digits):
    check(make(), digits)


def test_elimination_takes_over_where_iteration_fails(monkeypatch):
    monkeypatch.setattr(iteration, "_RESTARTS", 1)
    check(grid(110, 110), 13)


def test_a_solver_that_has_not_converged_raises(monkeypatch):
    monkeypatch.setattr(iteration, "_RESTARTS", 1)
    monkeypatch.setattr(elimination, "_MAX_TABLE", 0)
    monkeypatch.setattr(elimination, "_MAX_ENTRIES", 100_000)
    chain = chain_of(grid(25, 25, 25))
    for question in (chain.stationary, lambda: chain.hitting_times(0)):
        with pytest.raises(NotConverged, match="did not converge"):
            question()


def test_a_small_residual_does_not_pass_for_an_answer():
    moves = chain_of(barely_joined(2, 500)).sparse
    solver = iteration.Iteration(moves[1:, 1:], moves[1:, :1].toarray().ravel())
    with pytest.raises(NotConverged):
        solver.left(moves[:1, 1:].toarray().ravel())


def queue(size, up):
    steps = sparse.diags_array([np.full(size - 1, up), np.full(size - 1, 1 - up)], offsets=[1, -1], format="lil")
    steps[0, 0], steps[-1, -1] = 1 - up, up
    return Chain(steps)


@pytest.mark.parametrize("size", [1_000, 20_000])
def test_probabilities_may_span_more_than_floats_do(size):
    expected = 8 / 9 * 9.0 ** -np.arange(300)
    np.testing.assert_allclose(queue(size, 0.1).stationary()[:300], expected, 1e-12)
    np.testing.assert_allclose(queue(size, 0.9).stationary()[::-1][:300], expected, 1e-12)
    assert queue(size, 0.9).is_reversible


@pytest.mark.parametrize(("size", "up"), [(50, 0.1), (200, 0.3), (350, 0.1)])
def test_the_spectral_gap_of_a_drifting_queue(size, up):
    assert queue(size, up).spectral_gap() == pytest.approx(1 - 2 * sqrt(up * (1 - up)) * cos(pi / size), rel=1e-9)


def test_the_spectral_gap_of_a_drift_through_transient_states():
    steps = {state: {state - 1: 0.9, state + 1 if state < 150 else 0: 0.1} for state in range(1, 151)}
    assert Chain({0: {0: 1}, **steps}).spectral_gap() == pytest.approx(1 - 0.6 * cos(pi / 151), rel=1e-9)


def test_the_spectral_gap_of_a_drift_that_is_not_reversible():
    steps = {n: {max(n - 1, 0): 7, min(n + 1, 300): 1, **({n + 2: 1} if n < 298 else {})} for n in range(301)}
    # As the queue grows, the second eigenvalue rises to the least mean of x to the power of a step.
    x = np.linspace(1, 2, 10_000)
    assert Chain.from_counts(steps).spectral_gap() == pytest.approx(1 - (7 / x + x + x**2).min() / 9, rel=2e-3)


def test_a_chain_that_forgets_all_after_some_steps_has_a_gap_of_1():
    run_of_heads = Chain({run: {0: 0.5, min(run + 1, 50): 0.5} for run in range(51)})
    last_tosses = Chain({bits: {2 * bits % 64: 0.3, (2 * bits + 1) % 64: 0.7} for bits in range(64)})
    assert run_of_heads.spectral_gap() == last_tosses.spectral_gap() == 1


def test_a_spectral_gap_that_is_lost_in_rounding_is_not_guessed():
    run_of_heads = Chain({run: {0: 0.5, min(run + 1, 50): 0.5} for run in range(51)})
    lazy = Chain((run_of_heads.matrix + np.eye(51)) / 2)  # its eigenvalue 1/2, 50 times over, has one eigenvector
    with pytest.raises(NotConverged, match="lost in rounding"):
        lazy.spectral_gap()
    assert "Spectral gap:  lost in rounding" in report.lines(report.facts(lazy, None, []))


def test_a_few_transient_states_do_not_call_for_the_solver(monkeypatch):
    monkeypatch.delattr(long_run, "Escape")
    weights = dense(300).toarray()
    weights[:, :3] = 0
    expected = np.r_[0, 0, 0, weights[3:].sum(axis=1)] / weights[3:].sum()
    np.testing.assert_allclose(Chain.from_counts(weights).time_shares(0), expected, 1e-13)


def test_iteration_takes_one_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    during, solve = set(), iteration.gcrotmk
    monkeypatch.setattr(iteration, "gcrotmk", lambda *given, **how: during.update(threads()) or solve(*given, **how))
    with threadpool_limits(2, "blas"):
        before = threads()
        chain_of(tangle(10_000)).hitting_times(0)
        assert (during, threads()) == ({1}, before)


def test_a_time_too_long_for_a_float_is_not_called_never():
    with pytest.raises(NotConverged, match="range"):
        queue(1_000, 0.1).hitting_times(999)


def test_a_long_fair_game():
    size = 100_000
    steps = sparse.diags_array([np.r_[0, np.full(size - 1, 0.5)], np.r_[np.full(size - 1, 0.5), 0]], offsets=[1, -1])
    chain, stake = Chain.from_counts(steps), np.arange(size + 1.0)
    assert chain.absorbing_states == (0, size)
    np.testing.assert_allclose(chain.absorption_times(), stake * (size - stake), 1e-12)
    np.testing.assert_allclose(chain.absorption_probabilities()[:, 1], stake / size, 1e-12)
    assert chain.time_shares(1)[-1] == pytest.approx(1 / size, rel=1e-12)


def test_iteration_agrees_with_a_dense_solve_on_a_leaking_tangle():
    size = 2_400
    weights = sparse.block_diag([tangle(size), sparse.eye_array(2)], format="lil")
    weights[5, size], weights[9, size + 1] = 1, 1e-30
    chain = chain_of(weights.tocsr())
    expected = np.linalg.solve(np.eye(size) - chain.matrix[:size, :size], chain.matrix[:size, size:])
    np.testing.assert_allclose(chain.absorption_probabilities()[:size], expected, 1e-9)
    np.testing.assert_allclose(chain.time_shares(0)[size:], expected[0], 1e-9)


def test_what_is_past_a_stated_size_is_refused():
    chain = chain_of(tangle(20_000))
    dense_jobs = chain.spectral_gap, chain.mixing_time, chain.kemeny_constant, lambda: chain.matrix
    for question in (*dense_jobs, lambda: chain.distribution(0, 10**9)):
        with pytest.raises(NoAnswer, match=r"\d,000|at most"):
            question()
    with pytest.raises(NoAnswer, match="time_shares"):
        Chain(sparse.eye_array(20_000)).stationary_distributions()
