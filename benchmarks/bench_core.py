"""Learning, generating and loading, beside each peer. A figure is the median of three fresh processes."""

import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import BURBLE, Figure, whole_process


class Row(NamedTuple):
    title: str
    job: str
    size: str
    peer: str
    target: float | None = None
    peer_job: str | None = None
    peer_size: str | None = None


ROWS = [
    Row("learn, up to the first sentence", "learn", "0.8M", "markovify", 10),
    Row("learn, up to the first sentence", "learn", "0.8M", "tokengrams", 2),
    Row("learn, up to the first sentence", "learn", "0.8M", "dictionary", 2),
    Row("learn, up to the first sentence", "learn", "0.8M", "dadadodo", 2),
    Row("learn, up to the first sentence", "learn", "5M", "markovify", 10),
    Row("learn, up to the first sentence", "learn", "5M", "tokengrams", 2),
    Row("added memory", "memory", "0.8M", "markovify", 3),
    Row("added memory", "memory", "5M", "markovify"),
    Row("a new sentence, of many", "sentences", "0.8M", "markovify", 1000),
    Row("a new sentence, of many", "sentences", "10k", "markovify", 15),
    Row("a new sentence, of many", "sentences", "5M", "markovify"),
    Row("`sentence()` in a loop", "loop", "0.8M", "markovify", 200),
    Row("`sentence()` in a loop", "loop", "10k", "markovify", 5),
    Row("a word, with no copy check", "words", "0.8M", "markovify", 25),
    Row("a word, with no copy check", "words", "0.8M", "dadadodo", 10),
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


def measure(peer, job, text):
    if job == "command":
        return whole_process([BURBLE, "generate", text] if peer == "burble" else [sys.executable, "-c", peer])
    if job == "load":
        measure(peer, "save", text)
    printed = subprocess.check_output([sys.executable, Path(__file__).with_name("core_jobs.py"), peer, job, text])
    return float(printed.split()[-1])


def figures(texts):
    @cache
    def cost(peer, job, size):
        return median(measure(peer, job, texts[size]) for _ in range(3))

    for row in ROWS:
        ours = cost("burble", row.job, row.size)
        theirs = cost(row.peer, row.peer_job or row.job, row.peer_size or row.size)
        interface = "command" if row.job == "command" else "library"
        unit = "MB" if row.job in ("memory", "save") else "s"
        yield Figure(row.title, interface, row.size, ours, row.peer, theirs, row.target, unit)
