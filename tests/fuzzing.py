"""Fuzz the parsers that burble wrote itself: `uv run --group fuzz tests/fuzzing.py TARGET SECONDS`.

A target may raise a `BurbleError`, and nothing else. An input that fails is saved in the current folder.
"""

import json
import sys
import tempfile
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import ZipFile

SAMPLE = Path(__file__).with_name("library") / "format-2.burble"
CHAIN = [[["___BEGIN__"], {"ab": 2.5}], [["ab"], {"ab": 1, "___END__": 2}]]
CHATS = [
    "04/03/2024, 09:06 - Ann: red cats\nsat on mats\n04/03/2024, 9:07 pm - Bob: <Media omitted>\n",
    "[04.03.24, 09:06:00] Ann: red cats\n\u200e[04.03.24, 09:07:00] Bob: \u200eimage omitted\n",
    "[09:06:00] <ann> \x02red\x02 cats\n[09:07:00] * bob waves\n09:08 -!- bob has quit\n<@ann> big dogs\n",
    "1\n00:00:01,000 --> 00:00:02,000\n<i>red cats</i>\n- big dogs\n",
    "WEBVTT\n\nNOTE a\n\n0:0:1.0 --> 0:0:2.0\n<v Ann>red cats</v>\n",
    "ANN: (softly) red cats sat\n[Exit]\nBOB: big dogs sat\nANN: old owls\n",
    "2 ContributorsCats Lyrics[Verse 1]\nred cats\n\n[Chorus]\nbig dogs3Embed",
    "[ar:Ann]\n[00:01.00][00:03.00]red cats\n[00:02.00]big dogs\n",
    "From - Mon 09:06\nFrom: Ann <ann@example.org>\nTo: b\n\nred cats\n\nBob wrote:\n> big dogs\n-- \nAnn\n",
]
MATRICES = [
    ",a,b\na,3/4,25%\nb,.1,.9\n",
    "Mood\n\n0,5;0,5\n1;0\n",
    "[[0.5, 0.5], [1, 0]]",
    '{"a": {"a": 1}}',
    "1 0\n0 1",
]


def used(model):
    model.info()
    model.suggest("sat on")
    for use in (lambda: model.sentence(seed=0, max_words=20), lambda: model.explain("red cats")):
        with suppress(burble().BurbleError):
            use()
    model.learn("old owls")
    return list(model.passages())


def burble():
    import burble  # only after the fuzzer has hooked imports

    return burble


def model(path, data):
    path.write_bytes(data)
    return used(burble().Model.load(path))


def member(path, data):
    """The first byte picks a member, and the rest replaces it under a good checksum."""
    with ZipFile(SAMPLE) as sample, ZipFile(path, "w") as archive:
        for number, name in enumerate(sample.namelist()):
            archive.writestr(name, data[1:] if data[:1] == bytes([number]) else sample.read(name))
    return used(burble().Model.load(path))


def chat(path, data):
    path.write_bytes(data)
    return list(burble().Model.from_files(path, encoding="utf-8").passages())


def matrix(path, data):
    path.write_bytes(data)
    return len(burble().Chain.from_file(path).stationary_distributions())


def members():
    with ZipFile(SAMPLE) as sample:
        return [bytes([number]) + sample.read(name) for number, name in enumerate(sample.namelist())]


def encoded(texts):
    return [text.encode() for text in texts]


TARGETS = {
    "model": (model, [SAMPLE.read_bytes()]),
    "member": (member, members()),
    "markovify": (
        model,
        encoded(map(json.dumps, [CHAIN, {"state_size": 1, "chain": CHAIN, "parsed_sentences": [["ab", "ab"]]}])),
    ),
    "chat": (chat, encoded(CHATS)),
    "matrix": (matrix, encoded(MATRICES)),
}


def attempt(target, path, data):
    with suppress(burble().BurbleError), warnings.catch_warnings(action="ignore", category=UserWarning):
        target(path, data)


if __name__ == "__main__":
    import atheris

    target, seeds = TARGETS[sys.argv[1]]
    with tempfile.TemporaryDirectory() as folder, atheris.instrument_imports(include=["burble"]):
        Path(folder, "seeds").mkdir()
        for number, seed in enumerate(seeds):
            Path(folder, "seeds", str(number)).write_bytes(seed)
            attempt(target, Path(folder, "input.txt"), seed)
        flags = [f"-max_total_time={sys.argv[2]}", "-timeout=20", "-max_len=4096", f"{folder}/seeds"]
        flags += ["-rss_limit_mb=0", "-malloc_limit_mb=2048"]  # the instrumented process grows by itself
        atheris.Setup([sys.argv[0], *flags], partial(attempt, target, Path(folder, "input.txt")))
        atheris.Fuzz()
