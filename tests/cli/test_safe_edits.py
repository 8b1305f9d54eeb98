"""Commands that change a model change just what was meant, and show its text to no one new."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest
from reference import BARN

from burble import BadOption, Document, Model
from burble.cli import COMMANDS, cli
from burble.writing import editing

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and signals")
SOURCES = ["notes/d.txt", "a/notes/d.txt", "b/notes/d.txt", "b/notes/e.txt"]


def notes():
    return Model.from_text([Document(f"note number {number}", source) for number, source in enumerate(SOURCES)])


@pytest.mark.parametrize(
    ("path", "gone"),
    [
        ("./notes/d.txt", ["notes/d.txt"]),
        ("notes/", ["notes/d.txt"]),
        ("b/../a/notes/d.txt", ["a/notes/d.txt"]),
        ("b", ["b/notes/d.txt", "b/notes/e.txt"]),
        ("e.txt", ["b/notes/e.txt"]),
        ("/home/ann/a/notes/d.txt", ["a/notes/d.txt"]),
        ("/home/ann/notes", ["notes/d.txt"]),
        ("note", []),
        ("", []),
    ],
)
def test_a_path_forgets_one_file_or_folder(path, gone, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = notes()
    assert model.forget(source=path) == len(gone)
    assert list(model.info().sources) == [source for source in SOURCES if source not in gone]


def test_a_file_that_was_never_learned_does_not_stand_for_its_namesake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, [*SOURCES, "c/notes/d.txt", "notes/e.txt"]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert notes().forget(source="c/notes/d.txt") == notes().forget(source="notes/e.txt") == 0


def test_an_ambiguous_or_unknown_path_changes_nothing(burble):
    notes().save("m.burble")
    before = Path("m.burble").read_bytes()
    status, _, said = burble("forget m.burble --source d.txt")
    assert status == 2
    assert all(repr(str(Path(source))) in said for source in SOURCES[:3])
    assert burble("forget m.burble --source f.txt")[0] == 1
    assert Path("m.burble").read_bytes() == before


def mode(path):
    return Path(path).stat().st_mode & 0o777


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@posix
@pytest.mark.parametrize(
    ("narrowed", "to", "expected"),
    [
        ("in/deep/a.txt", 0o644, 0o644),
        ("in/deep/a.txt", 0o640, 0o640),
        ("in/deep/a.txt", 0o400, 0o600),
        ("in", 0o700, 0o600),
    ],
)
def test_a_model_has_no_wider_mode_than_its_sources(usual_umask, burble, narrowed, to, expected):
    Path("in/deep").mkdir(parents=True)
    Path("in/deep/a.txt").write_text(BARN)
    Path(narrowed).chmod(to)
    burble("train in tiny.txt -o new.burble")
    burble("train new.burble -o copy.burble")
    burble("train tiny.txt -o old.burble")
    assert mode("old.burble") == 0o644
    burble("train in -o old.burble --append")
    Model.blend([Model.from_text(BARN), Model.load("new.burble")]).save("blend.burble")
    assert [mode(f"{name}.burble") for name in ("new", "copy", "old", "blend")] == [expected] * 4


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_save_leaves_no_text_behind(tmp_path, name):
    script = (
        "import burble, os, signal, sys;"
        f"signal.signal(signal.{name}, signal.SIG_DFL);"
        f"os.fsync = lambda file: signal.raise_signal(signal.{name});"
        "burble.Model.from_text('a b c').save(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "m.burble"]).returncode == -getattr(signal, name)
    assert list(tmp_path.iterdir()) == []


def test_a_lock_left_by_another_host_is_no_obstacle(burble):
    Path(".m.burble.lock").write_text("1\nanother-host\n")
    assert burble("train tiny.txt -o m.burble --append")[0] == 0


def test_an_edit_says_what_it_waits_for(burble):
    with editing("m.burble", print):
        command = [sys.executable, "-m", "burble", "train", "tiny.txt", "-o", "m.burble", "--append"]
        second = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert "Waiting for another run" in second.stderr.readline()
        assert not Path("m.burble").exists()
    assert "Saved m.burble" in second.communicate()[1]


@pytest.mark.parametrize("weight", [10**400, -(10**5000), float("inf"), float("nan")], ids=range(4))
def test_a_weight_beyond_any_float_is_a_bad_option(weight):
    with pytest.raises(BadOption, match="weights"):
        Model.blend([notes(), notes()], [weight, 1])


def test_no_option_of_any_command_loses_a_repeat_in_silence(burble):
    context = click.Context(cli)
    commands = {name: cli.get_command(context, name) for name in COMMANDS}
    commands |= {f"bot {name}": command for name, command in commands["bot"].commands.items()}
    for name, command in commands.items():
        for option in command.params:
            if isinstance(option, click.Option) and not option.multiple and not option.is_flag:
                status, _, said = burble(f"{name} {option.opts[0]} 1 tiny.txt {option.opts[-1]} 2")
                assert (status, "takes one value" in said) == (2, True), (name, option.name)
    assert "only once" in burble("generate tiny.txt --tidy --no-tidy")[2]
    assert burble("generate tiny.txt --avoid --seed --avoid --seed --json --json")[0] == 0


@pytest.mark.parametrize("option", ["--bars 16", "-o tune.mid", "--seed 1", "--max-copy-notes 3"])
def test_listing_tracks_refuses_the_options_of_composing(burble, examples, option):
    status, lines, said = burble(f"music --list-tracks {option}", str(examples / "tunes.mid"))
    assert (status, lines, "composes nothing" in said) == (2, [], True)


@posix
def test_paths_from_a_generator_are_learned_and_keep_their_mode(usual_umask, burble):
    Path("owls.txt").chmod(0o600)
    Model.from_files(Path().glob("*.txt")).save("m.burble")
    assert list(Model.load("m.burble").info().sources) == ["barn.txt", "owls.txt", "tiny.txt"]
    assert mode("m.burble") == 0o600


def test_a_model_that_another_run_has_just_made_is_appended_to(burble, monkeypatch):
    def made_meanwhile(places, sources):
        Model.from_text("one more passage").save("m.burble")
        return False

    monkeypatch.setattr("burble.cli.output._is_among", made_meanwhile)
    assert burble("train tiny.txt -o m.burble --append")[0] == 0
    assert Model.load("m.burble").info().passages == 3
