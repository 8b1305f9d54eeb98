"""The command line on Windows' own Python, beside the same commands on Linux. `.ci/windows` runs these."""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import termios
import tty
from contextlib import contextmanager
from pathlib import Path
from shlex import split

import httpx
import pytest

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
PYTHON = ["wine", os.environ["WINDOWS_PYTHON"]]
WINDOWS = [*PYTHON, "-m", "burble"]
LINUX = [sys.executable, "-m", "burble"]

# No code page holds all of these.
ZOE = "Zoë sat on тёплых mats"
LUKASZ = "Łukasz sat on cold λόγοι"
BLEND = "Zoë sat on cold λόγοι"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (home := tmp_path / "Zoë's 文書").mkdir()
    monkeypatch.chdir(home)
    copies = {"lighthouse.txt": "маяк.txt", "states.txt": "州.txt", "mood.csv": "διάθεση.csv", "tunes.mid": "曲.mid"}
    for example, name in copies.items():
        shutil.copy(EXAMPLES / example, name)
    Path("café [1]").mkdir()
    Path("café [1]/Ä.txt").write_text(ZOE + "\r\n")
    Path("café [1]/Ж.txt").write_text(LUKASZ + "\r\n", encoding="utf-16")  # as PowerShell writes
    Path("чат.csv").write_text(f"author,text\r\nZoë,{ZOE}\r\nŁukasz,{LUKASZ}\r\n", encoding="utf-8-sig")
    Path("бот.toml").write_text('platform = "discord"\nsources = ["чат.csv"]\n')


def run(command, system=WINDOWS, stdin=b"", status=0):
    done = subprocess.run([*system, *split(command)], input=stdin, capture_output=True, timeout=300)
    assert done.returncode == status, done.stderr.decode(errors="replace")
    return done.stdout.decode(), done.stderr.decode().replace("\r\n", "\n")


@contextmanager
def console(*command):
    """A program in Wine's console. Gives a function that types, waits for a text, and returns all shown so far."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (50, 250))
    tty.setraw(theirs)  # keys are for Wine to interpret, also those typed before it listens
    shown = bytearray()

    def exchange(typed, awaited):
        os.write(ours, typed.encode())
        while True:
            text = re.sub(r"\x1b\[\d*C", " ", shown.decode(errors="ignore"))
            if awaited in (text := re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", text)):
                return text
            assert select.select([ours], [], [], 60)[0], text
            shown.extend(os.read(ours, 10_000))

    with subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            yield exchange, process
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize(
    "command",
    [
        "generate маяк.txt -n 200 --seed 1",
        "generate маяк.txt --words 300 --seed 2",
        "generate маяк.txt --start 'my aunt' --contains walrus --seed 3",
        "generate чат.csv --start Zoë --json",
        "read 'café [1]' чат.csv",
        "info чат.csv",
        "suggest чат.csv 'sat on'",
        "dialogue чат.csv -n 4 --max-copy 1 --seed 1",
        f"explain чат.csv '{BLEND}'",
        f"score чат.csv '{BLEND}'",
        f"whose чат.csv '{ZOE}'",
        "counts чат.csv",
        "names 州.txt -n 20 --seed 1",
        "poem маяк.txt --form haiku --seed 1",
        "chain διάθεση.csv --steps 2",
        "draw чат.csv --to dot",
    ],
)
def test_a_command_prints_what_it_does_on_linux(command):
    printed = run(command)
    assert printed[0]
    assert printed == run(command, LINUX)


def test_a_model_is_trained_edited_and_read_on_either_system():
    assert run("train чат.csv -o 模型.burble")[1].startswith("Saved 模型.burble: 2 passages")
    run("train маяк.txt -o 模型.burble --append", LINUX)
    run("train 'café [1]' -o 模型.burble --append")
    run("forget 模型.burble --source маяк.txt")
    run("forget 模型.burble --author Łukasz")
    run(r"forget 模型.burble --source 'café [1]\Ä.txt'")
    run("forget 模型.burble --source 'café [1]/Ж.txt'", LINUX)
    assert run("read 模型.burble")[0] == run("read 模型.burble", LINUX)[0] == ZOE + "\n"


def test_appends_at_the_same_time_all_land():
    command = [*WINDOWS, *split("train чат.csv -o 模型.burble --append")]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    processes = [subprocess.Popen(command, **quiet) for _ in range(3)]
    notes = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0] * 3, notes
    assert len(run("read 模型.burble", LINUX)[0].splitlines()) == 6
    assert not list(Path().glob(".*"))


def test_a_file_that_is_open_for_a_moment_is_still_replaced():
    script = (
        "import threading, burble.writing as w; threading.Timer(0.5, open('州.txt').close).start()\n"
        "with w.replacing('州.txt') as file: file.write(b'new')"
    )
    run("", [*PYTHON, "-c", script])
    assert Path("州.txt").read_text() == "new"


def test_a_tune_is_the_same_file():
    run("music 曲.mid --seed 1 -o 新.mid")
    run("music 曲.mid --seed 1 -o linux.mid", LINUX)
    assert Path("新.mid").read_bytes() == Path("linux.mid").read_bytes()


@pytest.mark.parametrize("what", ["чат.csv", "διάθεση.csv --kind heatmap", "маяк.txt --kind cloud --word the"])
def test_pictures(what):
    run(f"draw {what} -o 絵.png")
    assert Path("絵.png").read_bytes().startswith(b"\x89PNG\r\n")


def test_pdf_and_parquet():
    import pandas
    from reportlab.pdfgen.canvas import Canvas

    pandas.DataFrame({"text": [ZOE]}).to_parquet("表.parquet")
    page = Canvas("本.pdf")
    page.drawString(99, 99, "The café is shut.")
    page.save()
    assert run("read 表.parquet 本.pdf")[0] == f"{ZOE}\nThe café is shut.\n"


def test_a_bot_is_set_up_and_previewed():
    run(r"bot init новый.toml --platform discord --source '.\маяк.txt'")
    assert len(run("bot preview новый.toml -n 2")[0].splitlines()) == 2
    assert "sat on" in run("bot preview бот.toml -n 1")[0]


def test_the_server_answers_and_learns_an_upload():
    with console(*WINDOWS, "serve", "чат.csv", "--port", "0") as (exchange, process):
        address = re.search(r"http://[\d.:]+", exchange("", "Ctrl-C"))[0]
        with httpx.Client(base_url=address, trust_env=False, timeout=40) as client:
            assert client.get("/").headers["content-type"].startswith("text/html")
            assert BLEND in json.dumps(client.post("/api/generate", json={"start": "Zoë"}).json(), ensure_ascii=False)
            learned = client.post("/api/models", files={"files": ("чат?.csv", Path("чат.csv").read_bytes())})
            assert learned.is_success, learned.text
            assert [author["name"] for author in learned.json()["authors"]] == ["Zoë", "Łukasz"]
        process.send_signal(signal.SIGINT)  # which Wine turns into Ctrl-C
        assert process.wait(60) in (0, 130)


def test_wildcards_name_files_and_leave_text_alone():
    assert run(r"read 'café [1]\*.txt'")[0] == f"{ZOE}\n{LUKASZ}\n"
    assert run("explain ча?.csv *.csv")[0].startswith("*.csv\n")
    assert "*.無" in run("generate *.無", status=2)[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp437"])  # the last is what `echo` writes in cmd
def test_piped_lines(encoding):
    assert run("explain чат.csv -", stdin="Zoë sat\r\n".encode(encoding))[0].startswith("Zoë sat\n")


def test_a_piped_source_and_an_output_file():
    run("generate - --start Zoë -o 出力.txt", stdin=f"{ZOE}\r\n{LUKASZ}\r\n".encode())
    assert Path("出力.txt").read_bytes() == f"{BLEND}\n".encode()
    assert "one of the sources" in run("generate маяк.txt -o МАЯК.TXT", status=2)[1]
    assert run("generate маяк.txt -o NUL") == ("", "")


@pytest.mark.parametrize("name", ["a?.txt", "nowhere/a.txt", "café [1]"])
def test_a_name_that_cannot_be_written_gets_one_line(name):
    assert re.fullmatch(rf"burble: {re.escape(name)}: .*\n", run(f"generate маяк.txt -o '{name}'", status=2)[1])


def test_a_closed_pipe_ends_quietly():
    command = "-m burble generate маяк.txt -n 100000000"
    with subprocess.Popen([*PYTHON, *split(command)], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    # A pipe that Windows' Python has made fails in another way.
    script = (
        "import subprocess as s, sys; p = s.Popen([sys.executable, *sys.argv[1:]], stdout=s.PIPE); "
        "p.stdout.readline(); p.stdout.close(); sys.exit(p.wait())"
    )
    assert run(command, [*PYTHON, "-c", script], status=141) == ("", "")


def test_a_chat_in_the_console_ends_with_the_key_that_it_names():
    with console(*WINDOWS, "chat", "чат.csv") as (exchange, process):
        exchange("", "Ctrl-Z")
        exchange("тёплых\r", "Łukasz sat on тёплых")
        exchange("\x1a\r", "")
        assert process.wait(60) == 0


def test_a_pipe_from_the_console_gets_advice_where_it_could_garble():
    script = "import subprocess as s, sys; s.run([sys.executable, *sys.argv[1:]], stdout=s.PIPE); print('Done')"
    for source, is_advised in (("чат.csv", True), ("州.txt", False)):
        with console(*PYTHON, "-c", script, "-m", "burble", "read", source) as (exchange, _):
            assert ("PowerShell" in exchange("", "Done")) == is_advised


def test_colour_comes_only_once_the_console_is_told_to_obey_it():
    # Wine 8 keeps that mode, but does not act on it, so the mode is what can be checked.
    script = (
        "import atexit, ctypes, burble.__main__; k, mode = ctypes.windll.kernel32, ctypes.c_ulong(); "
        "atexit.register(lambda: k.GetConsoleMode(k.GetStdHandle(-11), ctypes.byref(mode)) "
        "and print('Obeys:', bool(mode.value & 4), 'Done')); burble.__main__.run()"
    )
    with console(*PYTHON, "-c", script, "explain", "чат.csv", "sat on") as (exchange, _):
        assert "Obeys: True" in exchange("", "Done")
