"""One measurement, in a process of its own: `core_jobs.py PEER JOB TEXT` prints a cost, where less is better.

Costs are seconds for each unit delivered (a model, a sentence, a word), or megabytes.
"""

import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

from harness import each, megabytes, once

RULE = {"order": 2, "max_copy": 0.7, "max_copy_words": 15}  # markovify's defaults
START, LENGTH, SHORT = "And the", 12, 60
ADDED = "and the old owls sat on top of the barn"


def per_word(work):
    results = []
    seconds = once(lambda: results.extend(work()))
    return seconds / sum(len(text.split()) for text in results)


def rare_words(text, last=False):
    counts = Counter(re.findall(r"[a-z]+", text.lower()))
    found = re.findall(r" ([a-z]+)\.$" if last else r" ([a-z]+) ", text, re.MULTILINE)
    words = [word for word in found if counts[word] == 1]
    return random.Random(0).sample(words, min(len(words), 101))


class Peer:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")

    def learn(self):
        return once(self.first_sentence)

    def memory(self):
        before = megabytes("VmRSS")
        self.first_sentence()
        return megabytes("VmHWM") - before


class Burble(Peer):
    def __init__(self, path):
        import numpy.random  # noqa: F401 (imports are not timed for any peer)

        from burble import Model

        super().__init__(path)
        self.Model = Model

    def first_sentence(self):
        model = self.Model.from_text(self.text, split="line")
        model.sentence(**RULE)
        return model

    def _many(self, number, **options):
        model = self.first_sentence()
        return each(lambda: len(model.sentences(number, **options)))

    def sentences(self):
        return self._many(2000, **RULE)

    def defaults(self):
        return self._many(200)

    def start(self):
        return self._many(1000, start=START, **RULE)

    def length(self):
        return self._many(1000, min_words=LENGTH, max_words=LENGTH, **RULE)

    def short(self):
        return self._many(1000, max_chars=SHORT, **RULE)

    def loop(self):
        model = self.first_sentence()
        return each(lambda: len([model.sentence(**RULE) for _ in range(500)]))

    def words(self):
        model = self.first_sentence()
        return per_word(lambda: model.sentences(100_000, order=2, max_copy=1))

    def running(self):
        model = self.Model.from_text(self.text, split="document")
        model.text(10, order=2, max_copy=1)
        return per_word(lambda: [model.text(2_000_000, order=2, max_copy=1)])

    def save(self):
        self.first_sentence().save(self.path.with_suffix(".burble"))
        return self.path.with_suffix(".burble").stat().st_size / 2**20

    def load(self):
        return once(lambda: self.Model.load(self.path.with_suffix(".burble")).sentence(**RULE))

    def _rare(self, ask, last=False):
        model, (first, *words) = self.first_sentence(), rare_words(self.text, last)
        for order in (1, 2, 3, 4):  # each order's first request builds its chain, which all later ones share
            model.reply(first, order=order)
        return once(lambda: [ask(model, word) for word in words]) / len(words)

    def contains(self):
        return self._rare(lambda model, word: model.sentence(contains=word))

    def end(self):
        return self._rare(lambda model, word: model.sentence(end=word), last=True)

    def reply(self):
        return self._rare(lambda model, word: model.reply(f"tell me of the {word}"))

    def add(self, times=1):
        model, messages = self.first_sentence(), [f"{ADDED} {number}" for number in range(times)]
        return once(lambda: ([model.learn(message) for message in messages], model.sentence(**RULE)))

    def add_many(self):
        return self.add(1000)

    def suggest(self):
        model, words, rng = self.first_sentence(), self.text.split(), random.Random(0)
        typed = [" ".join(words[at : at + rng.randint(1, 4)]) for at in rng.sample(range(len(words) - 4), 5000)]
        typed = [text[:-2] if number % 4 == 0 else text for number, text in enumerate(typed)]
        for text in typed[:200]:
            model.suggest(text)
        return once(lambda: [model.suggest(text) for text in typed[200:]]) / len(typed[200:])


class Markovify(Peer):
    def __init__(self, path):
        import markovify

        super().__init__(path)
        self.markovify = markovify

    def _plain(self, text):
        return self.markovify.NewlineText(text, well_formed=False)  # so that it keeps the same passages

    def first_sentence(self):
        model = self._plain(self.text).compile(inplace=True)
        model.make_sentence()
        return model

    def _many(self, ask):
        model = self.first_sentence()
        return each(lambda: sum(ask(model) is not None for _ in range(20)))

    def sentences(self):
        return self._many(lambda model: model.make_sentence())

    loop = defaults = contains = end = reply = sentences

    def start(self):
        return self._many(lambda model: model.make_sentence(tuple(START.split())))

    def length(self):
        return self._many(lambda model: model.make_sentence(min_words=LENGTH, max_words=LENGTH))

    def short(self):
        return self._many(lambda model: model.make_short_sentence(SHORT))

    def words(self):
        model = self.first_sentence()
        return per_word(lambda: [model.make_sentence(test_output=False) for _ in range(30_000)])

    def save(self):
        return self.path.with_suffix(".json").write_text(self.first_sentence().to_json()) / 2**20

    def load(self):
        saved = self.path.with_suffix(".json")
        return once(lambda: self.markovify.NewlineText.from_json(saved.read_text()).make_sentence())

    def add(self):
        model = self._plain(self.text)  # compiled models cannot be combined
        return once(lambda: self.markovify.combine([model, self._plain(ADDED)]).make_sentence())


class Dictionary(Peer):
    """The loop that people write for themselves. It has no copy check."""

    def first_sentence(self):
        self.followers = defaultdict(list)
        for line in self.text.splitlines():
            words = [None, None, *line.split(), None]
            for first, second, third in zip(words, words[1:], words[2:], strict=False):
                self.followers[first, second].append(third)
        return self._sentence()

    def _sentence(self):
        words, first, second, followers = [], None, None, self.followers
        while (word := random.choice(followers[first, second])) is not None:
            words.append(word)
            first, second = second, word
        return " ".join(words)

    def words(self):
        self.first_sentence()
        return per_word(lambda: [self._sentence() for _ in range(50_000)])

    running = words


class Tokengrams(Peer):
    """A suffix array in Rust, on all cores. It takes numbers, so a dictionary numbers the words for it."""

    def __init__(self, path):
        import tokengrams

        super().__init__(path)
        self.Index = tokengrams.InMemoryIndex

    def first_sentence(self):
        numbers = defaultdict(count().__next__)
        tokens = list(map(numbers.__getitem__, self.text.split()))
        index, words = self.Index(tokens, len(numbers)), list(numbers)
        return index, " ".join(words[token] for token in index.sample_unsmoothed(tokens[:2], 3, 25, 1)[0])


class Dadadodo(Peer):
    """A C program, of order 1 and with no copy check."""

    def _run(self, *arguments):
        printed = []
        return once(
            lambda: printed.append(
                subprocess.check_output(["dadadodo", "-p", "0", *arguments], stderr=subprocess.DEVNULL)
            )
        ), printed[0]

    def learn(self):
        return self._run("-c", "1", self.path)[0]

    def words(self):
        saved = self.path.with_suffix(".dadadodo")
        self._run("-o", saved, self.path)
        loading, (seconds, output) = (self._run("-l", saved, "-c", "1")[0], self._run("-l", saved, "-c", "50000"))
        return (seconds - loading) / len(output.split())


PEERS = {
    "burble": Burble,
    "markovify": Markovify,
    "dictionary": Dictionary,
    "tokengrams": Tokengrams,
    "dadadodo": Dadadodo,
}

if __name__ == "__main__":
    peer, job, text = sys.argv[1:]
    print(getattr(PEERS[peer](Path(text)), job)())
