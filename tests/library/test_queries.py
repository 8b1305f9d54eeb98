"""suggest, score, whose and counts, beside slow and obvious versions of each."""

import pickle
import random
from collections import Counter, defaultdict
from itertools import pairwise
from math import exp, log, prod

import pytest
from reference import END, TINY, followers

from burble import BadOption, Document, Model, NoText, markovify
from burble.queries import counts

WORDS = ["fa", "far", "farm", "fat", "father", "her", "here", "a"]


def passages_of(seed, count=40, words=WORDS):
    rng = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [rng.choices(words, weights, k=rng.randint(1, 7)) for _ in range(count)]


def model_of(passages):
    return Model.from_text("\n".join(map(" ".join, passages)), split="line")


def slow_suggestions(passages, before, begun):
    words = Counter(word for passage in passages for word in passage)
    chances = {word: count / words.total() for word, count in words.items() if word.startswith(begun)}
    for order in (1, 2, 3):
        if seen := followers(passages, order)[tuple(before[-order:])]:
            trust = seen.total() / (seen.total() + len(seen))
            chances = {word: trust * seen[word] / seen.total() + (1 - trust) * p for word, p in chances.items()}
    chances = {word: chance / sum(chances.values()) for word, chance in chances.items()}
    found = {(word, True): chance for word, chance in chances.items() if word != begun}
    if begun in words:
        contexts = (followers(passages, order)[(*before, begun)[-order:]] for order in (3, 2, 1))
        onward = next(filter(None, (Counter({word: n for word, n in each.items() if word}) for each in contexts)))
        found |= {(word, False): chances[begun] * n / onward.total() for word, n in onward.items()}
    return found


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("begun", ["f", "fa", "fat", "her", "farm"])
def test_completions_and_next_words_are_ranked_together(seed, begun):
    passages, before = passages_of(seed, 100), random.Random(seed).choices(WORDS[:3], k=3)
    found = model_of(passages).suggest(" ".join([*before, begun]), 100)
    expected = slow_suggestions(passages, before, begun)
    assert {(each.text, each.completes): each.probability for each in found} == pytest.approx(expected)
    assert found == sorted(found, key=lambda pair: -pair[1])


def test_a_word_is_completed_although_it_is_a_word():
    model = Model.from_text(["She met her father."] * 9 + ["The fat cat sat."])
    (first, second), finished = model.suggest("her fat"), model.suggest("her fat ")
    assert [(each.text, each.completes) for each in (first, second)] == [("father", True), ("cat", False)]
    assert first.probability > 0.9
    assert finished == model.suggest("her fat,") == [("cat", 1)]
    assert pickle.loads(pickle.dumps(first)).completes


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("I write ", "C#"),
        ("You write ", "C"),
        ("we asked ", "Mr."),
        ("we asked Mr", "Mr."),
        ("we asked mr.", "Vale"),
        ("we asked mr. ", "Vale"),
        ("I write C", "C#"),
        ("asked Mr. Vale", "?"),
        ("I write C#", "."),
        ("it rose ", "5%"),
        ("tag it #r", "#rain"),
        ("they don’", "don't"),
        ("猫が好", "き"),
        ("猫が好き", "。"),
    ],
)
def test_suggestions_keep_their_marks_and_end_sentences(typed, expected):
    texts = ["I write C#.", "You write C, too.", "“We asked Mr. Vale?”", "It rose 5%.", "Tag it #rain", "They don't."]
    assert Model.from_text([*texts, "猫が好き。"]).suggest(typed)[0].text == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("said Mr", [("Mr.", True), ("Mrs.", True)]),
        ("said Mrs", [("Mrs.", True)]),
        ("in the U.", [("U.S.", True)]),
        ("in the U.S", [("U.S.", True)]),
        ("in the U.S.", [("army", False)]),
        ("He went home.", [("He", False), ("home.html", True)]),
    ],
)
def test_a_word_is_completed_up_to_its_last_stop(typed, expected):
    texts = ["He said Mr. Vale was in the U.S. army."] * 3 + ["He said Mrs. Long made home.html.", "He went home."]
    found = Model.from_text(texts).suggest(typed)
    assert [(each.text, each.completes) for each in found] == expected
    assert sum(each.probability for each in found) == pytest.approx(1)


def slow_kneser_ney(passages, order):
    """The chance of a token after the tokens before it in its passage."""
    padded = [("<s>", *passage, END) for passage in passages]
    grams = Counter(each[start:stop] for each in padded for stop in range(2, len(each) + 1) for start in range(stop))
    tables = [defaultdict(dict) for _ in range(order + 1)]
    for gram, uses in grams.items():
        if len(gram) <= order + 1:
            is_plain = len(gram) == order + 1 or gram[0] == "<s>"
            tables[len(gram) - 1][gram[:-1]][gram[-1]] = uses if is_plain else sum(each[1:] == gram for each in grams)

    def discount(count, table):
        n = Counter(count for row in table.values() for count in row.values())
        discounts = [0.5, 1, 1.5]
        if all(n[k] for k in (1, 2, 3, 4)):
            estimates = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
            discounts = estimates if min(estimates) > 0 else discounts
        return [0, *discounts][min(count, 3)]

    def chance(before, token):
        found = 1 / (len({word for passage in passages for word in passage}) + 2)  # with the end, and the unknown
        for length, table in enumerate(tables[: len(before) + 2]):
            if row := table.get(("<s>", *before)[len(before) + 1 - length :]):
                spared, count = sum(discount(each, table) for each in row.values()), row.get(token, 0)
                found = (count - discount(count, table) + spared * found) / sum(row.values())
        return found

    return chance


@pytest.mark.parametrize("order", [1, 2, 3, 12])
@pytest.mark.parametrize("size", [1, 5, 60])
def test_scores_are_those_of_kneser_ney(order, size):
    passages, texts = passages_of(size, size), passages_of(0, 5, [*WORDS[:4], "zzz"])
    model, chance = model_of(passages), slow_kneser_ney(passages, order)
    assert sum(chance(passages[0][:2], token) for token in {*sum(passages, []), END, "zzz"}) == pytest.approx(1)  # noqa: RUF017
    texts += passages[:2]
    steps = [log(chance(text[:at], token)) for text in texts for at, token in enumerate([*text, END])]
    score = model.score("\n".join(map(" ".join, texts)), order=order)
    assert (score.log_probability, score.perplexity) == pytest.approx((sum(steps), exp(-sum(steps) / len(steps))))
    assert score.tokens == len(steps) - len(texts)


def test_a_score_counts_unknown_words_and_follows_a_blend():
    cats, dogs = map(Model.from_text, TINY.splitlines())
    assert cats.score("red zebras sat")[2:] == (3, 1)
    assert (
        cats.score("red cats sat").perplexity < cats.score("cats red sat").perplexity < cats.score("x y z").perplexity
    )
    more, less = (Model.blend([cats, dogs], [share, 1]).score("red cats sat on warm mats") for share in (9, 1))
    assert more.log_probability > less.log_probability


def slow_whose(writers, text):
    odds = dict.fromkeys(writers, 1.0)
    kinds = [
        (lambda words: [word.lower() for word in words], 0.45),
        (lambda words: list(pairwise([END, *map(str.lower, words)])), 0.225),
        (lambda words: [word[0].isupper() for word in words], 0.45),
    ]
    for features, weight in kinds:
        uses = {name: Counter(each for words in own for each in features(words)) for name, own in writers.items()}
        pooled = sum(uses.values(), Counter())
        made_up = len(pooled) / 2
        for name, own in uses.items():
            known = [each for each in features(text) if each in pooled]
            chances = [
                (own[each] + made_up * pooled[each] / pooled.total()) / (own.total() + made_up) for each in known
            ]
            odds[name] *= prod(chances) ** weight
    return {name: each / sum(odds.values()) for name, each in odds.items()}


@pytest.mark.parametrize("seed", range(5))
def test_whose_is_naive_bayes(seed):
    writers = {
        "ann": passages_of(seed, 30),
        "bob": passages_of(seed, 5, WORDS[::-1]),
        "cy": passages_of(9, 9, ["Her", *WORDS[2:]]),
    }
    model = Model.from_text(Document(" ".join(words), "chat", name) for name in writers for words in writers[name])
    for text in passages_of(seed + 10, 5, ["zzz", "Fat", *WORDS]):
        found = model.whose(" ".join(text))
        assert dict(found) == pytest.approx(slow_whose(writers, text))
        assert found[0].probability == max(chance for _, chance in found)


@pytest.mark.parametrize("unit", ["word", "char"])
def test_a_writer_is_an_author_or_else_a_source(unit):
    documents = [Document("Red cats!", "a", "Ann"), Document("red hens", "b", "ann"), Document("big dogs", "b"), "owls"]
    model = Model.from_text(documents, unit=unit)
    assert [name for name, _ in model.whose("RED, cats")] == ["Ann", "b"]
    assert model.whose("(zebras)") == [("Ann", 0.5), ("b", 0.5)]


def test_a_much_larger_source_does_not_win_by_size(shared_data):
    books = {
        name: [each.text for each in Model.from_files(shared_data / f"corpora/novels/{name}.txt").passages()]
        for name in ("pride-and-prejudice", "moby-dick")
    }
    small, large = books.values()
    model = Model.from_text([Document(text, "small") for text in small[:-500:20]])
    model.learn(large[:-500], source="large")
    for name, texts in (("small", small[-500:]), ("large", large[-500:])):
        verdicts = [model.whose(text)[0].name for text in texts if len(text.split()) >= 10]
        assert verdicts.count(name) > 0.75 * len(verdicts)


@pytest.mark.parametrize("order", [0, 1, 2, 5, 12])
@pytest.mark.parametrize("block", [3, 10_000])
def test_counts_are_those_of_a_plain_scan(order, block, monkeypatch):
    monkeypatch.setattr(counts, "_BLOCK", block)
    passages, expected = passages_of(order), defaultdict(Counter)
    for words in passages:
        for at in range(order, len(words)):
            expected[tuple(words[at - order : at])][words[at]] += 1
    rows = list(model_of(passages).stream_counts(order))
    assert (len(rows), dict(rows)) == (len(expected), expected)
    assert all(list(row.values()) == sorted(row.values(), reverse=True) for _, row in rows)
    assert all(type(count) is int for _, row in rows for count in row.values())


def test_a_blend_has_weighted_counts():
    blend = Model.blend(map(Model.from_text, TINY.splitlines()), [3, 1])
    assert blend.counts()["on",] == pytest.approx({"warm": 1.5, "cold": 0.5})


@pytest.mark.filterwarnings("ignore:.*copies cannot be checked")
def test_a_chain_without_its_text_is_asked_only_what_it_knows(tmp_path):
    (tmp_path / "old.json").write_text(markovify.NewlineText(TINY, 1, retain_original=False).to_json())
    model = Model.load(tmp_path / "old.json")
    assert model.counts() == Model.from_text(TINY).counts()
    assert model.score("red cats") == model.score("red cats", order=1)
    for ask in (lambda: model.counts(2), lambda: model.score("red", order=2)):
        with pytest.raises(BadOption, match="at most 1"):
            ask()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda model: model.score(" \n"), "no words"),
        (lambda model: model.score(None), "must be a string"),
        (lambda model: model.score("red", order=0), "from 1 to 12"),
        (lambda model: model.stream_counts(13), "from 0 to 12"),
        (lambda model: model.whose("red"), "two or more"),
    ],
)
def test_a_bad_question_gets_a_clear_error(ask, message):
    with pytest.raises(BadOption, match=message):
        ask(Model.from_text(TINY))


def test_a_model_without_words_has_nothing_to_say():
    assert (Model().counts(), Model.from_text("--").suggest("a")) == ({}, [])
    with pytest.raises(NoText):
        Model().score("red")
