import io
import sys
from pathlib import Path

import pytest
from reference import BARN, TINY

from burble.cli import main


@pytest.fixture
def burble(tmp_path, monkeypatch, capsys):
    """Run a command in a folder of small sources. Gives its status, lines of output, and notes."""
    monkeypatch.chdir(tmp_path)
    Path("tiny.txt").write_text(TINY)
    Path("barn.txt").write_text(BARN)
    Path("owls.txt").write_text(BARN.splitlines()[2])
    Path("chat.csv").write_text("author,text\nAnn,{}\nBob,{}\n".format(*TINY.splitlines()))

    def run(command, *more, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *more])
        out, err = capsys.readouterr()
        return stop.value.code, out.splitlines(), err

    return run
