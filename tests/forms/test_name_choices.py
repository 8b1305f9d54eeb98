"""Which names may come out: `accept`, `weights`, and what a list says besides its entries."""

from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from burble import BadOption, BadSource, Model, NoText
from burble.cli.names import command
from burble.forms import names

TINY = ["marina", "karin", "dario"]
NEW = ["darin", "darina", "karina", "kario", "mario"]


@pytest.fixture(scope="module")
def states(examples):
    return (examples / "states.txt").read_text(encoding="utf-8").splitlines()


def printed(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False).stdout.splitlines()


def test_accept_passes_over_names_and_changes_no_others(states):
    def is_even(name):
        return len(name) % 2 == 0

    assert names(states, 30, seed=1, accept=is_even) == list(filter(is_even, names(states, 300, seed=1)))[:30]


def test_accept_is_asked_no_more_than_is_needed(states):
    asked = []
    assert names(states, 3, accept=lambda name: asked.append(name) or True) == asked


def test_refusing_every_name_is_a_proof_only_if_all_were_tried(states):
    for entries, is_proved in ((TINY, True), (states, False)):
        with pytest.raises(NoText, match="`accept`") as caught:
            names(entries, accept=lambda name: False)
        assert (caught.value.impossible, caught.value.option) == (is_proved, "accept")


def test_names_come_in_proportion_to_the_weights():
    # The only new names are "axd", with chance 3/4 * 1/4, and "cxb", with 1/4 * 3/4; "eyh" and "gyf" likewise.
    entries, weights = ["axb", "cxd", "eyf", "gyh"], [9, 3, 3, 1]
    firsts = Counter(names(entries, 1, weights=weights, order=1, seed=seed)[0][1] for seed in range(400))
    assert firsts["x"] / 400 == pytest.approx(12 / 16, abs=0.07)


def test_an_entry_of_no_weight_is_neither_learned_nor_new():
    assert sorted(names([*TINY, "Mario", "zarin"], 20, weights=[1, 1, 1, 0, 0])) == NEW[:-1]


def test_weights_stay_with_their_entries_past_blank_ones_and_line_breaks():
    assert sorted(names(iter(["", "marina\nkarin", "zarin", "dario"]), 20, weights=np.array([0, 2, 0, 1]))) == NEW


@pytest.mark.parametrize(
    "weights", [[1, 2], [1, 2, -1], [0, 0, 0], [1, 2, "3"], [1, 2, float("nan")], [1, 1, 1e-20], 3, {1, 2, 3}]
)
def test_bad_weights_are_refused(weights):
    with pytest.raises(BadOption, match="weights"):
        names(TINY, weights=weights)


def test_weights_need_a_list():
    for source in (set(TINY), Model.from_text(TINY)):
        with pytest.raises(BadOption, match="list"):
            names(source, weights=[1, 2, 3])
    with pytest.raises(BadSource, match="Expected a list"):
        names("abc", weights=[1, 2, 3])


def test_the_command_gives_each_source_its_share_whatever_its_length(tmp_path):
    (tmp_path / "long.txt").write_text("axb\ncxd\n" * 20, encoding="utf-8")
    (tmp_path / "short.txt").write_text("eyf\ngyh\n", encoding="utf-8")
    request = tmp_path / "long.txt", tmp_path / "short.txt", "--weights", "1,3", "--order", 1, "-n", 1
    firsts = Counter(printed(*request, "--seed", seed)[0][1] for seed in range(150))
    assert firsts["y"] / 150 == pytest.approx(3 / 4, abs=0.1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.txt", "marina - of the sea\nkarin - pure\ndario - brother of Mario.\n"),
        ("brackets.txt", "marina (1950)\nkarin (1960)\ndario (Mario)\n"),
        ("heading.txt", "Mario:\nmarina\nkarin\ndario\n"),
        ("table.csv", "name,brother\nmarina,Mario\nkarin,Tom\ndario,Sam\n"),
        ("table.json", '[{"name": "marina", "brother": "Mario"}, {"name": "karin"}, {"name": "dario"}]'),
    ],
)
def test_what_a_list_leaves_out_is_no_new_name(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert sorted(printed(tmp_path / name, "-n", 20)) == NEW[:-1]


def test_the_notes_in_a_model_are_no_new_names():
    model = Model.from_text(["marina - of the sea", "karin - pure", "dario - like Mario"])
    assert sorted(names(model, 20)) == sorted(names(Model.blend([model]), 20)) == NEW[:-1]
