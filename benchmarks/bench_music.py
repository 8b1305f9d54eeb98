"""Compose 16 bars and save them, beside mido and a markovify chain of notes (forms_peers.py).

The sources are the sample file, and 500 files of 64 bars that burble composes from it. Each time includes reading
them. The peer keeps the same length, ending and copy limit, but does less: it finds no keys, barlines or rests.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import forms_peers
from harness import Figure, median_of, whole_process

from burble.forms import tune

SAMPLE = Path(__file__).parents[1] / "examples" / "tunes.mid"
PEER = "mido and markovify"


def composed(output, paths):
    output.write_bytes(tune(*paths).midi)  # `save` would wait for the disk, which the peer does not


def figures(texts):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.mid")
        many = [Path(folder, f"{seed}.mid") for seed in range(500)]
        for seed, path in enumerate(many):
            path.write_bytes(tune(SAMPLE, bars=64, seed=seed, order=1).midi)
        for paths, size, runs in (([SAMPLE], "1 file", 31), (many, "500 files", 3)):
            ours, theirs = (median_of(partial(work, output, paths), runs) for work in (composed, forms_peers.tune))
            yield Figure("a tune", "library", size, ours, PEER, theirs, 10)
            ours = whole_process([sys.executable, "-m", "burble", "music", *paths, "-o", "-"], 3)
            theirs = whole_process([sys.executable, forms_peers.__file__, "tune", output, *paths], 3)
            yield Figure("a tune", "command", size, ours, PEER, theirs, 10)
