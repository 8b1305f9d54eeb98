"""burble serve, as a process."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from needs import need

from burble import Model
from burble.cli.serve import command

ROOT = Path(__file__).resolve().parents[2]
SERVE = [sys.executable, "-m", "burble", "serve"]


@contextmanager
def serving(*arguments, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SERVE, "--port", "0", *arguments], text=True, **pipes, **settings) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", address), process.stderr.read()
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                client.process = process
                yield client
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


def test_it_serves_its_sources_on_loopback_within_its_limits(chat):
    with serving(chat, "--author", "ann", "--max-n", "7", "--allow-host", "burble.example") as api:
        texts = api.post("/api/generate", json={"n": 7, "seed": 1}).json()["texts"]
        assert texts == Model.from_files(chat, author="ann").sentences(7, seed=1)
        assert api.post("/api/generate", json={"n": 8}).status_code == 400
        assert api.get("/api/models/default").json()["reading"] == {"author": "ann"}
        statuses = [api.get("/", headers={"host": host}).status_code for host in ("burble.example", "192.0.2.7")]
        assert statuses == [200, 403]


def test_ctrl_c_in_the_middle_of_a_request_gives_no_traceback():
    with socket.socket() as stalled, serving() as api:
        stalled.connect((api.base_url.host, api.base_url.port))
        stalled.sendall(b"POST /api/generate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
        assert api.get("/api/about").status_code == 200


def test_a_visitors_authors_are_not_named_on_the_terminal(chat):
    with serving() as api:
        text = chat.read_bytes() + b"04/03/2024, 11:00 - Shy Cy: hello\n"
        key = api.post("/api/models", files={"files": ("chat.txt", text)}).json()["id"]
        assert api.post("/api/dialogue", json={"model": key}).status_code == 200
        api.process.terminate()
        assert "Shy Cy" not in api.process.stderr.read()


def test_other_machines_can_be_allowed_the_download(chat):
    for flags, status in (([], 403), (["--allow-download"], 200)):
        with serving(chat, *flags) as api:
            assert api.get("/api/models/default/file", headers={"x-forwarded-for": "192.0.2.7"}).status_code == status


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGQUIT", "SIGINT"])
def test_a_signal_in_an_upload_leaves_no_text_on_disk(tmp_path, name):
    (scratch := tmp_path / "scratch").mkdir()
    # Python runs this at start-up. It holds the learner back, so that the signal finds the upload unfinished.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, time\nif 'burble.web.learner' in sys.orig_argv: time.sleep(50)"
    )
    env = os.environ | {"TMPDIR": str(scratch), "PYTHONPATH": str(tmp_path)}
    number = getattr(signal, name)
    with (
        ThreadPoolExecutor() as pool,
        serving(env=env, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as api,
    ):
        sent = pool.submit(api.post, "/api/models", files={"files": ("diary.txt", b"hidden words")})
        while not list(scratch.rglob("diary.txt")):
            assert not sent.done()
            time.sleep(0.02)
        api.process.send_signal(number)
        assert api.process.wait(40) == 128 + number
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("by_uv", "times_on_path", "is_bare"), [(False, 1, True), (False, 0, False), (True, 1, False), (True, 2, True)]
)
def test_the_command_shown_is_one_that_the_users_shell_finds(serve, monkeypatch, by_uv, times_on_path, is_bare):
    scripts = sysconfig.get_path("scripts")
    monkeypatch.setenv("PATH", os.pathsep.join([scripts] * times_on_path))
    monkeypatch.setenv("UV", "uv")
    if not by_uv:
        monkeypatch.delenv("UV")
    assert serve().get("/api/about").json()["command"] == ["burble" if is_bare else str(Path(scripts, "burble"))]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--port", "{taken}"], "is in use. Name another with --port"),
        (["--port", "0", "missing.txt"], "missing.txt does not exist"),
        (["--author", "ann"], "--author says how to read a SOURCE"),
        (["--max-seconds", "0"], "--max-seconds"),
    ],
)
def test_bad_usage(arguments, words):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = [argument.format(taken=taken.getsockname()[1]) for argument in arguments]
        done = subprocess.run([*SERVE, *arguments], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_a_missing_extra_is_named():
    script = "import sys, burble.cli; sys.modules['uvicorn'] = None; burble.cli.main(['serve', '--port', '0'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert "pip install '.[web]'" in done.stderr


def test_the_wheel_holds_the_page_and_the_samples(tmp_path):
    need(shutil.which("uv"), "uv to build the wheel")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    (tmp_path / "burble/web/static/unpacked.txt").touch()  # shows that this copy is the one that runs
    with serving(cwd=tmp_path) as api:
        files = [f"/static/{path.name}" for path in (ROOT / "src/burble/web/static").iterdir()]
        for path in ["/", "/samples/names", "/static/unpacked.txt", *files]:
            assert api.get(path).status_code == 200
        assert api.post("/api/generate", json={"contains": "goat"}).status_code == 200
        assert api.post("/api/tune", data={"bars": 2}).status_code == 200


def test_the_manual_has_every_route_and_flag(api):
    manual = (ROOT / "docs/web.md").read_text(encoding="utf-8")
    flags = [parameter.opts[0] for parameter in command.params if parameter.opts[0].startswith(("--max", "--allow"))]
    assert [name for name in [*api.get("/openapi.json").json()["paths"], *flags] if name not in manual] == []


def test_the_manuals_requests_succeed(api, examples, tmp_path):
    need(shutil.which("curl"), "curl")
    (tmp_path / "examples").symlink_to(examples)
    lines, answers = re.findall(r"(?m)^curl (.*)", (ROOT / "docs/web.md").read_text(encoding="utf-8")), ""
    for line in lines:
        line = line.replace("$api", f"{api.base_url}api").replace(
            "THE-ID", "".join(re.findall('"id":"(.*?)"', answers))
        )
        answers += subprocess.check_output(f"curl -sSf --noproxy '*' {line}", shell=True, cwd=tmp_path, text=True)
    assert '{"texts":["we love fish"]}' in answers
    assert (tmp_path / "tune.mid").read_bytes().startswith(b"MThd")
