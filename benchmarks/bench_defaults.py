"""Default settings, with grammar, on several different texts: the figures that a user meets first.

The novels and speeches are those in ../shared/data/corpora. markovify keeps its own defaults, and in the library is
given burble's passages. "Once labelled" leaves out the time to label the source, and the row above it includes that.
"""

import gc
import gzip
import random
import sys
from functools import partial
from itertools import islice
from pathlib import Path

import markovify
from harness import BURBLE, Figure, each, median_of, megabytes, once, whole_process
from speed_texts import GCIDE

from burble import Document, Model, NoText

CORPORA = Path(__file__).resolve().parents[2] / "shared/data/corpora"
NOVELS = "pride-and-prejudice", "frankenstein", "moby-dick"
NAMES = ["Darcy", "Jane", "Bingley", "Wickham", "Lydia", "Collins", "Elizabeth", "Charlotte"]
SCRIPT = "import sys, markovify; print(markovify.Text(open(sys.argv[1], encoding='utf-8').read()).make_sentence())"


def large_texts(texts):
    folder = texts["0.8M"].parent
    books = [path for path in sorted(CORPORA.glob("novels/*.txt")) if "old-header" not in path.name]
    prose = [
        " ".join(each.text for each in Model.from_files(path).passages()) for path in [*books, CORPORA / "speeches"]
    ]
    (folder / "novels.txt").write_text("\n\n".join(prose), "utf-8")
    (folder / "dictionary.txt").write_text(gzip.decompress(GCIDE.read_bytes()).decode("latin-1")[:6_000_000], "utf-8")
    return {"Bible": texts["0.8M"], "six novels": folder / "novels.txt", "dictionary": folder / "dictionary.txt"}


def on_text(name, path, is_large):
    def figure(job, ours, theirs, target=None, interface="library"):
        return Figure(job, interface, name, ours, "markovify", theirs, target)

    ours = whole_process([BURBLE, "generate", path], 7)
    yield figure(
        "one sentence", ours, whole_process([sys.executable, "-c", SCRIPT, path]), 3 if is_large else 1.2, "command"
    )
    text = path.read_text("utf-8")
    learning = median_of(lambda: Model.from_files(path).sentence(order=2), 3)
    yield figure("reading and learning", learning, median_of(lambda: markovify.Text(text), 3), 10)

    model = Model.from_files(path)
    theirs = markovify.NewlineText("\n".join(passage.text for passage in model.passages()))
    random.seed(0)
    their_sentence = each(lambda: sum(bool(theirs.make_sentence()) for _ in range(20)))
    their_word = each(lambda: sum(len((theirs.make_sentence() or "").split()) for _ in range(20)))
    plain = each(lambda: len(model.sentences(10_000, order=2, max_copy=0.7, max_copy_words=15)))
    yield figure("a sentence by markovify's rules", plain, their_sentence)
    for count in (20, 10_000):
        fresh = Model.from_files(path)
        seconds = once(partial(fresh.sentences, count))
        yield figure(f"a sentence, of the first {count:,}", seconds / count, their_sentence)
    stream = fresh.stream()
    sum(1 for _ in islice(stream, 150_000 if is_large else 0))
    sentence = each(lambda: sum(1 for _ in islice(stream, 5_000)), 0.3)
    yield figure("a sentence, once labelled", sentence, their_sentence, 100 if is_large else 20)
    if not is_large:
        running = median_of(lambda: fresh.text(50_000), 3)
        yield figure("a word of running text, of 50,000, once labelled", running / 50_000, their_word, 10)
        count = 50_000 * 100 // sum(len(each.split()) for each in fresh.sentences(100))
        singly = median_of(lambda: fresh.sentences(count), 3)
        yield Figure("50,000 words of running text", "library", name, running, "as single sentences", singly, 1 / 2)
        ours = whole_process([BURBLE, "generate", path, "--words", "200"], 3)
        yield Figure("200 words", "command", name, ours, "one sentence", whole_process([BURBLE, "generate", path], 3))


def hard_requests(path):
    for job, request, limit in (
        ("five names", {"contains": NAMES[:5]}, 1),
        ("eight names", {"contains": NAMES}, 3),
        ("eight names in 12 words", {"contains": NAMES, "max_words": 12}, 3),
        ("`min_words=1000`", {"min_words": 1000}, 3),
        ("exactly 100 words", {"min_words": 100, "max_words": 100}, 3),
    ):

        def ask(request=request):
            gc.collect()  # or the last model's memory would count too
            try:
                return Model.from_files(path).sentence(**request)
            except NoText as error:
                return error

        yield Figure(job, "library", path.stem, median_of(ask, 3), "the limit", limit, 1)
    yield Figure("peak memory of those", "library", path.stem, megabytes("VmHWM"), "the limit", 500, 1, "MB")


def voices(name, model):
    """Against a default sentence, each from a seeded call of its own once the source is labelled."""
    passages = [passage.text for passage in model.passages()]
    both = Model.from_text(Document(text, "", "ab"[number // 2 % 2]) for number, text in enumerate(passages))
    subject = max((word for word in passages[len(passages) // 2].split() if word.isalpha()), key=len)
    seeds = iter(range(10**9))
    both.sentences(2_000)
    sentence = each(lambda: bool(both.sentence(seed=next(seeds))))
    for job, work in (
        ("`mix`", lambda: bool(both.sentence(mix=True, seed=next(seeds)))),
        ("`about`", lambda: bool(both.sentence(about=subject, seed=next(seeds)))),
        ("a turn of `dialogue`", lambda: len(both.dialogue(50, seed=next(seeds)))),
    ):
        each(work)
        yield Figure(job, "library", name, each(work), "a default sentence", sentence, 1 / 5)


def figures(texts):
    novels = {name: CORPORA / f"novels/{name}.txt" for name in NOVELS}
    yield from hard_requests(novels[NOVELS[0]])
    for name, path in novels.items():
        yield from on_text(name, path, False)
    for name, path in large_texts(texts).items():
        yield from on_text(name, path, True)
    yield from voices(NOVELS[0], Model.from_files(novels[NOVELS[0]]))
    yield from voices("lighthouse", Model.from_files(Path(__file__).parents[1] / "examples/lighthouse.txt"))
