"""Time each reader beside the parser that it stands on, at a usual size and at ten times that.

uv run python benchmarks/readers.py [FORMAT ...]
"""

import gc
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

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


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure(format, scale, runs):
    """The file's size, the reader's and the parser's times, and the reader's peak memory."""
    sample = SAMPLES[format]
    content = sample.write(sample.records * scale)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, sample.name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        read = partial(read_sources, [path], ReadOptions())
        if (found := list(read().formats)) != [format]:
            sys.exit(f"The {format} sample was read as {found}.")
        times = cpu_seconds(read, runs), cpu_seconds(partial(sample.parse, path), runs)
        return path.stat().st_size, *times, peak_bytes(read)


def main(formats):
    print("| Format | File, MB | Reader, ms | ÷ parser | ÷ parser at 10× | Time at 10× | Memory at 10× |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for format in formats or SAMPLES:
        size, reader, parser, memory = measure(format, scale=1, runs=7)
        _, big_reader, big_parser, big_memory = measure(format, scale=10, runs=3)
        ratios = reader / parser, big_reader / big_parser, big_reader / reader, big_memory / memory
        cells = [format, f"{size / 1e6:.1f}", f"{reader * 1e3:.1f}", *(f"{ratio:.1f}" for ratio in ratios)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
