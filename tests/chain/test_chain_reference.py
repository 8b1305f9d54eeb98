"""Every answer in ../shared/reference_chains.json, which were worked out in exact arithmetic."""

import json
import runpy
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from needs import need

from burble import Chain, Model, NoText
from burble.chain import NoAnswer

ROOT = Path(__file__).resolve().parents[2]
FILE = ROOT.parent / "shared" / "reference_chains.json"
CASES = {case["name"]: case for case in json.loads(FILE.read_bytes())["chains"]} if FILE.exists() else {}


def test_the_reference_answers_are_there():
    need(CASES, "../shared/reference_chains.json")
    assert len(CASES) >= 15


def agrees(found, expected, relative=1e-9, absolute=1e-12):
    expected = np.array(expected["float"] if isinstance(expected, dict) else expected, dtype=float)
    expected[np.isnan(expected)] = np.inf  # written as null
    np.testing.assert_allclose(np.asarray(found, float), expected, rtol=relative, atol=absolute, strict=True)


def chain_of(case):
    if "matrix" in case:
        return Chain(case["matrix"]["float"], case["states"])
    jumps = {int(foot): end for foot, end in case["rule"]["jumps"].items()}
    game = runpy.run_path(str(ROOT / "examples" / "snakes_and_ladders.py"))["board"](jumps)
    assert [str(square) for square in game.states] == case["states"]
    return Chain(game.sparse, case["states"])


def model_of(case):
    return Model.from_text(case["rule"]["corpus"])


def text_chain_of(case):
    chain = model_of(case).chain(case["rule"]["order"])
    assert list(chain.states[1:]) == case["states"][1:]
    return chain


class Checks:
    """One method for each kind of answer, so that a kind with no check fails."""

    def __init__(self, case):
        self.case, self.chain, self.start = case, chain_of(case), case["start"]

    def irreducible(self, expected):
        assert self.chain.is_irreducible is expected

    def classes(self, expected):
        assert self.chain.classes == [(tuple(each["states"]), each["closed"], each["period"]) for each in expected]
        assert self.chain.recurrent_classes == [tuple(each["states"]) for each in expected if each["closed"]]
        assert self.chain.transient_classes == [tuple(each["states"]) for each in expected if not each["closed"]]
        if "cyclic_classes" in expected[0]:
            assert self.chain.cyclic_classes == list(map(tuple, expected[0]["cyclic_classes"]))
            assert self.chain.period == expected[0]["period"]

    def absorbing_states(self, expected):
        assert list(self.chain.absorbing_states) == expected

    def is_absorbing_chain(self, expected):
        assert self.chain.is_absorbing is expected

    def powers_converge(self, expected):
        assert (self.chain.period == 1) is expected
        if not expected:
            with pytest.raises(NoAnswer, match="period"):
                self.chain.limiting_distribution(self.start)

    def stationary(self, expected):
        relative = self.case.get("relative_tolerance", {}).get("stationary", 1e-9)
        agrees(self.chain.stationary_distributions(), expected, relative, 0)
        if len(expected["float"]) == 1:
            agrees(self.chain.stationary(), expected["float"][0], relative, 0)
        else:
            with pytest.raises(NoAnswer, match=r"stationary_distributions\(\)"):
                self.chain.stationary()

    def distribution_after(self, expected):
        for steps, chances in expected.items():
            agrees(self.chain.distribution(self.start, int(steps)), chances, absolute=0)

    def long_run_average_from_start(self, expected):
        agrees(self.chain.time_shares(self.start), expected)
        if self.case["expected"]["powers_converge"]:
            agrees(self.chain.limiting_distribution(self.start), expected)

    def hitting_time(self, expected):
        agrees(np.column_stack([self.chain.hitting_times(state) for state in self.chain.states]), expected)

    def hitting_probability(self, expected):
        agrees(np.column_stack([self.chain.hitting_probabilities(state) for state in self.chain.states]), expected)

    def mean_return_time(self, expected):
        agrees(self.chain.return_times(), expected)

    def kemeny_constant(self, expected):
        agrees(self.chain.kemeny_constant(), expected)

    def reversible(self, expected):
        assert self.chain.is_reversible is expected

    def entropy_rate_bits(self, expected):
        agrees(self.chain.entropy_rate(), expected)

    def absorbed_within(self, expected):
        for steps, chance in expected["float"].items():
            agrees(self.chain.first_passage(self.start, self.chain.absorbing_states, int(steps)).sum(), chance)

    def absorption(self, expected):
        assert list(self.chain.transient_states) == expected["transient_states"]
        self._absorption([self.chain.index(state) for state in expected["transient_states"]], expected)
        if "fundamental_matrix" in expected:
            agrees(self.chain.fundamental_matrix(), expected["fundamental_matrix"])

    def absorption_from_start(self, expected):
        self._absorption(self.chain.index(self.start), expected)
        ends = [state for members in self.chain.recurrent_classes for state in members]
        assert np.flatnonzero(self.chain.first_passage(self.start, ends, 20))[0] == expected["fewest_steps"]

    def _absorption(self, rows, expected):
        agrees(self.chain.absorption_probabilities()[rows], expected["probabilities"])
        agrees(self.chain.absorption_times()[rows], expected["expected_steps"])
        agrees(self.chain.absorption_variances()[rows], expected["variance_of_steps"])

    def expected_tosses_for_other_patterns(self, expected):
        for pattern, tosses in expected["float"].items():
            prefixes = [pattern[:size] for size in range(len(pattern) + 1)]
            steps = {
                prefix: Counter(max(filter((prefix + toss).endswith, prefixes), key=len) for toss in "HT")
                for prefix in prefixes
            }
            agrees(Chain.from_counts(steps).hitting_times(pattern)[0], tosses)

    def state_counts(self, expected):
        chain = text_chain_of(self.case)
        agrees(chain.matrix, self.case["matrix"])
        agrees(chain.stationary() * sum(expected), expected)

    def mean_sentence_words(self, expected):
        agrees(text_chain_of(self.case).return_times()[0] - 1, expected)

    def sentence_length_probability(self, expected):
        chain = text_chain_of(self.case)
        lengths = chain.first_passage(chain.matrix[0], chain.states[0], 10)
        for words, chance in expected["float"].items():
            agrees(lengths[int(words)], chance)

    def constrained(self, expected):
        chain, model = text_chain_of(self.case), model_of(self.case)
        mark = chain.states[0]
        for each in expected:
            total = chance_of_meeting(chain, **each["constraint"])
            agrees(total, each["probability"])
            if not each["possible"]:
                with pytest.raises(NoText) as refusal:
                    drawn_under(model, 1, **each["constraint"])
                assert refusal.value.impossible
                continue
            drawn = Counter(drawn_under(model, 10_000, **each["constraint"]))
            listed = (each.get("distribution") or each["most_likely"])["float"]
            assert "most_likely" in each or set(drawn) == set(listed)
            for sentence, chance in listed.items():
                agrees(chain.path_probability([mark, *sentence.split(), mark]) / total, chance)
                assert drawn[sentence] / 10_000 == pytest.approx(chance, abs=0.02)


def chance_of_meeting(chain, length=None, max_length=None, ends_with=None, contains=None, avoid=None):
    """As a hitting probability, in a chain that also counts to 9 words and notes the required one."""
    mark, steps = chain.states[0], {"met": {"met": 1}, "missed": {"missed": 1}}
    for word, count, has in product(chain.states, range(10), (False, True)):
        row = steps[word, count, has] = Counter()
        for after, chance in zip(chain.states, chain.matrix[chain.index(word)], strict=True):
            if after == mark:
                fits = length in (None, count) and count <= (max_length or 9) and ends_with in (None, word)
                row["met" if fits and (has or not contains) else "missed"] += chance
            else:
                row["missed" if after == avoid else (after, min(count + 1, 9), has or after == contains)] += chance
    counting = Chain(steps)
    return counting.hitting_probabilities("met")[counting.index((mark, 0, False))]


def drawn_under(model, count, length=None, max_length=None, ends_with=None, **words):
    limits = {"min_words": length, "max_words": length or max_length, "end": ends_with}
    return model.sentences(count, order=1, max_copy=1, seed=1, **limits, **words)


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name, case in CASES.items() for kind in case["expected"]])
def test_the_exact_answer(name, kind):
    getattr(Checks(CASES[name]), kind)(CASES[name]["expected"][kind])


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "matrix" in case])
def test_a_file_of_the_exact_fractions_gives_the_same_chain(name, tmp_path):
    states, rows = CASES[name]["states"], CASES[name]["matrix"]["exact"]
    lines = [["", *states], *([state, *row] for state, row in zip(states, rows, strict=True))]
    (tmp_path / "chain.csv").write_text("\n".join(map(",".join, lines)))
    chain = Chain.from_file(tmp_path / "chain.csv")
    assert list(chain.states) == states
    agrees(chain.matrix, [[float(Fraction(cell)) for cell in row] for row in rows], 1e-15, 0)
