import json
import subprocess
import sys

import pytest

from burble.forms.verse import poem


@pytest.fixture
def run(examples):
    def run(*arguments, source=examples / "lighthouse.txt"):
        command = [sys.executable, "-m", "burble", "poem", source, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    return run


def test_the_command_writes_what_the_library_does(run, lighthouse):
    first, second = (poem(lighthouse, seed=seed) for seed in (3, 4))
    assert run("--seed", "3", "-n", "2").stdout == f"{first}\n\n\n{second}\n"


def test_grammar_can_be_turned_off(run, lighthouse):
    plain = poem(lighthouse, "haiku", grammar=False, seed=3)
    assert run("--form", "haiku", "--no-grammar", "--seed", "3").stdout == f"{plain}\n"
    assert plain != poem(lighthouse, "haiku", seed=3)


def test_a_custom_form_as_json_in_a_file(run, lighthouse, tmp_path):
    flags = "--rhyme ABAB --meter iambic --syllables 8,6 --acrostic boat --seed 1 --json -o"
    assert run(*flags.split(), tmp_path / "poem.jsonl").returncode == 0
    expected = poem(lighthouse, rhyme="ABAB", metre="iambic", syllables=[8, 6], acrostic="boat", seed=1)
    assert json.loads((tmp_path / "poem.jsonl").read_text(encoding="utf-8")) == {"text": expected}


def test_a_bad_option_is_reported_before_the_source_is_read(run):
    done = run("--rhyme", "A-B", source="missing.txt")
    assert (done.returncode, done.stdout) == (2, "")
    assert "a letter for each line" in done.stderr


def test_a_small_source_is_refused_and_never_overwritten(run, tmp_path):
    (source := tmp_path / "small.txt").write_text("The cat sat.")
    done = run(source=source)
    assert (done.returncode, done.stdout) == (1, "")
    assert "no line of iambic pentameter" in done.stderr
    assert run("-o", source, source=source).returncode == 2
    assert source.read_text() == "The cat sat."
