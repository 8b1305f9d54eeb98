"""Each reader beside the parser that it stands on, in CPU time: at a usual size, and at ten times that.

A made-up file of each format is read whole, from finding its format and encoding to cleaning its records. Its
parser alone is `json`, `csv`, `html.parser`, ElementTree, markdown-it, libipld, `email`, PDFium, Arrow or, for line
formats, one regular expression; it is given the encoding.
Times are the least of 7 runs (2 at ten times the size), after a first read
that pays for imports and for loading chardet. The target is three times the parser, at the usual size.
"""

import gc
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import Figure
from reader_samples import SAMPLES

from burble.options import ReadOptions
from burble.readers import read_sources


def cpu_seconds(work, runs):
    """The least of several runs, since other programs can only add to it."""
    times = []
    for _ in range(runs):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(format, scale, runs):
    """The file's size, and the reader's and the parser's times."""
    sample = SAMPLES[format]
    content = sample.write(sample.records * scale)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, sample.name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        read = partial(read_sources, [path], ReadOptions())
        if (found := list(read().formats)) != [format]:
            sys.exit(f"The {format} sample was read as {found}.")
        times = cpu_seconds(read, runs), cpu_seconds(partial(sample.parse, path), runs)
        return path.stat().st_size, *times


def figures(texts):
    for format in SAMPLES:
        for scale, runs, target in ((1, 7, 1 / 3), (10, 2, None)):
            size, reader, parser = measure(format, scale, runs)
            yield Figure(f"read {format}", "library", f"{size / 1e6:.1f} MB", reader, "its parser", parser, target)
