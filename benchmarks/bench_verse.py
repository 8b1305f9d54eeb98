"""Sonnets from a small source, one the size of a novel (the first 120,000 words of the Bible), and large ones.

A first sonnet starts from nothing: it loads the pronunciations, learns the text and writes. Its peer is the first two
of those steps alone, and it may cost five times as much, which is a ratio of 0.2. A further sonnet has a new seed and
the same model, and its peer is the first. The command is timed as a whole process, beside a process that only loads
and learns. The targets are set for a novel, and the other sizes are held to them too.
"""

import sys
from itertools import count

from harness import Figure, each, median_of, whole_process

from burble import Model
from burble.forms.verse import poem
from burble.forms.verse.pronunciations import dictionary

NOVEL_WORDS = 120_000
PREPARE = """import sys
from burble import Model
from burble.forms.verse.pronunciations import dictionary
dictionary(), Model.from_files(sys.argv[1])
"""


def loaded_and_learned(path):
    dictionary.cache_clear()
    dictionary()
    return Model.from_files(path)


def figures(texts):
    whole = texts["0.8M"].read_text(encoding="utf-8")
    novel = texts["0.8M"].with_name("120k.txt")
    novel.write_text(whole[: whole.index("\n", len(whole) * NOVEL_WORDS // len(whole.split()))], encoding="utf-8")
    for size, path in {"10k": texts["10k"], "120k": novel, "0.8M": texts["0.8M"], "5M": texts["5M"]}.items():
        yield from figures_of(size, path, runs=1 if size == "5M" else 3)


def figures_of(size, path, runs):
    preparing = median_of(lambda: loaded_and_learned(path), runs)
    models = []

    def first_sonnet():
        models[:] = [loaded_and_learned(path)]
        return poem(models[0], seed=0)

    first = median_of(first_sonnet, runs)
    yield Figure("first sonnet", "library", size, first, "loading and learning", preparing, 0.2)
    seeds = count(1)
    further = each(lambda: bool(poem(models[0], seed=next(seeds))))
    yield Figure("further sonnet", "library", size, further, "the first sonnet", first, 50)
    if size != "5M":
        command = whole_process([sys.executable, "-m", "burble", "poem", path], runs)
        preparing = whole_process([sys.executable, "-c", PREPARE, path], runs)
        yield Figure("first sonnet", "command", size, command, "loading and learning", preparing, 0.2)
