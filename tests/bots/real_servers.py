"""Start the servers that .ci/bot-servers installs. Each listens on loopback, and knows of no other host."""

import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
from bots.bot_helpers import eventually
from needs import need

INSTALLED = Path(os.environ.get("BURBLE_BOT_SERVERS", "/var/cache/burble-bot-servers"))


def installed(name):
    need((INSTALLED / name / "installed").exists(), f"{name}, which .ci/bot-servers installs")
    return INSTALLED / name


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port=None, **options):
    def is_listening():
        assert process.poll() is None, f"{command[0]} ended"
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.STDOUT} | options
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        if port:
            eventually(is_listening, 120)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(3)
        process.kill()
        process.wait()


@contextmanager
def snac(folder):
    """Gives the address, and a function that makes an account and returns its token."""
    program, port, data = installed("snac") / "usr/bin/snac", free_port(), folder / "snac"
    url = f"http://127.0.0.1:{port}"
    answers = f"127.0.0.1\n{port}\n127.0.0.1:{port}\n\n\n"
    subprocess.run([program, "init", data], input=answers, text=True, check=True, capture_output=True)
    settings = json.loads((data / "server.json").read_text()) | {"protocol": "http", "num_threads": 32}
    (data / "server.json").write_text(json.dumps(settings))

    def new_token(name):
        said = subprocess.check_output([program, "adduser", data, name], text=True)
        login = {"login": name, "passwd": re.search(r"password is (\S+)", said)[1]}
        return httpx.post(f"{url}/oauth/x-snac-get-token", data=login).text.strip()

    with running([program, "httpd", data], port):
        yield url, new_token


@contextmanager
def mastodon_mock(folder):
    program, port = installed("mastodon_mock") / "bin/mastodon_mock", free_port()
    with running([program, "serve", "--in-memory", "--demo", "--host", "127.0.0.1", "--port", port], port, cwd=folder):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def bluesky_stack():
    home = installed("bluesky")
    programs, postgres, redis = home / "programs/bin", free_port(), free_port()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        owner = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            shutil.chown(folder, "nobody")
            owner["user"] = "nobody"
        subprocess.run(
            [programs / "initdb", "-NA", "trust", "-U", "pg", "pg"], check=True, capture_output=True, **owner
        )
        database = [programs / "postgres", "-FD", "pg", "-h", "127.0.0.1", "-p", postgres, "-k", folder]
        stack.enter_context(running(database, postgres, **owner))
        cache = [programs / "redis-server", "--bind", "127.0.0.1", "--port", redis, "--save", ""]
        stack.enter_context(running(cache, redis, cwd=folder))
        eventually(lambda: not subprocess.call([programs / "pg_isready", "-qh", "127.0.0.1", "-p", str(postgres)]))
        env = {
            "TMPDIR": str(folder),
            "DB_POSTGRES_URL": f"postgresql://pg@127.0.0.1:{postgres}/postgres",
            "REDIS_HOST": f"127.0.0.1:{redis}",
        }
        log, script = folder / "node.log", Path(__file__).with_name("bluesky_stack.mjs")
        output = stack.enter_context(log.open("w"))
        node = stack.enter_context(running([programs / "node", script, home], env=env, cwd=folder, stdout=output))

        def address():
            assert node.poll() is None, log.read_text()
            return re.search(r"PDS (\S+)\n", log.read_text())

        yield eventually(address, 180)[1]
