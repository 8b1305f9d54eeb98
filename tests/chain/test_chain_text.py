import json
import pickle
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burble import BadOption, BadSource, Chain, Model

MARK = "<start/end>"


def slow_chain(passages, order):
    steps = defaultdict(Counter)
    for words in passages:
        contexts = [" ".join([MARK, *words][: end + 1][-order:]) for end in range(len(words) + 1)]
        for before, after in pairwise([*contexts, MARK]):
            steps[before][after] += 1
    return steps


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=8), min_size=1, max_size=6), st.integers(1, 4))
def test_the_chain_counts_each_context_and_returns_to_the_start(passages, order):
    chain = Model.from_sequences(passages).chain(order)
    expected = Chain(Chain.from_counts(slow_chain(passages, order), chain.states).matrix)
    assert (chain.states[0], len(chain), chain.is_irreducible) == (MARK, len(expected), True)
    np.testing.assert_allclose(chain.matrix, expected.matrix)
    np.testing.assert_allclose(chain.stationary(), expected.stationary())


def test_a_blend_carries_its_weights():
    chain = Model.blend([Model.from_text("red fox"), Model.from_text(["a red hen"] * 5)], [3, 1]).chain()
    assert chain.path_probability([MARK, "red"]) == pytest.approx(3 / 4)
    np.testing.assert_allclose(chain.stationary(), Chain(chain.matrix).stationary())


@pytest.mark.parametrize(
    ("model", "order", "states"),
    [
        (Model.from_text("a b a", unit="char"), 1, [MARK, "a", " ", "b"]),
        (Model.from_text("a ba", unit="char"), 2, [MARK, f"{MARK} a", "a ", " b", "ba"]),
        (Model.from_text("緑茶 or"), 2, [MARK, f"{MARK} 緑", "緑茶", "茶 ", " or"]),
        (Model.from_text("a\nb", split="document"), 2, [MARK, f"{MARK} a", "a\n", "\nb"]),
        (Model.from_text(f"say {MARK}"), 1, [f"<{MARK}>", "say", MARK]),
        (
            Model.from_sequences([["a b", "c"], ["a", "b c"]]),
            2,
            [MARK, f"{MARK} a b", f"{MARK} a", "a b c", "a b c (2)"],
        ),
    ],
)
def test_states_are_spelled_as_in_the_text_and_never_alike(model, order, states):
    assert sorted(model.chain(order).states) == sorted(states)


def test_an_imported_chain_whose_counts_do_not_balance(tmp_path):
    begin, end = "___BEGIN__", "___END__"
    rows = [[[begin], {"a": 1}], [["a"], {"a": 9, "b": 1}], [["b"], {"a": 5, end: 5}]]
    (tmp_path / "pruned.json").write_text(json.dumps(rows))
    chain = Model.from_files(tmp_path / "pruned.json", report=lambda report: None).chain()
    # A passage visits b twice on average, and a ten times before each.
    assert dict(zip(chain.states, chain.stationary() * 23, strict=True)) == pytest.approx({MARK: 1, "a": 20, "b": 2})


def test_a_chain_outlives_changes_to_its_model_and_copies_as_a_plain_one():
    model = Model.from_text("red fox")
    chain = model.chain()
    model.learn("blue hen")
    assert pickle.loads(pickle.dumps(chain)).states == (MARK, "red", "fox")
    assert len(model.chain()) == 5


def test_an_empty_model_or_a_bad_order_is_refused(lighthouse):
    with pytest.raises(BadSource, match="learned nothing"):
        Model().chain()
    with pytest.raises(BadOption, match="order"):
        lighthouse.chain(0)


def test_a_whole_novel(shared_data):
    chain = Model.from_files(shared_data / "corpora/novels/moby-dick.txt").chain(order=3)
    assert len(chain) > 150_000
    assert len(chain.classes) == chain.period == 1
    for place in (0, chain.index("the White Whale")):
        times = chain.hitting_times(chain.states[place])
        assert 1 + (chain.sparse @ times)[place] == pytest.approx(chain.return_times()[place], rel=1e-10)
    np.testing.assert_allclose(Chain(chain.sparse).stationary(), chain.stationary(), 1e-10)


def run(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_generating_needs_no_scipy_and_a_chain_names_the_extra():
    without = "import sys; sys.modules['scipy'] = None; from burble import *; model = Model.from_text('a b\\nc a d');"
    assert run(without + "print(model.sentence(max_copy=1, start='c a d'))").stdout == "c a d\n"
    assert "pip install '.[chain]'" in run(without + "model.chain()").stderr
