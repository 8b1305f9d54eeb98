"""Time burble beside its peers, and print the ratios.

uv run --group bench benchmarks/speed.py [--only WORD] [--repeats N]
"""

import argparse
import compileall
import subprocess
import sys
import sysconfig
import tempfile
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

from speed_texts import write_texts


class Row(NamedTuple):
    """Passes if the peer's cost is at least `target` times burble's."""

    title: str
    job: str
    size: str
    peer: str
    target: float | None = None
    peer_job: str | None = None
    peer_size: str | None = None


ROWS = [
    Row("learn, up to the first sentence", "learn", "0.8M", "markovify", 5),
    Row("learn, up to the first sentence", "learn", "0.8M", "dictionary", 2),
    Row("learn, up to the first sentence", "learn", "0.8M", "dadadodo", 2),
    Row("learn, up to the first sentence", "learn", "5M", "markovify"),
    Row("added memory", "memory", "0.8M", "markovify", 3),
    Row("added memory", "memory", "5M", "markovify"),
    Row("a new sentence, of many", "sentences", "0.8M", "markovify", 300),
    Row("a new sentence, of many", "sentences", "10k", "markovify", 15),
    Row("a new sentence, of many", "sentences", "5M", "markovify"),
    Row("`sentence()` in a loop", "loop", "0.8M", "markovify", 200),
    Row("`sentence()` in a loop", "loop", "10k", "markovify", 5),
    Row("a word, with no copy check", "words", "0.8M", "markovify", 12),
    Row("a word, with no copy check", "words", "0.8M", "dadadodo", 5),
    Row("a word, with no copy check", "words", "0.8M", "dictionary", 2),
    Row("a word of one long walk, with no copy check", "running", "0.8M", "dictionary", 2),
    Row("size of the saved model", "save", "0.8M", "markovify", 1),
    Row("load, up to the first sentence", "load", "0.8M", "markovify", 20),
    Row("a sentence at default settings", "defaults", "0.8M", "markovify", 10),
    Row("a sentence at default settings", "defaults", "10k", "markovify"),
    Row("a sentence with `start`", "start", "0.8M", "markovify", 50),
    Row("a sentence of exactly 12 words", "length", "0.8M", "markovify", 50),
    Row("a sentence with `max_chars=60`", "short", "0.8M", "markovify", 50),
    Row("`contains` a new rare word, against a plain sentence", "contains", "0.8M", "markovify", 1),
    Row("`end` on a new rare word, against a plain sentence", "end", "0.8M", "markovify", 1),
    Row("`reply` to a new rare word, against a plain sentence", "reply", "0.8M", "markovify", 1),
    Row("one `learn`, then a sentence", "add", "0.8M", "markovify", 2),
    Row("1,000 `learn`, then a sentence, against training", "add_many", "0.8M", "burble", 1, peer_job="learn"),
    Row("`suggest`, against itself on 10k", "suggest", "5M", "burble", 1 / 3, peer_size="10k"),
    Row("the whole command", "command", "10k", "import numpy", 1 / 3),
    Row("the whole command, on text with curly quotes", "command", "10k-curly", "import numpy", 1 / 3),
    Row("the whole command", "command", "0.8M", "import numpy"),
]


def wall_time(command: list[str | Path]) -> float:
    def run() -> float:
        began = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    return median(run() for _ in range(7))


def measure(peer: str, job: str, text: Path) -> float:
    if job == "command":
        script = Path(sysconfig.get_path("scripts"), "burble")
        return wall_time([script, "generate", text] if peer == "burble" else [sys.executable, "-c", peer])
    if job == "load":
        measure(peer, "save", text)
    return float(subprocess.check_output([sys.executable, Path(__file__).with_name("speed_jobs.py"), peer, job, text]))


def shown(cost: float, job: str) -> str:
    if job in ("memory", "save"):
        return f"{cost:.3g} MB" if cost < 999 else f"{cost:,.0f} MB"
    scale, unit = next(pair for pair in ((1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")) if cost * pair[0] >= 1)
    return f"{cost * scale:.3g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", default=[], metavar="JOB", choices=sorted({row.job for row in ROWS}))
    parser.add_argument("--repeats", type=int, default=3, help="processes for each figure, of which the median counts")
    arguments = parser.parse_args()
    # An installed package has its bytecode; without this, start-up would time the compiler.
    for package in ("burble", "numpy", "click", "chardet"):
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)
    with tempfile.TemporaryDirectory() as folder:
        texts = write_texts(Path(folder))

        @cache
        def cost(peer: str, job: str, size: str) -> float:
            return median(measure(peer, job, texts[size]) for _ in range(arguments.repeats))

        print("| Job | Words | burble | Peer | Its cost | Ratio | Target |\n|---|---|---|---|---|---|---|")
        for row in ROWS:
            if row.job in arguments.only or not arguments.only:
                ours = cost("burble", row.job, row.size)
                theirs = cost(row.peer, row.peer_job or row.job, row.peer_size or row.size)
                ratio = theirs / ours
                verdict = f"{row.target:.3g}{'' if ratio >= row.target else ' (missed)'}" if row.target else ""
                figure = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2g}"
                cells = (row.title, row.size, shown(ours, row.job), row.peer, shown(theirs, row.job), figure, verdict)
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
