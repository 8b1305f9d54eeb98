"""What the command line does for Windows, on any system. `.ci/windows` runs it on Windows' own Python."""

import errno
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from reference import BARN, TINY, A, B

from burble.__main__ import run
from burble.cli import output


class Console:
    """The calls of kernel32 that burble makes."""

    def __init__(self):
        self.mode, self.code_page, self.is_old = 3, 437, False
        self.GetStdHandle = lambda number: number
        self.GetConsoleOutputCP = lambda: self.code_page

    def GetConsoleMode(self, handle, mode):
        mode._obj.value = self.mode
        return True

    def SetConsoleMode(self, handle, mode):
        if not self.is_old:
            self.mode = mode
        return not self.is_old


@pytest.fixture
def console(monkeypatch):
    console = Console()
    monkeypatch.setattr(output, "ON_WINDOWS", True)
    monkeypatch.setattr(output, "_kernel32", lambda: console)
    monkeypatch.delenv("NO_COLOR", raising=False)
    output._warn_of_garbling.cache_clear()
    return console


def test_wildcards_name_sources_in_order(burble, console):
    assert burble("read *.txt")[1] == [*BARN.splitlines(), BARN.splitlines()[2], *TINY.splitlines()]
    Path("posted.log").write_text(A)
    assert set(burble("generate t?ny.txt -n 20 --not-copying *.log")[1]) == {B}
    assert burble("read *.pdf") == (2, [], "burble: *.pdf: no file matches it.\n")


def test_brackets_and_texts_are_not_patterns(burble, console):
    Path("tiny.txt").rename("[b]arn.txt")
    assert burble("read [b]arn.txt")[1] == burble("read [b]*")[1] == TINY.splitlines()
    assert burble("explain barn.txt *.txt")[1][0] == "*.txt"


def test_a_tilde_is_the_home_folder(burble, console, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert burble("train ~/chat.csv -o ~/m.burble")[0] == burble("forget ~/m.burble --author ann")[0] == 0
    assert burble("read m.burble")[1] == TINY.splitlines()[1:]


def test_elsewhere_the_shell_has_had_its_turn(burble, monkeypatch):
    monkeypatch.setattr(output, "ON_WINDOWS", False)
    assert burble("read *.txt")[0] == 2


@pytest.mark.parametrize(("on_windows", "status"), [(True, 141), (False, 2)])
def test_an_invalid_write_is_a_closed_pipe(burble, monkeypatch, on_windows, status):
    def write(content):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(output, "ON_WINDOWS", on_windows)
    with Path(os.devnull).open("wb") as null, monkeypatch.context() as patch:
        closed = SimpleNamespace(write=write, isatty=bool)
        patch.setattr(sys, "stdout", SimpleNamespace(buffer=closed, fileno=null.fileno))
        assert burble("read tiny.txt")[0] == status


def test_chat_names_the_key_that_ends_input(burble, console, monkeypatch):
    monkeypatch.setattr("burble.cli.chat.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    assert "Ctrl-Z, then Enter" in burble("chat tiny.txt")[2]


@pytest.mark.parametrize("is_old", [False, True])
def test_colour_needs_a_console_that_agrees_to_it(burble, console, monkeypatch, is_old):
    console.is_old = is_old
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert ("\x1b[" in burble("explain tiny.txt", A)[1][1]) == (not is_old)
    assert console.mode == (3 if is_old else 3 | 4)


@pytest.mark.parametrize(("text", "code_page", "notes"), [("café", 437, 1), ("cafe", 437, 0), ("café", 65001, 0)])
def test_a_pipe_that_could_garble_gets_one_note(console, monkeypatch, capsys, text, code_page, notes):
    console.code_page = code_page
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as far_end:
        with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", pipe)
            output.write_lines([text] * 3)
        assert far_end.read() == f"{text}\n".encode() * 3
    assert capsys.readouterr().err.count("PowerShell") == notes


def test_a_byte_order_mark_is_no_part_of_a_piped_line(burble):
    assert burble("explain tiny.txt -", stdin=f"\ufeff{A}\r\n")[1][0] == A


def test_redirected_notes_are_utf8(monkeypatch, tmp_path):
    monkeypatch.setattr("burble.__main__.gc", SimpleNamespace(disable=bool, freeze=bool, enable=bool))
    monkeypatch.setattr("burble.cli.main", lambda: output.note("文書"))
    with (tmp_path / "notes").open("w", encoding="cp1252") as notes, monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stderr", notes)
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        run()
    assert (tmp_path / "notes").read_text(encoding="utf-8") == "文書\n"


def test_output_that_is_captured_in_memory_gets_no_note(burble, console):
    assert burble("read -", stdin="café") == (0, ["café"], "")


@pytest.mark.parametrize(("refusals", "status"), [(2, 0), (3, 2)])
def test_a_file_that_another_program_has_open_is_tried_again(burble, monkeypatch, refusals, status):
    errors, replace = [PermissionError(errno.EACCES, "Access is denied")] * refusals, Path.replace

    def refusing(draft, target):
        if errors:
            raise errors.pop()
        return replace(draft, target)

    monkeypatch.setattr("burble.writing._PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", refusing)
    assert burble("read tiny.txt -o out.txt")[0] == status
    assert [path.name for path in Path().glob("*out.txt*")] == ([] if status else ["out.txt"])
