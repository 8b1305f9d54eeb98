"""Have sentences judged blind: write a shuffled sample with the generators hidden, and score the labels that come back.

    uv run --group dev benchmarks/quality.py sample FOLDER "novel: frankenstein.txt" "reply: posts.csv job=reply"
    uv run --group dev benchmarks/quality.py score FOLDER

A cell is a name, a colon, and then paths and settings. `job` is sentence (the default), text (one sentence from running
text), contains, reply, haiku, limerick or markovify. `max_words`, `max_chars` and `mix` steer sentences and text, and
any other setting is a reading option. Each output comes from a seeded call of its own. A word to contain or to reply to
is drawn from the running text, less its hundred commonest words and any of under four letters.

`sample` writes sample.tsv, to be given to a reader who sees nothing else, and key.json. The reader writes labels.tsv:
each id, a tab, and "ok" or "broken". Copied runs are counted here by plain string search, not by burble.
"""

import argparse
import json
import random
import shlex
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import mean

import markovify

from burble import Model
from burble.forms import poem


def outputs(model, job, count, first_seed, **options):
    seeds, passages = range(first_seed, first_seed + count), [passage.text for passage in model.passages()]
    if job == "markovify":
        random.seed(first_seed)
        theirs = markovify.NewlineText("\n".join(passages))
        return list(islice(filter(None, (theirs.make_sentence() for _ in range(100 * count))), count))
    if job in ("haiku", "limerick"):
        return [poem(model, job, seed=seed).replace("\n", " / ") for seed in seeds]
    if job == "sentence":
        return [model.sentence(seed=seed, **options) for seed in seeds]
    if job == "text":
        written = (Model.from_text(model.text(200, seed=seed, **options), split="sentence") for seed in seeds)
        return [random.Random(first_seed).choice(list(each.passages())[1:-1]).text for each in written]
    words = [word for passage in passages for word in passage.split() if word.isalpha()]
    commonest = {word for word, _ in Counter(map(str.lower, words)).most_common(100)}
    telling = [word for word in words if len(word) > 3 and word.lower() not in commonest]
    asked = zip(random.Random(first_seed).choices(telling, k=count), seeds, strict=True)
    if job == "contains":
        return [model.sentence(contains=word, seed=seed) for word, seed in asked]
    return [model.reply(f"What do you think about {word}?", seed=seed) for word, seed in asked]


def longest_copied_run(words, source):
    longest = 0
    for start in range(len(words)):
        while start + longest < len(words) and f" {' '.join(words[start : start + longest + 1])} " in source:
            longest += 1
    return longest


def measures(texts, model, first_seed):
    source = "\n".join(f" {passage.text} " for passage in model.passages())
    words = [text.split() for text in texts]
    trigrams = [tuple(each[at : at + 3]) for each in words for at in range(len(each) - 2)]
    ours = [word for each in words for word in each]
    theirs = " ".join(outputs(model, "markovify", 2 * len(texts), first_seed)).split()
    size = min(len(ours), len(theirs))  # a longer sample has a smaller share of distinct words
    return [
        f"{mean(map(len, words)):.1f}",
        f"{mean(longest_copied_run(each, source) / len(each) for each in words):.2f}",
        f"{len(set(trigrams)) / len(trigrams):.2f}",
        f"{len(set(ours[:size])) / len(set(theirs[:size])):.0%}",
    ]


def sample(folder, cells, count, first_seed):
    rows, figures = [], {}
    for cell in cells:
        name, _, rest = cell.partition(":")
        pairs = (part.split("=") for part in shlex.split(rest) if "=" in part)
        settings = {key: int(value) if value.isdigit() else value == "yes" or value for key, value in pairs}
        job = settings.pop("job", "sentence")
        options = {key: settings.pop(key) for key in ("max_words", "max_chars", "mix") if key in settings}
        model = Model.from_files([part for part in shlex.split(rest) if "=" not in part], **settings)
        texts = outputs(model, job, count, first_seed, **options)
        figures[name] = [f"{model.info().tokens:,}", *measures(texts, model, first_seed)]
        rows += [(name, text) for text in texts]
    random.Random(first_seed).shuffle(rows)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sample.tsv").write_text("".join(f"{n}\t{text}\n" for n, (_, text) in enumerate(rows)), "utf-8")
    (folder / "key.json").write_text(json.dumps({"cells": [name for name, _ in rows], "figures": figures}))


def score(folder):
    key = json.loads((folder / "key.json").read_text())
    labels = dict(line.split() for line in (folder / "labels.tsv").read_text().splitlines())
    if set(labels) != set(map(str, range(len(key["cells"])))) or not set(labels.values()) <= {"ok", "broken"}:
        raise SystemExit('labels.tsv needs each id of sample.tsv, with "ok" or "broken".')
    print("| Cell | Sound | Source words | Length | Copied share | Distinct trigrams | Distinct words |")
    print("|---" * 7 + "|")
    for name, figures in key["figures"].items():
        sound = [labels[str(number)] == "ok" for number, cell in enumerate(key["cells"]) if cell == name]
        print(f"| {name} | {sum(sound)} of {len(sound)} | {' | '.join(figures)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=["sample", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("cells", nargs="*")
    parser.add_argument("-n", type=int, default=100, help="outputs in each cell")
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_intermixed_args()
    if arguments.step == "sample":
        sample(arguments.folder, arguments.cells, arguments.n, arguments.first_seed)
    else:
        score(arguments.folder)


if __name__ == "__main__":
    main()
