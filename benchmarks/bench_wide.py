"""The main features on odd inputs. Where markovify can do the job it is the peer; otherwise a cost of burble's own is.

The German, Russian and Chinese texts are Debian's fortunes-de, fortunes-ru and fortunes-zh.
"""

import gc
import random
import sys
import textwrap
from itertools import cycle
from pathlib import Path

import markovify
from harness import BURBLE, Figure, each, once, whole_process
from reader_samples import SAMPLES

from burble import Model, NoText

FORTUNES = Path("/usr/share/games/fortunes")
RULE = {"order": 2, "max_copy": 0.7, "max_copy_words": 15}
PEER_COMMAND = "import markovify, sys; print(markovify.{}(open(sys.argv[1]).read(), well_formed=False).make_sentence())"


class Letters(markovify.NewlineText):
    word_split, word_join = staticmethod(list), staticmethod("".join)


def fortunes(pattern):
    paths = [path for path in sorted(FORTUNES.glob(pattern)) if not path.suffix and path.is_file()]
    if not paths:
        sys.exit("The benchmark needs: sudo apt-get install fortunes-de fortunes-ru fortunes-zh")
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths).replace("\n%\n", "\n\n")


def inputs(texts):
    """Each one's name and text, how burble is to read it, and the class that markovify would use."""
    bible, rng = texts["0.8M"].read_text(encoding="utf-8"), random.Random(0)
    words, chat = bible.split(), SAMPLES["whatsapp"]
    tiny = (" ".join(words[(at := rng.randrange(len(words))) : at + rng.randint(2, 6)]) for _ in range(1_000_000))
    yield "wrapped prose, 0.8M", "\n\n".join(map(textwrap.fill, bible.splitlines())), {}, markovify.Text
    yield "German", fortunes("de/*"), {"split": "sentence"}, markovify.Text
    yield "German, small", fortunes("de/*")[:40_000], {"split": "sentence"}, markovify.Text
    yield "Russian", fortunes("ru/*"), {"split": "sentence"}, markovify.Text
    yield "Chinese", fortunes("chinese"), {"split": "line"}, Letters
    yield "a chat export", chat.write(chat.records), {}, markovify.NewlineText
    yield "characters, 0.5M", bible[:500_000], {"split": "line", "unit": "char"}, Letters
    yield "10k words, 80 times", texts["10k"].read_text(encoding="utf-8") * 80, {}, markovify.NewlineText
    yield "one passage of 0.8M", " ".join(words), {"split": "document"}, markovify.Text
    yield "a million tiny passages", "\n".join(tiny), {"split": "line"}, markovify.NewlineText


def learned(path, reading):
    model = Model.from_files(path, **reading)
    model.sentence(order=2)
    return model


def peer_costs(path, peer, rule):
    models = []

    def learn():
        models.append(peer(path.read_text(encoding="utf-8"), rule["order"], well_formed=False).compile(inplace=True))
        models[0].make_sentence()

    def deliver():
        return next(1 for _ in range(1000) if models[0].make_sentence(max_overlap_total=rule["max_copy_words"]))

    return once(learn), each(deliver, 0.3)


def answered(work):
    try:
        return work()
    except NoText:
        return None


def figures_on(name, path, reading, peer):
    def figure(job, ours, peer_name, theirs, interface="library"):
        return Figure(job, interface, name, ours, peer_name, theirs)

    def each_of(ask):
        return each(lambda: len([answered(lambda: ask(next(asked)))]), 0.3)

    rule = RULE | {"order": 4, "max_copy_words": 40} if "unit" in reading else RULE
    their_learning, their_sentence = peer_costs(path, peer, rule)
    gc.collect()
    learning, model = min(once(lambda: learned(path, reading)) for _ in range(2)), learned(path, reading)
    yield figure("read and learn, up to the first sentence", learning, "markovify", their_learning)
    yield figure("a new sentence", each(lambda: len(model.sentences(500, **rule)), 0.3), "markovify", their_sentence)
    yield figure("one at default settings", each(lambda: len(model.sentences(50)), 0.3), "markovify", their_sentence)
    asked = cycle(model.sentences(300, order=2, seed=0))
    for job, ask in {
        "100 words of running text": lambda _: model.text(100),
        "`reply`": model.reply,
        "`suggest`": lambda text: model.suggest(text[: len(text) // 2]),
        "`explain`": model.explain,
    }.items():
        yield figure(job, each_of(ask), "a sentence of markovify's", their_sentence)
    saved = path.with_suffix(".burble")
    for job, work in {
        "`save`, `load` and a sentence": lambda: (model.save(saved), Model.load(saved).sentence(order=2)),
        "one `learn` and a sentence": lambda: (model.learn(next(asked)), model.sentence(order=2)),
        "one `forget` and a sentence": lambda: (model.forget(next(model.passages()).text), answered(model.sentence)),
    }.items():
        yield figure(job, once(work), "markovify's learning", their_learning)
    if peer is not Letters:
        flags = [f"--{option}={value}" for option, value in reading.items()]
        ours = whole_process([BURBLE, "generate", path, *flags], 3)
        theirs = whole_process([sys.executable, "-c", PEER_COMMAND.format(peer.__name__), path], 1)
        yield figure("one sentence from a file", ours, "markovify", theirs, "command")


def figures(texts):
    path = texts["0.8M"].with_name("odd.txt")
    for name, text, reading, peer in inputs(texts):
        path.write_text(text, encoding="utf-8")
        yield from figures_on(name, path, reading, peer)
