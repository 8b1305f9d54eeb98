"""`burble serve` under load on loopback, beside the same server with markovify behind it.

Debian's wrk keeps 32 clients asking for sentences at order 2, under markovify's copy rule, with no seed. The cost is
the time of a run over the sentences delivered in it. An error, a timeout or a short answer stops the benchmark.
Memory is the server's resident size at the end of a longer run, against its size after the first third of that.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
from harness import Figure, megabytes

RULE = {"order": 2, "max_copy": 0.7, "max_copy_words": 15}
CLIENTS, SECONDS, SOAK_SECONDS = 32, 5, 21
TARGET, FLAT = 20, 0.95
SCRIPT = """
wrk.method, wrk.body, wrk.headers["Content-Type"] = "POST", [[%s]], "application/json"
function done(run)
  local e = run.errors
  print(run.requests, run.duration, e.connect + e.read + e.write + e.status + e.timeout)
end
"""


@contextmanager
def serving(*arguments):
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            server.url = server.stdout.readline().strip() + "api/generate"
            yield server
        finally:
            server.kill()


def cost(server, n, seconds=SECONDS):
    body = RULE | {"n": n}
    # This also waits until the server has finished what the last run left it.
    assert len(httpx.post(server.url, json=body, timeout=120, trust_env=False).json()["texts"]) == n
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        print(SCRIPT % json.dumps(body), file=script, flush=True)
        command = ["wrk", "-t1", f"-c{CLIENTS}", f"-d{seconds}", "--timeout=120", "-s", script.name, server.url]
        requests, microseconds, errors = map(int, subprocess.check_output(command, text=True).split()[-3:])
    assert not errors, f"{errors} of {requests} requests failed"
    return microseconds / 1e6 / (requests * n)


def figures(texts):
    if not shutil.which("wrk"):
        sys.exit("The web benchmark needs: sudo apt-get install wrk")
    for size, counts, target in (("0.8M", (1, 5), TARGET), ("10k", (1, 5, 100), None)):
        with serving(Path(__file__).with_name("web_markovify.py"), texts[size]) as peer:
            theirs = {n: cost(peer, n) for n in counts}
            their_memory = megabytes("VmRSS", peer.pid)
        with serving("-m", "burble", "serve", texts[size], "--split", "line", "--port", "0") as server:
            for n in counts:
                job = f"a sentence, {n} to a request, {CLIENTS} clients"
                yield Figure(job, "web", size, cost(server, n), "markovify", theirs[n], target)
            if target:
                cost(server, 5, SOAK_SECONDS // 3)
                early = megabytes("VmRSS", server.pid)
                cost(server, 5, SOAK_SECONDS * 2 // 3)
                job, late = f"memory after {SOAK_SECONDS} s of load", megabytes("VmRSS", server.pid)
                yield Figure(job, "web", size, late, f"itself after {SOAK_SECONDS // 3} s", early, FLAT, "MB")
                yield Figure(job, "web", size, late, "markovify", their_memory, None, "MB")
