"""Chain analysis beside quantecon, deeptime and PyDTMC.

Stationary distribution: from the bare matrix, checks of the input included. Each time is the best of three runs after
one that is not counted, unless that one takes over 3 s. The peer shown is the fastest. Each matrix has balanced
weights, so the exact answer is known, and the input's name gives the greatest relative error of burble and of that
peer. On the nearly decomposable chain, only a peer with nine right digits counts. quantecon and PyDTMC make a sparse
matrix dense, and would take minutes over 10,000 states, so they are compared at 1,500.

A text: learning is timed up to the first sentence, as in the other areas. Each job on the chain starts from a model
that has only read its text, and so pays for the index too.

Simulation: quantecon's functions are compiled beforehand, and cached on disk for the whole process.

Linear algebra gets one thread, for burble and its peers alike: with more, any other load slows it tenfold.
PyDTMC needs NumPy 1 on Python 3.11, so uv runs it in an environment of its own.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import quantecon
from deeptime.markov.tools.analysis import stationary_distribution
from harness import Figure, once, whole_process
from scipy import sparse
from threadpoolctl import threadpool_limits

from burble import Chain, Model

MOOD = [[0.75, 0.25], [0.1, 0.9]]
ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
PYDTMC = """
import sys, time, numpy, pydtmc
matrix = numpy.load(sys.argv[1])
began = time.perf_counter()
found = pydtmc.MarkovChain(matrix).pi[0]
print(time.perf_counter() - began, *found)
"""


def best(work):
    """The seconds that it takes, and what it returns."""
    results = []
    first = once(lambda: results.append(work()))
    return first if first > 3 else min(once(work) for _ in range(3)), results[0]


def by_pydtmc(matrix):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "matrix.npy", matrix.toarray() if sparse.issparse(matrix) else matrix)
        command = ["uv", "run", "--quiet", "--isolated", "--no-project", "--with", "PyDTMC", "python", "-c", PYDTMC]
        seconds, *found = map(float, subprocess.check_output([*command, path], env=ONE_THREAD).split())
    return seconds, np.array(found)


PEERS = {
    "deeptime": lambda matrix: best(lambda: stationary_distribution(matrix)),
    "quantecon": lambda matrix: best(lambda: quantecon.MarkovChain(matrix).stationary_distributions[0]),
    "PyDTMC": by_pydtmc,
}


def dense_weights(size, coupling=1.0):
    weights = np.random.default_rng(0).random((size, size))
    weights += weights.T
    weights[: size // 3, size // 3 :] *= coupling
    weights[size // 3 :, : size // 3] *= coupling
    return weights


def sparse_weights(size, degree=5):
    """Each permutation enters and leaves every state once, so their sum balances."""
    rng = np.random.default_rng(0)
    cycles = [rng.permutation(size) for _ in range(degree)] + [rng.permutation(size)[: size // 2]]
    weights = np.concatenate([np.full(len(cycle), rng.random() + 0.1) for cycle in cycles])
    return sparse.csr_array((weights, (np.concatenate(cycles), np.concatenate([np.roll(each, 1) for each in cycles]))))


def text_weights(text, size):
    """The first verses of the text that have so many different words."""
    verses, words = [], set()
    for verse in text.read_text(encoding="utf-8").splitlines():
        if len(words) < size:
            verses.append(verse)
            words.update(verse.split())
    chain = Model.from_text(verses, split="line").chain()
    return sparse.diags_array(chain.stationary()) @ chain.sparse


def matrix_of(weights):
    matrix = sparse.diags_array(1 / weights.sum(axis=1)) @ weights
    return sparse.csr_matrix(matrix) if sparse.issparse(matrix) else matrix


def stationary(name, weights, peers, target, most_error=np.inf):
    matrix, exact = matrix_of(weights), weights.sum(axis=1) / weights.sum()

    def with_error(seconds, found):
        return seconds, abs(found / exact - 1).max()

    ours, our_error = with_error(*best(lambda: Chain(matrix).stationary()))
    runs = [(*with_error(*PEERS[peer](matrix)), peer) for peer in peers]
    theirs, their_error, peer = min(run for run in runs if run[1] <= most_error)
    name += f" (errors {our_error:.0e} and {their_error:.0e})"
    return Figure("stationary distribution", "library", name, ours, peer, theirs, target)


def many_paths(name, matrix, paths, steps, target=2):
    ours, _ = best(lambda: Chain(matrix).simulate_many(paths, steps, 0, seed=1))
    theirs, _ = best(lambda: quantecon.MarkovChain(matrix).simulate_indices(steps + 1, 0, paths, random_state=1))
    job, count = f"a step, {paths:,} paths of {steps:,}", paths * steps
    return Figure(job, "library", name, ours / count, "quantecon", theirs / count, target)


def on_a_text(path):
    learn = partial(Model.from_files, path, split="line")
    learning, _ = best(lambda: learn().sentence())
    name = f"text of {len(learn().chain(2)):,} states"
    jobs = {
        "stationary distribution": (lambda chain: chain.stationary(), 1),
        "classes and periods": (lambda chain: chain.classes, None),
        "hitting times": (lambda chain: chain.hitting_times(chain.states[-1]), None),
    }
    for job, (work, target) in jobs.items():
        ours = min(once(lambda work=work, model=model: work(model.chain(2))) for model in (learn(), learn(), learn()))
        yield Figure(job, "library", name, ours, "learning the text", learning, target)


def whole_processes():
    def python(script):
        command = [sys.executable, "-c", script]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)  # fills numba's cache
        return whole_process(command, 3)

    ours = python(f"import burble; burble.Chain({MOOD}).simulate(1_000_000, 0, 1)")
    theirs = python(f"import quantecon; quantecon.MarkovChain({MOOD}).simulate(1_000_001, 0, random_state=1)")
    yield Figure("one path of a million steps, whole process", "library", "2 states", ours, "quantecon", theirs, 1)
    ours = whole_process([sys.executable, "-m", "burble", "chain", Path(__file__).parents[1] / "examples/mood.csv"], 3)
    theirs = python(f"import quantecon; print(quantecon.MarkovChain({MOOD}).stationary_distributions)")
    yield Figure("report, whole process", "command", "2 states", ours, "quantecon (stationary alone)", theirs)


def figures(texts):
    with threadpool_limits(1):
        yield from in_this_process(texts)
    yield from whole_processes()


def in_this_process(texts):
    yield stationary("1,000 dense states", dense_weights(1_000), PEERS, 2)
    yield stationary("the same, nearly decomposable", dense_weights(1_000, 1e-12), PEERS, 2, most_error=1e-9)
    yield stationary("1,500 sparse states", sparse_weights(1_500), PEERS, None)
    yield stationary("10,000 sparse states", sparse_weights(10_000), ["deeptime"], 10)
    yield stationary("10,000 words, as a bare matrix", text_weights(texts["0.8M"], 10_000), ["deeptime"], 10)
    yield from on_a_text(texts["0.8M"])
    yield many_paths("2 states", MOOD, 10_000, 500)
    yield many_paths("2 states", MOOD, 1_000, 5_000)
    yield many_paths("2 states", MOOD, 100, 10_000, target=None)
    yield many_paths("100 dense states", matrix_of(dense_weights(100)), 10_000, 500)
    yield many_paths("1,000 dense states", matrix_of(dense_weights(1_000)), 10_000, 500)
    yield many_paths("10,000 sparse states", matrix_of(sparse_weights(10_000)), 10_000, 500)
    yield many_paths("10,000 words", matrix_of(text_weights(texts["0.8M"], 10_000)), 10_000, 500)
