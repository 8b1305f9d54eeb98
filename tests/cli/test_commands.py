import json
import os
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from reference import BARN, TINY, A, B, C, D

from burble import Model, Options, ReadOptions, __version__
from burble.cli import COMMANDS, cli, progress

BURBLE = [sys.executable, "-m", "burble"]
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, terminals and /dev/full")


def test_generate(burble):
    assert burble("generate tiny.txt --start red") == (0, [A], "")
    assert set(burble("generate - -n 50", stdin=TINY)[1]) == {A, B}
    assert burble("generate tiny.txt --contains warm --json")[1] == [json.dumps({"text": B})]
    assert set(burble("generate barn.txt -n 30 --avoid warm --avoid cold")[1]) == {C, D}
    assert len(" ".join(burble("generate barn.txt --words 31")[1]).split()) == 31
    assert sorted(burble("generate tiny.txt --no-reuse")[1]) == [B, A]


def test_a_seed_gives_what_the_library_gives(burble):
    assert burble("generate barn.txt -n 20 --seed 0")[1] == Model.from_text(BARN).sentences(20, seed=0)


def test_not_copying_takes_files(burble):
    Path("posted.txt").write_text(A)
    assert set(burble("generate tiny.txt -n 20 --not-copying posted.txt")[1]) == {B}


def test_weights_blend_the_sources(burble):
    lines = burble("generate tiny.txt owls.txt --weights 1,3 --max-copy 1 -n 2000 --seed 0")[1]
    assert sum(line.startswith("old") for line in lines) / 2000 == pytest.approx(0.75, abs=0.04)


def test_output_goes_to_a_file_only_on_success(burble):
    assert burble("generate tiny.txt --start red -o out.txt") == (0, [], "")
    assert burble("generate tiny.txt -n 3 --unique -o out.txt")[0] == 1
    assert Path("out.txt").read_text() == A + "\n"


def test_no_text_is_status_1_and_speaks_in_flags(burble):
    status, lines, notes = burble("generate owls.txt")
    assert (status, lines) == (1, [])
    assert "too small" in notes
    assert "--max-copy 1" in notes
    assert "a change to --end" in burble("generate tiny.txt --end sat")[2]
    assert "'max_copy=1'" in burble("generate tiny.txt --start max_copy=1")[2]


def test_train_append_and_forget(burble):
    assert burble("train chat.csv -o m.burble")[0] == burble("train owls.txt -o m.burble --append")[0] == 0
    assert burble("read m.burble")[1] == BARN.splitlines()
    assert "Forgot 1 passage" in burble("forget m.burble --source owls.txt")[2]
    assert Path("m.burble").read_bytes().count(b"owls") == 0
    assert "Nothing in" in burble("forget m.burble", "never said")[2]
    burble("forget m.burble --author ann")
    assert burble("read m.burble")[1] == TINY.splitlines()[1:]


def test_appending_one_author_keeps_what_the_model_had(burble):
    burble("train owls.txt -o m.burble --unit char")
    burble("train chat.csv -o m.burble --append --author bob")
    assert burble("read m.burble")[1] == BARN.splitlines()[:0:-1]
    assert Model.load("m.burble").info().unit == "char"


def test_read_and_info_show_authors(burble):
    assert json.loads(burble("read chat.csv --json --author ANN")[1][0]) == {
        "text": TINY.splitlines()[0],
        "author": "Ann",
        "source": "chat.csv",
    }
    assert "        1  Bob" in burble("info chat.csv")[1]
    burble("train chat.csv -o m.burble")
    summary = json.loads(burble("info m.burble --json")[1][0])
    assert (summary["formats"], summary["authors"], summary["tokens"]) == (
        {"burble model": 1},
        {"Ann": 1, "Bob": 1},
        12,
    )
    assert "Ann, Bob" in burble("read m.burble --author cy")[2]


def test_suggest_chat_and_explain(burble):
    assert burble("suggest tiny.txt", "sat on")[1] == ["cold\t0.5", "warm\t0.5"]
    assert burble("chat tiny.txt", stdin="any logs?\nso warm\n")[1] == [A, B]
    expected = [A, "  red cats sat on  (Ann, chat.csv)", "  sat on cold logs  (Bob, chat.csv)"]
    assert burble("explain chat.csv", A)[1] == burble("explain chat.csv -", stdin=A)[1] == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("generate missing.txt -o out.txt", "missing.txt"),
        ("generate empty.txt", "empty.txt"),
        ("generate picture.png", "picture.png"),
        ("generate tiny.txt --order 13", "--order must be a whole number from 1 to 12"),
        ("generate tiny.txt --order two", "--order"),
        ("generate tiny.txt -n 2 --words 5", "Choose one"),
        ("generate tiny.txt --weights 1,2", "--weights needs one number"),
        ("generate cut.burble", "cut.burble: the model is truncated"),
        ("generate foreign.burble", "foreign.burble: it is not a burble model"),
        ("generate m.burble --unit char", "--unit 'word'"),
        ("generate tiny.txt -o ./tiny.txt", "one of the sources"),
        ("generate . -o barn.txt", "one of the sources"),
        ("read tiny.txt -o tiny.txt", "one of the sources"),
        ("train m.burble tiny.txt -o m.burble", "one of the sources"),
        ("train tiny.txt -o barn.txt", "barn.txt: it is not a model"),
        ("generate tiny.txt -o m.burble", "m.burble: it is a model"),
        ("train tiny.txt -o nowhere/m.burble", "nowhere/m.burble: cannot write"),
        ("train tiny.txt missing.txt -o m.burble --append", "missing.txt"),
        ("forget tiny.txt --author ann", "tiny.txt: it is not a burble model"),
        pytest.param("train tiny.txt -o /dev/full", "No space left", marks=posix),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(burble, command, message):
    Model.from_text(TINY).save("m.burble")
    Path("cut.burble").write_bytes(Path("m.burble").read_bytes()[:200])
    Path("foreign.burble").write_text(TINY)
    Path("empty.txt").touch()
    Path("picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, lines, notes = burble(command)
    assert (status, lines, notes.count("\n")) == (2, [], 1)
    assert message in notes
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_version_and_help(burble):
    assert burble("--version")[1] == [f"burble {__version__}"]
    for name in COMMANDS:
        assert any(f"burble {name} " in line and "Usage" not in line for line in burble(f"{name} --help")[1])


def test_every_option_of_the_library_is_a_flag():
    names = {parameter.name for parameter in cli.get_command(None, "generate").params}
    assert {field.name for kind in (Options, ReadOptions) for field in fields(kind)} - names == {"accept"}


def test_a_bar_is_drawn_for_long_work_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda is_terminal=is_terminal: is_terminal)
        with progress.Progress() as report:
            report("Learning", 1, 2)
        assert ("50%" in capsys.readouterr().err) == is_terminal


@posix
@pytest.mark.parametrize(
    "stop", [lambda process: process.stdout.close(), lambda process: process.send_signal(signal.SIGINT)]
)
def test_a_closed_pipe_and_ctrl_c_end_quietly(examples, stop):
    command = [*BURBLE, "generate", examples / "verse.txt", "-n", "100000000"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=restore) as process:
        process.stdout.readline()
        stop(process)
        if not process.stdout.closed:
            process.stdout.read()
        assert process.stderr.read().strip() == b""
    assert process.returncode in (130, 141)


@posix
def test_a_full_disk_behind_standard_output(examples):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*BURBLE, "generate", examples / "verse.txt"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"burble: standard output: No space left on device.\n")


@posix
def test_a_terminal_gets_colour_but_none_of_the_sources_escapes(tmp_path):
    (tmp_path / "odd.txt").write_text(TINY.replace("cats", "cats\x1b]0;title"))
    ours, theirs = os.openpty()
    for command in (["read"], ["explain", "cats\x1b]0;title sat on"]):
        arguments = [*BURBLE, command[0], tmp_path / "odd.txt", *command[1:]]
        subprocess.run(arguments, stdout=theirs, check=True, env=os.environ | {"NO_COLOR": ""})
    shown = os.read(ours, 10_000)
    assert b"\x1b[36m" in shown
    assert b"\x1b]" not in shown


def test_plain_text_needs_no_readers_library(examples):
    script = "import sys, burble.cli; burble.Model.from_files(sys.argv[1]).sentence(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, examples / "lighthouse.txt"], text=True).split()
    assert not {"regex", "lxml", "libipld", "markdown_it"} & set(modules)


def test_appends_at_the_same_time_all_land(tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.txt").write_text(f"line {number}")
    commands = [[*BURBLE, "train", f"{number}.txt", "-o", "m.burble", "--append"] for number in range(4)]
    processes = [subprocess.Popen(command, cwd=tmp_path) for command in commands]
    assert [process.wait() for process in processes] == [0] * 4
    assert Model.load(tmp_path / "m.burble").info().passages == 4
    assert not list(tmp_path.glob(".*"))


@posix
def test_a_killed_edit_does_not_block_the_next(tmp_path):
    script = "import os; from burble.writing import editing\nwith editing('m.burble'): os.kill(os.getpid(), 9)"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    command = [*BURBLE, "train", "-", "-o", "m.burble", "--append"]
    assert subprocess.run(command, input=b"a b", cwd=tmp_path, timeout=60).returncode == 0


def test_passages_of_whole_documents_keep_to_one_line(burble):
    assert burble("read barn.txt --split document")[1] == [BARN.replace("\n", " ")]
    assert len(burble("generate barn.txt --split document -n 9")[1]) == 9


def test_a_seeded_chat_does_not_repeat_one_answer(burble):
    assert len(set(burble("chat barn.txt --seed 1", stdin="xyzzy\n" * 9)[1])) > 1


def test_not_copying_takes_a_model(burble):
    Model.from_text(A).save("posted.burble")
    assert set(burble("generate tiny.txt -n 20 --not-copying posted.burble")[1]) == {B}


@posix
@pytest.mark.parametrize("redirection", [">&-", "<&-", "-o /dev/stdout >> log"])
def test_odd_standard_streams_do_no_harm(tmp_path, redirection):
    (tmp_path / "log").write_text(TINY + "\n")
    (tmp_path / "tiny.txt").write_text(TINY)
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *BURBLE, "generate", "tiny.txt"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "log").read_text().startswith(TINY)


def test_the_launcher_runs_before_numpy_is_imported():
    script = "import sys, burble.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
