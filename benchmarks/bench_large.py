"""100 million words, from one file and from a thousand, against the same kind of text at one million.

Each job is a process of its own. This takes about five minutes, 8 GB of memory and 4 GB of disk.
"""

import json
import shlex
import subprocess
import sys
from functools import partial

from harness import BURBLE, Figure, megabytes, once, whole_process

WORDS = 100_000_000


def train(source, saved):
    models = []
    seconds = once(lambda: models.append(Model.from_files(source)) or models[0].sentence())
    models[0].save(saved)
    return seconds, models[0].info().tokens, megabytes("VmHWM")


def load(saved):
    before = megabytes("RssAnon")
    models = []
    return once(lambda: models.append(Model.load(saved)) or models[0].sentence()), megabytes("RssAnon") - before


def steer(saved):
    model = Model.load(saved)
    return [once(partial(model.sentence, start=start)) for start in ("The children", "A horse")], megabytes("RssAnon")


def stream(source, count):
    from burble.cli import main

    try:
        main(["generate", source, "-n", count, "--order", "2", "-o", "/dev/null"])
    except SystemExit:
        return megabytes("VmHWM")


def run(*arguments):
    return json.loads(subprocess.check_output([sys.executable, __file__, *arguments]))


def figures(texts):
    from large_text import write_large

    folder = texts["5M"].parent
    source, saved = folder / "both.txt", folder / "large.burble"
    source.write_bytes(texts["0.8M"].read_bytes() + texts["5M"].read_bytes())
    small = write_large(source, WORDS // 100, 1, folder / "small")
    small_seconds, small_words, _ = sorted(run("train", small, saved) for _ in range(3))[1]
    many = write_large(source, WORDS, 1000, folder / "many")
    with (one := folder / "one.txt").open("wb") as file:
        file.writelines(part.read_bytes() for part in sorted(many.iterdir()))
    for name, path in (("100M, 1,000 files", many), ("100M, one file", one)):
        seconds, words, peak = run("train", path, saved)
        job = "a word learned, up to the first sentence"
        yield Figure(job, "library", name, seconds / words, "itself at 1M", small_seconds / small_words, 1 / 3)
        yield Figure("peak memory", "library", name, peak, "48 bytes a word", 48 * words / 2**20, 1, "MB")
    loading, private = sorted(run("load", saved) for _ in range(3))[1]
    yield Figure("load, up to the first sentence", "library", "100M", loading, "training", seconds, 20)
    size = saved.stat().st_size / 2**20
    yield Figure(
        "memory that a loading process does not share", "library", "100M", private, "the file", size, None, "MB"
    )
    (first, second), private = run("steer", saved)
    yield Figure("the first sentence with a `start`", "library", "100M", first, "training", seconds)
    yield Figure("the next, with another", "library", "100M", second, "the first", first)
    yield Figure("memory that those take", "library", "100M", private, "the file", size, None, "MB")

    command = shlex.join([str(BURBLE), "generate", str(texts["0.8M"])])
    piped, alone = (whole_process(["sh", "-c", command + rest]) for rest in (" -n 10000000 | head -1", ""))
    yield Figure("`-n 10000000` into `head -1`", "command", "0.8M", piped, "`-n 1`", alone)
    more, fewer = (run("stream", texts["0.8M"], count) for count in ("3000000", "100000"))
    yield Figure("peak memory of `-n 3000000`", "command", "0.8M", more, "`-n 100000`", fewer, 0.9, "MB")


if __name__ == "__main__":
    import numpy.random  # noqa: F401 (imports are not timed)

    from burble import Model

    print(json.dumps({"train": train, "load": load, "steer": steer, "stream": stream}[sys.argv[1]](*sys.argv[2:])))
