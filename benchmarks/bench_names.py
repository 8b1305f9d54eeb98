"""Invent names, beside a markovify chain of letters under the same rules (forms_peers.py).

The lists are the US states, and the distinct words of the Bible and of the dictionary. Each time includes learning
the list, and is the median of a few runs. Both sides use the same order, except in the rows for burble's own choice.
"""

import re
import sys
from functools import partial
from pathlib import Path

import forms_peers
from harness import Figure, median_of, whole_process

from burble.forms import names

STATES = Path(__file__).parents[1] / "examples" / "states.txt"
BURBLE = [sys.executable, "-m", "burble", "names"]
PEER = [sys.executable, forms_peers.__file__, "names"]


def word_list(text):
    words = sorted({word.title() for word in re.findall(r"\b[A-Za-z]{3,}\b", text.read_text(encoding="utf-8"))})
    path = text.with_suffix(".words.txt")
    path.write_text("\n".join(words) + "\n", encoding="utf-8")
    return path


def figures(texts):
    bible, dictionary = word_list(texts["0.8M"]), word_list(texts["5M"])
    jobs = [(STATES, 20, 2, 21), (STATES, 10_000, 2, 3), (bible, 10_000, 3, 3), (dictionary, 10_000, 4, 1)]
    for path, count, order, runs in jobs:
        entries = path.read_text(encoding="utf-8").splitlines()
        job, size = f"{count:,} names", f"{len(entries):,} entries"
        theirs = median_of(partial(forms_peers.names, entries, count, order), runs)
        ours = median_of(partial(names, entries, count, order=order), max(runs, 3))
        yield Figure(job, "library", size, ours, "markovify", theirs, 10)
        ours = median_of(partial(names, entries, count), max(runs, 3))
        yield Figure(f"{job}, automatic order", "library", size, ours, "markovify", theirs)
        ours = whole_process([*BURBLE, path, "-n", str(count), "--order", str(order)], 3)
        theirs = whole_process([*PEER, path, str(count), str(order)], min(runs, 3))
        yield Figure(job, "command", size, ours, "markovify", theirs, 10)
