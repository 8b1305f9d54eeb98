"""Each script runs against the real markovify, as a black box, and against the drop-in module."""

import copy
import gc
import io
import json
import multiprocessing
import pickle
import random
import re
from collections import ChainMap, Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import markovify as real
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import TINY

from burble import markovify as ours
from burble.importing.parsing import in_bulk
from burble.text.decoding import decode

BEGIN, END = real.chain.BEGIN, real.chain.END
# No word here is a part of another, and `!` keeps runs from crossing between sentences, so verdicts must agree.
lines = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=1, max_size=8).map(
    lambda runs: "\n".join(" ".join(run) + " !" for run in runs)
)


def outcome(work):
    try:
        return work()
    except Exception as error:
        return type(error).__name__, error.args if isinstance(error, KeyError) else ()


def agree(script):
    results = []
    for module in (real, ours):
        random.seed(7)
        results.append((outcome(lambda module=module: script(module)), random.random()))
    assert results[0] == results[1]
    return results[0][0]


def ordered(model):
    return json.dumps(list(model.items()))


@pytest.mark.parametrize(
    "name", ["markovify-texts/sherlock.txt", "markovify-texts/senate-bills.txt", *(f"book {n}" for n in range(3))]
)
def test_real_books_give_the_same_sentences_and_counts(shared_data, name):
    path = sorted(shared_data.glob("corpora/novels/*.txt"))[int(name[5:])] if " " in name else shared_data / name
    text = path.read_bytes().decode()[:300_000]
    for kind in ("Text", "NewlineText"):
        theirs, model = (getattr(module, kind)(text) for module in (real, ours))
        assert model.to_json() == theirs.to_json()
        assert (model.rejoined_text, ordered(model.chain.model)) == (theirs.rejoined_text, ordered(theirs.chain.model))


def test_other_languages_keep_the_same_sentences(shared_data):
    paths = sorted(shared_data.glob("corpora/*lang*/*.txt"))
    assert len(paths) > 3
    for path in paths:
        text = decode(path.read_bytes()).text[:100_000]
        assert agree(lambda module, text=text: list(module.NewlineText("a").generate_corpus(text)))


def test_overlap_verdicts_differ_only_where_markovify_matches_across_edges(shared_data):
    text = (shared_data / "markovify-texts/sherlock.txt").read_text(encoding="utf-8")[:150_000]
    theirs, model = real.Text(text), ours.Text(text)
    passages = "\n".join(f" {' '.join(words)} " for words in theirs.parsed_sentences)
    random.seed(0)
    verdicts = Counter()
    for _ in range(1500):
        words = model.chain.walk()
        size = min(min(15, round(0.7 * len(words))) + 1, len(words))
        runs = (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))
        verdict = model.test_sentence_output(words, 0.7, 15)
        assert verdict == (not any(f" {run} " in passages for run in runs))
        verdicts[verdict, theirs.test_sentence_output(words, 0.7, 15)] += 1
    assert verdicts[False, True] == 0
    assert verdicts[True, False] < 8
    assert min(verdicts[True, True], verdicts[False, False]) > 300


PIECES = [*"aB.?!'’\")]& \n-—é1_", "  ", ". ", "Mr", "mr", "MR", "vs", "Vs", "U.S", "Ph.D", "No", "3.50", "Ñ", "etc"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_splitting_and_filtering(text):
    agree(lambda module: module.split_into_sentences(text))
    agree(lambda module: list(module.NewlineText("a").generate_corpus(text)))
    agree(lambda module: module.NewlineText(text).parsed_sentences)


@pytest.mark.parametrize("mark", "“”„‚‘’«»‹›（）［］「」『』【】〔〕ʼ′´ьъґ™©…—–猫。、😀é\u200b\xa0א")
def test_the_filter_on_marks_of_other_scripts(mark):
    for sentence in (mark, f"a{mark}b", f"a {mark}b", f"a'{mark}", f"{mark}'a"):
        agree(lambda module, sentence=sentence: module.Text("A b.").test_sentence_input(sentence))


@given(lines, st.sampled_from([1, 2, 3, 13]), st.booleans(), st.booleans())
def test_a_seed_gives_markovifys_sentences_in_every_form_of_a_model(text, size, retain, compiled):
    def script(module):
        model = module.NewlineText(text, state_size=size, retain_original=retain)
        model = model.compile() if compiled else model
        forms = [model, module.Text.from_json(model.to_json()), copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
        made = [[form.make_sentence(), form.make_short_sentence(12, 4), form.to_json()] for form in forms]
        made += [ordered(form.chain.model) for form in forms] + [form.chain.compiled for form in forms]
        made += [[form.make_sentence(min_words=4, max_words=7, tries=3), form.compile().to_json()] for form in forms]
        return made + [model.chain.move(state) for state in model.chain.model]

    assert len(agree(script)) > 16


@given(lines, st.integers(1, 3), st.lists(st.sampled_from([*"abcz", BEGIN]), max_size=4), st.floats(0, 1.2))
def test_starts_and_overlap_limits(text, size, words, ratio):
    def model_of(module):
        return module.NewlineText(text, state_size=size)

    agree(lambda module: model_of(module).make_sentence(tuple(words), max_overlap_ratio=ratio, max_overlap_total=4))
    agree(lambda module: model_of(module).make_sentence_with_start(" ".join(words)))
    agree(lambda module: list(model_of(module).chain.gen(tuple(words))))
    if 0 < len(words) < size:
        for form in (model_of, lambda module: module.Text.from_json(model_of(module).to_json())):
            agree(lambda module, form=form: form(module).find_init_states_from_chain(tuple(words)))


@given(lines, lines, st.sampled_from([None, [1.5, 1], [2, 3], [0, 1], [1e9, 0.25]]), st.booleans(), st.booleans())
def test_combining(first, second, weights, retain, is_loaded):
    def script(module):
        one, other = module.NewlineText(first), module.NewlineText(second, retain_original=retain)
        one = module.NewlineText.from_json(one.to_json()) if is_loaded else one
        one.make_sentence()
        both = module.combine([module.combine([one, other], weights), other])
        made = [type(both).__name__, outcome(both.make_sentence), both.compile().chain.model, both.parsed_sentences]
        made += [json.loads(both.chain.to_json()), module.combine([one.chain, other.chain], weights).model]
        models = [one.chain.model, other.chain.model]
        return [*made, module.combine(models, weights), module.combine([list(each.items()) for each in models])]

    assert len(agree(script)) == 8


@given(st.lists(st.lists(st.sampled_from([1, (2, 3), None, "", "a b", END]), max_size=5)), st.integers(1, 2))
def test_chains_of_any_items(runs, size):
    def script(module):
        chain = module.Chain(iter(runs), size)
        return (
            chain.walk(),
            chain.begin_choices,
            chain.begin_cumdist,
            chain.to_json(),
            chain.build(runs, 3),
            chain.model,
        )

    agree(script)


def tagged(module):
    class Tagged(module.NewlineText):
        def word_split(self, sentence):
            return [f"{word}::{len(word)}" for word in re.split(self.word_split_pattern, sentence)]

        def word_join(self, words):
            return " ".join(word.split("::")[0] for word in words)

    model = module.combine([Tagged(TINY), Tagged(TINY)])
    return (
        [model.make_sentence() for _ in range(9)],
        model.rejoined_text,
        Tagged.from_json(model.to_json()).make_sentence(),
    )


def letters(module):
    class Letters(module.Text):
        sentence_split = staticmethod(str.split)
        word_split = staticmethod(list)
        word_join = sentence_join = staticmethod("".join)

    model = Letters("banana bandana cabana savanna", retain_original=True)
    return [model.make_sentence() for _ in range(20)]


def own_init(module):
    class Own(module.NewlineText):
        def __init__(self, text):
            self.state_size, self.well_formed, self.retain_original = 2, False, True
            self.parsed_sentences = list(self.generate_corpus(text))
            self.rejoined_text = "red cats sat on cold logs"
            self.chain = module.Chain(self.parsed_sentences, 2)

    return [Own(TINY).make_sentence() for _ in range(9)]


def spied_on(module):
    calls = []

    class Spy(module.NewlineText):
        def test_sentence_input(self, sentence):
            return calls.append(sentence) or True

        def test_sentence_output(self, *arguments):
            return calls.append(arguments) or super().test_sentence_output(*arguments)

    model = Spy(f' "a" b\n\n{TINY} \n')
    move = model.chain.move
    model.chain.move = lambda state: calls.append(state) or move(state)
    return model.make_sentence(), model.parsed_sentences, calls


def edited(module):
    model = module.NewlineText(TINY)
    made, compiled = [model.make_sentence()], model.compile()
    model.chain.model["sat", "on"]["warm"] = 0
    model.chain.model[BEGIN, BEGIN]["big"] = 0
    made += [model.make_sentence(test_output=False) for _ in range(9)]
    model.chain.precompute_begin_state()
    made += [model.make_sentence(test_output=False) for _ in range(9)]
    model.rejoined_text = "red cats sat on cold logs"
    made += [model.make_sentence(), compiled.chain.model]
    del compiled.rejoined_text
    return made, hasattr(compiled, "rejoined_text"), [compiled.make_sentence() for _ in range(9)], model.to_json()


def attributes(module):
    models = [module.Text("A b.", retain_original=False), module.Text(None, chain=module.Chain([["a"]], 2))]
    models += [module.Text(None, parsed_sentences=[["a", "b"]])]
    models += [
        module.Text(io.StringIO("A b\nc. D"), well_formed=False),
    ]
    models += [module.Text.from_chain(models[0].chain.to_json(), "C d."), module.Text("É x. (B) c.", reject_reg="E")]
    names = "state_size well_formed retain_original parsed_sentences rejoined_text".split()  # noqa: SIM905
    return [[getattr(model, name, "absent") for name in names] for model in models], module.__version__


def bot(module):
    """It loads, learns each message, answers and saves, with a constructor of its own or without."""

    class Own(module.NewlineText):
        def __init__(self, *arguments, **named):
            self.seen = copy.deepcopy(named.get("parsed_sentences"))
            super().__init__(*arguments, **named)

    made = []
    for kind in (module.NewlineText, Own):
        model = kind.from_json(kind(TINY).to_json())
        for number, message in enumerate(["red dogs sat on hay", "old cats sat on logs", "big owls sat on mats"]):
            model = module.combine([model, kind(message, retain_original=number != 1)], [1, 2])
            made += [model.make_sentence(), model.to_json(), getattr(model, "seen", None)]
        model.parsed_sentences.pop()
        made += [module.combine([model, model]).to_json(), kind.from_json(model.to_json()).to_json()]
    return made


def reweighted(module):
    """Weights that multiply up must neither overflow nor drown the small counts."""
    made = []
    for weight in (1000, 1000.0):
        model = module.NewlineText(TINY, retain_original=False)
        for _ in range(7):
            model = module.combine([model], [weight])
        model = module.combine([model, module.NewlineText("q r s\nq r t", retain_original=False)])
        made += [[model.make_sentence(("q", "r")) for _ in range(9)], model.chain.model]
    return made


def text_given_up(module):
    model = module.NewlineText(TINY)
    model.retain_original = False
    return [module.combine([model, model]).to_json()]


def stored_elsewhere(module):
    saved = ChainMap({"state_size": Decimal(2)}, module.NewlineText(TINY).to_dict())
    return [module.NewlineText.from_dict(saved).make_sentence()]


def edited_json(module):
    """The chain begins as its text's would, and differs later."""
    saved = module.NewlineText(TINY).to_json().replace('warm\\": 1', 'warm\\": 9')
    assert "9" in saved
    return [module.Text.from_json(saved).chain.model]


def helpers(module):
    model = module.NewlineText(TINY)
    words = ["MR.", "mr.", "Mr.", "J.", "j.", "v.", "Vs.", "etc.", "eTC.", "U.S.", "É.", "AL.", "1.", "a!", "U.S.!"]
    return (
        [(module.splitters.is_abbreviation(word), module.splitters.is_sentence_ender(word)) for word in words],
        module.chain.compile_next({"a": 2, "b": 1}),
        [module.utils.get_model_dict(each) is model.chain.model for each in (model, model.chain, model.chain.model)],
        module.utils.get_model_dict(list(model.chain.model.items())),
        type(model.chain.gen(("not", "yet"))).__name__,
    )


def patched_random(module):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(random, "random", lambda: 0.99)
        return [module.NewlineText(TINY).chain.walk() for _ in range(9)]


@pytest.mark.parametrize(
    "script",
    [
        *(tagged, letters, own_init, spied_on, edited, attributes),
        *(bot, reweighted, text_given_up, stored_elsewhere, edited_json, helpers, patched_random),
    ],
)
def test_programs_that_reach_inside(script):
    assert not str(agree(script)[0]).endswith("Error")


@pytest.mark.parametrize(
    "call",
    [
        "Text('')",
        "Text(None)",
        "Text(b'A b.')",
        "Text('\"A\" b.')",
        "Chain([], 2)",
        "Chain(['ab'], 1)",
        "Chain([('a',)], 1)",
        "Chain.from_json(tiny.chain)",
        "tiny.make_sentence('red')",
        "tiny.make_sentence(['red', 'cats'])",
        "tiny.make_sentence(3)",
        "tiny.chain.move(['red', 'cats'])",
        "tiny.make_sentence_with_start('sat')",
        "tiny.make_sentence_with_start('red cats sat')",
        "tiny.make_sentence_with_start('zz', strict=False)",
        "combine([])",
        "combine([tiny], [1, 2])",
        "combine([tiny.compile()])",
        "combine([tiny, tiny.chain])",
        "combine([tiny, Text('A b.')])",
        "combine([tiny, NewlineText('a', state_size=1)])",
        "combine(['text'])",
        "Text.from_json('{')",
        "NewlineText(b'a b')",
        "NewlineText([float('nan')])",
        "combine([tiny, NewlineText('x y z')], [1, 0]).make_sentence(('x', 'y'))",
    ],
)
def test_the_same_exceptions(call):
    assert agree(lambda module: eval(call, vars(module) | {"tiny": module.NewlineText(TINY)}))[0].endswith("Error")


def test_a_loose_start_picks_its_states_as_often_as_markovify_does():
    def frequencies(module):
        model = module.NewlineText("a x p\nb x q\nb x q\nx r\nc x q s")
        random.seed(1)
        return Counter(model.make_sentence_with_start("x", strict=False, test_output=False) for _ in range(4000))

    theirs = frequencies(real)
    assert len(theirs) == 4
    assert frequencies(ours) == pytest.approx(theirs, abs=130)


def test_a_seed_repeats_after_earlier_calls_and_after_a_look_at_the_model(examples):
    model, runs = ours.Text((examples / "lighthouse.txt").read_text(encoding="utf-8")), []
    for between in (model.make_sentence, lambda: model.chain.model, lambda: model.compile(inplace=True), None):
        random.seed(3)
        runs.append([model.make_sentence() for _ in range(20)] + [model.make_sentence_with_start("the", strict=False)])
        between and between()
    assert runs == [runs[0]] * 4
    assert len(set(runs[0])) > 10


def test_a_compiled_copy_keeps_its_class():
    assert type(ours.NewlineText(TINY).compile()) is ours.NewlineText


def test_no_dictionary_is_made_unless_it_is_asked_for():
    model = ours.combine([ours.NewlineText(TINY)] * 2, [1, 0.5]).compile()
    model.make_sentence_with_start("cats", strict=False)
    model.chain.to_json()
    assert not isinstance(model.chain._source, dict)
    assert not {"parsed_sentences", "rejoined_text"} & set(vars(model))


def test_a_model_without_its_text_does_not_grow_with_repeats():
    model = ours.NewlineText(TINY, retain_original=False)
    for _ in range(20):
        model = ours.combine([model, model])
    assert len(pickle.dumps(model)) < 2000
    assert model.chain.model["sat", "on"] == {"warm": 2**20, "cold": 2**20}


def test_threads_and_processes_share_a_model():
    model, new = ours.NewlineText(TINY), {"red cats sat on cold logs", "big dogs sat on warm mats"}
    with ThreadPoolExecutor(4) as threads, multiprocessing.get_context("spawn").Pool(1) as processes:
        assert set(threads.map(lambda _: model.make_sentence(tries=99), range(200))) == new
        assert set(processes.map(model.make_short_sentence, [99] * 40)) == new


def test_the_garbage_collector_is_left_on_when_another_thread_finishes_first(monkeypatch):
    def read_just_before_the_other_thread_ends():
        gc.enable()
        return False

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", read_just_before_the_other_thread_ends)
        with in_bulk():
            pass
    is_enabled = gc.isenabled()
    gc.enable()
    assert is_enabled


def test_a_combined_model_and_its_parts_are_edited_apart():
    def script(module):
        one = module.Text.from_json(module.NewlineText(TINY, retain_original=False).to_json())
        both = module.combine([one, module.Text("red cats ran")])
        both.chain.model["sat", "on"]["hay"] = 5
        one.chain.model["big", "dogs"]["ran"] = 7
        return one.to_json(), both.to_json()

    assert [("hay" in saved, "7}" in saved) for saved in agree(script)] == [(False, True), (True, False)]
