import copy
import os
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference import BARN, TINY, A, B, followers, random_passages

from burble import BadOption, BadSource, Document, Model, NoText, OutOfTime, Run, time_limit
from burble.corpus import corpus
from burble.corpus.cache import Cache

CHAT = [
    Document("red cats sat on warm mats", "logs/mon.txt", "Ann", "post"),
    Document("Old owls sat on hay. So there!", "logs/tue.txt", "Bob", "post"),
    Document("big dogs sat on cold logs", "other/tue.txt", "Ann", "post"),
]


def saved_bytes(model, tmp_path):
    model.save(tmp_path / "model.burble")
    return (tmp_path / "model.burble").read_bytes()


def test_no_transition_leads_from_one_document_into_the_next():
    for split in ("auto", "sentence", "line", "document"):
        model = Model.from_text(["a b", "c d"], split=split)
        assert set(model.sentences(100, order=1, max_copy=1)) == {"a b", "c d"}


def test_learning_equals_training_afresh(tmp_path):
    model = Model.from_text(CHAT[:1])
    model.sentence(max_copy=1)
    model.learn(CHAT[1])
    model.learn(CHAT[2:])
    assert saved_bytes(model, tmp_path) == saved_bytes(Model.from_text(CHAT), tmp_path)


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(
    ("what", "kept"),
    [
        ({"author": "ANN"}, [1]),
        ({"text": "Old owls  sat on hay. So there!"}, [0, 2]),
        ({"text": TINY}, [1]),
        ({"text": "sat on"}, [0, 1, 2]),
        ({"source": "logs"}, [2]),
        ({"source": "mon.txt"}, [1, 2]),
        ({"source": "other/tue.txt", "author": "ann"}, [0, 1]),
    ],
)
def test_forgetting_equals_training_afresh(what, kept, unit, tmp_path):
    model = Model.from_text(CHAT, unit=unit)
    assert model.forget(**what) == len(CHAT) - len(kept)
    assert saved_bytes(model, tmp_path) == saved_bytes(Model.from_text([CHAT[n] for n in kept], unit=unit), tmp_path)


def test_forgetting_a_message_spares_its_sentences_elsewhere():
    model = Model.from_text(["I regret this. Thanks.", "That was kind. Thanks."])
    assert model.forget("I regret this. Thanks.") == 2
    assert [passage.text for passage in model.passages()] == ["That was kind.", "Thanks."]


def test_forgetting_everything_leaves_an_empty_model(tmp_path):
    model = Model.from_text(TINY)
    model.forget(TINY)
    assert saved_bytes(model, tmp_path) == saved_bytes(Model(), tmp_path)
    with pytest.raises(BadOption, match="what to forget"):
        model.forget()


def test_forgotten_text_does_not_come_back_from_an_open_stream():
    model = Model.from_text(BARN)
    stream = model.stream()
    next(stream), model.sentence()
    model.forget("old owls sat on top of the barn")
    assert {next(stream) for _ in range(100)} == {model.sentence() for _ in range(100)} == {A, B}


def test_a_blend_saves_learns_and_forgets(tmp_path):
    first, second = TINY.splitlines()
    Model.blend([Model.from_text([first] * 9), Model.from_text(second)]).save(tmp_path / "blend.burble")
    blend = Model.load(tmp_path / "blend.burble")
    blend.learn("old owls sat on hay")
    assert dict(blend.suggest("")) == pytest.approx({"big": 5 / 11, "red": 5 / 11, "old": 1 / 11})
    blend.forget("old owls sat on hay")
    assert dict(blend.suggest("")) == pytest.approx({"big": 0.5, "red": 0.5})


def test_a_small_source_keeps_its_share_at_default_settings(lighthouse, shared_data):
    novel = Model.from_files(shared_data / "corpora/novels/frankenstein.txt")
    small = Model.from_text(list(lighthouse.passages())[:80])
    blend = Model.blend([small, novel])
    texts = blend.sentences(200, seed=0)
    voices = [Counter("lighthouse" in run.source for run in blend.explain(text)) for text in texts]
    assert 0.3 < sum(each[True] / each.total() for each in voices) / len(texts) < 0.7
    assert sum(len(each) == 2 for each in voices) > len(texts) / 3


def test_what_does_not_blend():
    with pytest.raises(BadSource, match="words and of characters"):
        Model.blend([Model.from_text(TINY), Model.from_text(TINY, unit="char")])
    for weights in ([1], [0, 0], [-1, 2], [float("nan"), 1], ["a", 1]):
        with pytest.raises(BadOption, match="weights"):
            Model.blend([Model.from_text(TINY)] * 2, weights)


def test_threads_can_share_a_model_that_is_learning():
    model = Model.from_text(TINY)

    def work(number):
        model.learn(f"thing{number} sat on warm mats")
        return [model.sentence() for _ in range(30)]

    with ThreadPoolExecutor(8) as pool:
        texts = [text for texts in pool.map(work, range(32)) for text in texts]
    assert model.info().passages == 34
    assert all(" sat on " in text and text not in TINY for text in texts)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_shares_the_text_but_not_the_leftovers(lighthouse, duplicate):
    lighthouse.sentence()
    twin = duplicate(lighthouse)
    assert twin.sentences(5) != lighthouse.sentences(5)
    assert twin.sentences(5, seed=1) == lighthouse.sentences(5, seed=1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_repeat_its_parent(lighthouse):
    lighthouse.sentence()
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        os.write(writer, str(lighthouse.sentences(5)).encode())
        os._exit(0)
    os.waitpid(child, 0)
    assert os.read(reader, 10_000).decode() != str(lighthouse.sentences(5))


@pytest.mark.parametrize("seed", range(10))
def test_suggestions_are_the_counts_after_the_longest_known_context(seed):
    rng = random.Random(seed)
    passages = random_passages(rng, 15, longest=9)
    model = Model.from_text("\n".join(map(" ".join, passages)), split="line")
    typed = rng.choices("abcde", k=4)
    contexts = (followers(passages, order)[tuple(typed[-order:])] for order in (3, 2, 1))
    counts = next(filter(None, (Counter({word: n for word, n in each.items() if word}) for each in contexts)))
    suggested = model.suggest(" ".join(typed), 5)
    assert dict(suggested) == pytest.approx({word: count / counts.total() for word, count in counts.items()})
    assert suggested == sorted(suggested, key=lambda pair: -pair[1])


@pytest.mark.parametrize("unit", ["word", "char"])
def test_suggestions_work_as_a_keyboard_does(unit):
    model = Model.from_text("I met Mr. Darcy, twice. I met Mr. Darcy! We met a dancer. We met a duck.", unit=unit)
    assert model.suggest("i MET mr.") == [("Darcy", 1)]
    assert [word for word, _ in model.suggest("We met a da")] == ["dancer", "Darcy"]
    assert model.suggest("zzz da") == [("Darcy", pytest.approx(2 / 3)), ("dancer", pytest.approx(1 / 3))]
    assert model.suggest("We met a duck. ") == model.suggest("") == [("I", 0.5), ("We", 0.5)]
    assert model.suggest("zzz", 1) == [("met", pytest.approx(4 / 21))]  # 17 words and 4 stops
    assert Model().suggest("anything") == []


@pytest.mark.parametrize("unit", ["word", "char"])
def test_a_reply_is_built_around_the_rarest_word(examples, unit):
    model = Model.from_files(examples / "lighthouse.txt", unit=unit)
    assert "norway" in model.reply("Is the goat in NORWAY, xyzzy?", seed=0).lower()


def test_any_message_gets_an_answer_and_never_itself():
    model = Model.from_text(TINY + "\nquite apart")
    for message in ("", "?!", "xyzzy", "apart", "word " * 100_000):
        assert model.reply(message, order=2) in (A, B)
    assert {model.reply(A.upper() + "!") for _ in range(10)} == {B}


def test_explain_names_the_source_and_author_of_each_run():
    assert Model.from_text(CHAT).explain(f"{A} zzz") == [
        Run("red cats sat on", 0, 4, "logs/mon.txt", "Ann", "red cats sat on warm mats"),
        Run("sat on cold logs", 2, 6, "other/tue.txt", "Ann", "big dogs sat on cold logs"),
    ]
    assert Model.from_text(CHAT).explain("") == Model().explain(A) == []


@pytest.mark.parametrize("split", ["auto", "line", "document"])
@pytest.mark.parametrize(
    "text",
    [
        "x" * 1_000_000 + " sat on a\n" + TINY,
        "\x00 \x01 ___END__ \ud800 sat on \uffff\n" + TINY,
        "la di la da " * 30_000,
    ],
    ids=["huge token", "marker-like", "no punctuation"],
)
def test_odd_text_simply_works(text, split, tmp_path):
    Model.from_text(text, split=split).save(tmp_path / "odd.burble")
    model = Model.load(tmp_path / "odd.burble")
    assert [word for passage in model.passages() for word in passage.text.split()] == text.split()
    assert len(model.text(30, seed=0).split()) == 30


@pytest.mark.parametrize("bad", [b"bytes", None, [1], [Document("a", author=3)]])
def test_what_is_not_text_is_refused_and_nothing_is_lost(bad):
    model = Model.from_text(TINY)
    with pytest.raises(BadSource):
        model.learn(bad)
    assert model.info().passages == 2


@pytest.mark.parametrize("bad", [["a b"], [["a", ""]], [3]])
def test_sequences_must_be_lists_of_visible_tokens(bad):
    with pytest.raises(BadSource, match="Sequence 1"):
        Model.from_sequences(bad)


def test_text_past_the_limit_is_refused_before_it_is_all_read(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_TOKENS", 1000)
    with pytest.raises(BadSource, match="at most 1,000 tokens"):
        Model.from_text(iter(lambda: TINY, None))


def test_the_cache_drops_what_was_used_longest_ago():
    cache, made = Cache(max_bytes=25), []
    for key in "abacab":
        cache.get(key, lambda key=key: made.append(key) or memoryview(bytes(10)))
    assert made == list("abcb")


def test_own_tokens_stay_whole_in_every_question():
    model = Model.from_sequences([["C#", "to", "San Jose"], ["C", "to", "-1"], ["New York", "to", "-1"]])
    assert dict(model.suggest("")) == pytest.approx(dict.fromkeys(["C#", "C", "New York"], 1 / 3))
    assert model.suggest("C# to") == [("San Jose", 1)]
    assert [run.text for run in model.explain("New York to San Jose")] == ["New York to", "to San Jose"]
    assert model.forget("New York to -1") == 1


def test_a_source_can_be_forgotten_by_its_absolute_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Model.from_text([*CHAT, "no source"]).forget(source=tmp_path / "logs") == 2


def test_a_reply_that_could_only_echo_says_so():
    with pytest.raises(NoText, match="the message itself"):
        Model.from_text(TINY).reply(A, start="red")


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.forget(author=3),
        lambda model: model.forget(source=3),
        lambda model: model.save(None),
        lambda model: Model.load(None),
        lambda model: Model.from_sequences(3),
        lambda model: Model.blend(model),
        lambda model: Model.blend([model, model], 0.5),
    ],
)
def test_an_argument_of_the_wrong_type_is_a_bad_option(call):
    with pytest.raises(BadOption):
        call(Model.from_text(TINY))


@pytest.mark.parametrize(
    "work",
    [
        lambda model: model.sentences(10_000_000),
        lambda model: model.reply("the goat"),
        lambda model: model.text(1_000_000),
        lambda model: Model.from_text("red cats"),
    ],
)
def test_a_time_limit_stops_the_work_and_leaves_the_model_as_it_was(lighthouse, work):
    before = lighthouse.sentences(3, seed=1)
    with pytest.raises(OutOfTime, match="limit of 0 seconds"), time_limit(0):
        work(lighthouse)
    with time_limit(600):
        assert lighthouse.sentences(3, seed=1) == before


def test_an_author_is_named_in_a_model_as_in_a_file():
    assert Model.from_text([Document("red cats", author="Ann  Lee"), "big dogs"]).forget(author="@ann lee") == 1


@pytest.mark.parametrize("seconds", ["3", None, float("nan")])
def test_a_time_limit_must_be_a_number(seconds):
    with pytest.raises(BadOption, match="seconds must be a number"), time_limit(seconds):
        pass


def test_text_that_is_no_text_gets_an_error(examples):
    for learn in (Model.from_text, Model().learn):
        with pytest.raises(BadSource, match="values"):
            learn({"review": "red cats"})
    with pytest.raises(BadSource, match="from_files"):
        Model.from_text(str(examples / "verse.txt"))
    assert Model.from_text(["red cats", None, float("nan")]).info().passages == 1
