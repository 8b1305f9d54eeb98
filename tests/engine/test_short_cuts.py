"""The paths that large texts and lone callers take give what the plain ones do."""

import random
import subprocess
import sys
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import longest_copied_run, random_passages

from burble import OutOfTime, time_limit
from burble.engine import cores, index, index_chain, sorting
from burble.engine.index import Index
from burble.engine.index_chain import RowChain
from burble.engine.scalar_walk import Searcher
from burble.engine.transitions import Transitions
from burble.engine.walk import advance

sequences = st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=40), min_size=1, max_size=12)


def tokens_of(passages):
    return np.array([token for passage in passages for token in (0, *passage)], np.int32)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("alphabet", [[1], [1, 1, 1, 1, 2], [1, 2, 3, 2**20], list(range(1, 60))])
def test_blocks_on_any_number_of_cores_sort_as_a_plain_sort_does(monkeypatch, workers, alphabet):
    monkeypatch.setattr(cores, "WORKERS", workers)
    monkeypatch.setattr(sorting, "BLOCK", 16)
    monkeypatch.setattr(index, "BLOCK", 16)
    passages = random_passages(random.Random(0), 20, alphabet, 70) * 2
    contexts = [(*passage[:end][::-1], 0) for passage in passages for end in range(len(passage) + 1)]
    places = sorted(range(len(contexts)), key=contexts.__getitem__)
    shared = [0] + [
        max(size for size in range(13) if contexts[above][:size] == contexts[place][:size])
        for above, place in zip(places, places[1:], strict=False)  # noqa: RUF007
    ]
    built = Index.build(tokens_of(passages))
    assert (built.places.tolist(), built.shared.tolist()) == (places, shared)
    assert built.places[built.next_rows].tolist() == [(place + 1) % len(places) for place in places]


@given(sequences, st.integers(1, 12))
def test_walking_the_rows_writes_what_walking_the_transitions_does(passages, order):
    built = Index.build(tokens_of(passages))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(index_chain, "_BLOCK", 32)
        chains = Transitions.of_order(built, order), RowChain(built, order)
    walks = [chain.tokens(advance(chain, np.zeros(20, int), 30, np.random.default_rng(0))) for chain in chains]
    assert walks[0].tolist() == walks[1].tolist()


@given(sequences, st.lists(st.integers(0, 3), min_size=1, max_size=25), st.integers(1, 9))
def test_the_lone_copy_check_agrees_with_brute_force(passages, output, window):
    passages = [*passages, [1, 2, 3]]
    found = Searcher(Index.build(tokens_of(passages))).has_copy(output, window)
    assert found == (longest_copied_run(output, passages) >= window)


@pytest.mark.parametrize(
    "late", ["atexit.register(work)", "Thread(target=lambda: (main_thread().join(), work())).start()"]
)
def test_work_is_shared_after_the_main_thread_has_ended(late):
    script = f"""
import atexit
from threading import Thread, main_thread
from burble import OutOfTime, time_limit
from burble.engine import cores
cores.WORKERS, done = 3, []
def work():
    cores.on_all_cores(done.append, range(100))
    print(sorted(done) == list(range(100)))
{late}
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("True\n", "")


def test_an_error_or_the_time_limit_stops_every_core(monkeypatch):
    monkeypatch.setattr(cores, "WORKERS", 3)
    with pytest.raises(ZeroDivisionError):
        cores.on_all_cores(lambda item: 1 / (item - 50), range(100))
    done = []
    with pytest.raises(OutOfTime), time_limit(0):
        cores.on_all_cores(lambda item: done.append(time.sleep(0.005)), range(1000))
    assert len(done) < 500
