from itertools import product

import numpy as np
import pytest

from burble import Chain

WEATHER = Chain([[0.5, 0.3, 0.2], [0.001, 0, 0.999], [1 / 3, 1 / 3, 1 / 3]], ["sun", "fog", "rain"])
RING = Chain(np.roll(np.eye(7), 1, axis=1))


def assert_follows(chain, paths):
    """Each step's count is within five standard deviations, and so an impossible step is never taken."""
    counts = np.zeros(chain.matrix.shape)
    np.add.at(counts, (paths[:, :-1], paths[:, 1:]), 1)
    expected = counts.sum(axis=1, keepdims=True) * chain.matrix
    assert (abs(counts - expected) <= 5 * np.sqrt(expected)).all()


@pytest.mark.parametrize(("paths", "steps"), [(1, 200_000), (3, 30_000), (1_001, 500)])
def test_paths_follow_the_matrix(paths, steps):
    assert_follows(WEATHER, WEATHER.simulate_many(paths, steps, seed=1))


@pytest.mark.parametrize("size", [3, 20, 40])
def test_a_table_too_coarse_for_the_steps_is_still_exact(size):
    # So short a run gets a table of a few cells for each state, nearly all of which two steps share.
    chain = Chain.from_counts(np.random.default_rng(0).integers(1, 4, (size, size)))
    assert_follows(chain, np.vstack([chain.simulate_many(100, 8, seed=seed) for seed in range(300)]))


@pytest.mark.parametrize("paths", [1, 50])
@pytest.mark.parametrize("size", [7, 1_100])
def test_a_path_begins_after_the_burn_in(paths, size):
    ring = Chain(np.roll(np.eye(size), 1, axis=1))
    for burn_in, steps in product([0, 1, 15, 16, 17, 40], repeat=2):
        expected = [(2 + burn_in + step) % size for step in range(steps + 1)]
        assert ring.simulate_many(paths, steps, start=2, burn_in=burn_in).tolist() == [expected] * paths


def test_a_long_path_has_no_seams():
    assert RING.simulate(140_000, burn_in=70_001) == [step % 7 for step in range(70_001, 210_002)]


def test_a_seed_repeats_a_path_of_labels():
    path = WEATHER.simulate(50, "fog", 7)
    assert (path[0], len(path)) == ("fog", 51)
    assert path == WEATHER.simulate(50, "fog", 7) != WEATHER.simulate(50, "fog", 8)


def test_the_start_may_be_a_distribution():
    starts = WEATHER.simulate_many(20_000, 0, {"fog": 0.25, "rain": 0.75}, seed=1)
    assert np.bincount(starts.ravel()) / 20_000 == pytest.approx([0, 0.25, 0.75], abs=0.01)
