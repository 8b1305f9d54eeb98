"""A markovify program that times itself: `dropin_script.py MODULE TEXT` prints each job's cost as JSON."""

import json
import pickle
import random
import sys
from importlib import import_module
from pathlib import Path

from harness import each, once

markovify = import_module(sys.argv[1])
text = Path(sys.argv[2]).read_text(encoding="utf-8")
markovify.Text("Imports are not timed. Not even late ones.").make_sentence()
random.seed(0)
costs = {}


def first_sentence(model):
    model.make_sentence()
    return model


def loop(title, call):
    costs[title] = each(lambda: sum(call() is not None for _ in range(10)), 0.5)


def started(beginning, **options):
    try:
        return model.make_sentence_with_start(beginning, **options)
    except markovify.text.ParamError:
        return None


def models_of_lines():
    return [markovify.NewlineText(line, well_formed=False) for line in text.splitlines()]


def time(title, work, runs=1):
    costs[title] = min(once(work) for _ in range(runs))


runs = 1 if len(text) > 1e6 else 5
time("`Text`, up to the first sentence", lambda: first_sentence(markovify.Text(text)), runs)
time("`NewlineText`, up to the first sentence", lambda: first_sentence(markovify.NewlineText(text)), runs)
model, small = first_sentence(markovify.NewlineText(text)), markovify.NewlineText("and the old owls sat on the barn")
openings = [" ".join(line.split()[:2]) for line in text.splitlines() if model.test_sentence_input(line)]
loop("`make_sentence`", model.make_sentence)
loop("`make_short_sentence(140)`", lambda: model.make_short_sentence(140))
loop("`make_sentence_with_start`, a new start each time", lambda: started(random.choice(openings)))
loop("`make_sentence_with_start`, not strict", lambda: started("the", strict=False))
time("`combine`, up to the first sentence", lambda: first_sentence(markovify.combine([model, small])), runs)
time("`compile`", model.compile, runs)
compiled = model.compile()
loop("`make_sentence`, compiled", compiled.make_sentence)
loop("`chain.walk`, compiled", compiled.chain.walk)
time("`to_json`", model.to_json)
time("`to_json`, compiled", compiled.to_json)
time("pickling there and back, up to the first sentence", lambda: first_sentence(pickle.loads(pickle.dumps(model))))
saved = model.to_json()
del compiled
time("`from_json`, up to the first sentence", lambda: first_sentence(markovify.NewlineText.from_json(saved)), runs)
loaded = markovify.NewlineText.from_json(saved)
loop("`make_sentence`, loaded", loaded.make_sentence)
time("`to_json`, loaded", loaded.to_json, runs)
time("`combine`, loaded, up to the first sentence", lambda: first_sentence(markovify.combine([loaded, small])), runs)
weighted = markovify.combine([loaded, small], [1.5, 1]).to_json()
time("`from_json`, weighted", lambda: first_sentence(markovify.NewlineText.from_json(weighted)), runs)
loaded = first_sentence(markovify.NewlineText.from_json(weighted))
time("`combine`, loaded and weighted", lambda: first_sentence(markovify.combine([loaded, small])), runs)
time("`combine`, a model to each line", lambda: first_sentence(markovify.combine(models_of_lines())), runs)
time("`split_into_sentences`", lambda: markovify.split_into_sentences(text), runs)
len(model.chain.model)
loop("`make_sentence`, after reading `chain.model`", model.make_sentence)
print(json.dumps(costs))
