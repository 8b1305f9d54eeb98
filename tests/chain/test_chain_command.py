import json
import subprocess
import sys

import pytest

from burble import Model


def run(*arguments, typed=""):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


def burble_chain(*arguments, typed=""):
    return run("-m", "burble", "chain", *arguments, typed=typed)


def facts(*arguments, typed=""):
    status, printed, notes = burble_chain(*arguments, "--json", typed=typed)
    assert (status, notes) == (0, "")
    return json.loads(printed, parse_constant=pytest.fail)


def test_a_matrix_file(examples):
    found = facts(examples / "mood.csv", "--from", "cheerful", "--steps", 2)
    assert found["distribution"] == pytest.approx([0.5875, 0.4125])
    assert found["stationary"] == pytest.approx([2 / 7, 5 / 7])


def test_an_absorbing_chain_from_a_pipe_with_numbered_states():
    found = facts("-", "--from", 1, "--to", 2, typed="1 0 0\n1/4 0 3/4\n0 0 1\n")
    assert (found["stationary"], found["hitting_times"]) == (None, [None, None, 0])
    assert found["absorption_probabilities"][1] == found["time_shares"][::2] == [0.25, 0.75]
    assert "depends on where" in found["no_limit"]


def test_a_text_from_a_pipe_or_a_saved_model(tmp_path):
    Model.from_text("tea for two").save(tmp_path / "tea.burble")
    found = facts("-", "--order", 2, typed="tea for two")
    assert found == facts(tmp_path / "tea.burble", "--order", 2)
    assert (found["states"][2], found["period"]) == ("tea for", 4)


def test_letter_case_counts_only_where_it_tells_states_apart():
    found = facts("-", "--from", "TEA", "--to", "Two", typed="tea for two and Two")
    assert (found["from"], found["to"]) == ("tea", ["Two"])


def test_a_flag_for_reading_text_makes_numbers_a_text():
    assert facts("-", "--format", "text", typed="1 0\n0 1\n")["states"] == ["<start/end>", "1", "0"]


def test_a_large_report_shows_the_commonest_states(examples):
    status, printed, _ = burble_chain(examples / "lighthouse.txt", "--fold")
    assert status == 0
    assert "\n  the " in printed
    assert printed.endswith("more, which --json lists\n")
    assert len(printed.splitlines()) < 40


def test_states_that_cannot_be_seen_are_quoted():
    assert "\n  ' '  " in burble_chain("-", "--unit", "char", typed="a b")[1]


@pytest.mark.parametrize(
    ("arguments", "typed", "message"),
    [
        (["-"], ".75,.1\n.25,.9\n", "Standard input: row 1 (state 0) sums to 0.85, not 1. The columns do"),
        (["-", "--from", "twoo"], "tea for two", "Did you mean 'two'?"),
        (["-", "--steps", "-1"], "1", "--steps must be"),
        (["-", "--order", "2"], "1", "--order is for a text"),
        (["nowhere.csv"], "", "nowhere.csv does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, typed, message):
    status, printed, notes = burble_chain(*arguments, typed=typed)
    assert (status, printed, notes.count("\n")) == (2, "", 1)
    assert message in notes


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--squares 1", 0, "Expected turns: 6.00"),  # only a 1 finishes
        ("--squares 9 --sides 1 1:3 3:8", 0, "Expected turns: 2.00"),
        ("--squares 9 --sides 2 4:0 5:0", 0, "may never end"),
        ("2:5 5:2", 2, "circle"),
        ("7:200", 2, "must begin on"),
    ],
)
def test_snakes_and_ladders_on_any_board(examples, arguments, status, message):
    done = run(examples / "snakes_and_ladders.py", *arguments.split())
    assert done[0] == status
    assert message in done[1] + done[2]
