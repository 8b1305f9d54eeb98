import random
import re
from itertools import islice

import pytest
from reference import BARN, OWLS, TINY, A, B, C, D, longest_copied_run

from burble import BadOption, Model, NoText, Options
from burble.text.punctuation import ends_sentence, is_balanced, starts_sentence


@pytest.fixture(scope="module", params=["word", "char"])
def model(request, examples):
    return Model.from_files(examples / "lighthouse.txt", unit=request.param)


def words_of(text):
    return re.findall(r"\w+", text.lower())


def test_default_output_is_new_tidy_and_varied(lighthouse):
    source = [passage.text.split() for passage in lighthouse.passages()]
    texts = lighthouse.sentences(100, seed=0)
    assert len(set(texts)) > 85
    for text in texts:
        assert starts_sentence(text)
        assert ends_sentence(text)
        assert is_balanced(text)
        assert longest_copied_run(text.split(), source) <= 0.7 * len(text.split())


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(("share", "count"), [(0.5, None), (1, 9), (0.6, 10)])
def test_limits_that_are_set_hold(examples, unit, share, count):
    model = Model.from_files(examples / "verse.txt", unit=unit)
    cut = str.split if unit == "word" else list
    source = [cut(passage.text) for passage in model.passages()]
    for text in model.sentences(40, max_copy=share, max_copy_words=count, seed=0):
        assert longest_copied_run(cut(text), source) <= min(share * len(cut(text)), count or 999)


def test_options_combine(model):
    options = {"start": "THE goat", "end": "norway", "contains": ["inspector"], "avoid": ["fog", "my aunt"]}
    for text in model.sentences(10, min_words=12, max_words=24, max_chars=140, temperature=1.3, seed=0, **options):
        words = words_of(text)
        assert (words[:2], words[-1]) == (["the", "goat"], "norway")
        assert "inspector" in words
        assert "fog" not in words
        assert "my aunt" not in text.lower()
        assert 12 <= len(text.split()) <= 24
        assert len(text) <= 140


def test_words_that_occur_once_never_depend_on_luck():
    rng = random.Random(0)
    lines = [[f"w{rng.randrange(60)}" for _ in range(12)] for _ in range(4000)]
    lines[10][5], lines[2000][7], lines[3000][-1] = "ibis", "newt", "yak"
    model = Model.from_text("\n".join(map(" ".join, lines)), split="line")
    for text in model.sentences(5, contains=["ibis", "newt"], end="yak", min_words=25, max_words=25, seed=0):
        assert {"ibis", "newt"} <= set(text.split())
        assert text.split()[24:] == ["yak"]


def test_a_start_opens_a_sentence_where_the_source_has_plenty_that_do(lighthouse):
    assert all(text.lstrip('"').startswith("The ") for text in lighthouse.sentences(50, start="the", seed=0))


def test_avoiding_a_word_avoids_it_in_compounds_too():
    model = Model.from_text("we saw Ann's cat\nwe saw Ann—twice\nwe saw an annex\nwe won't see\nwe won", split="line")
    assert set(model.sentences(200, avoid=["ann", "won"], order=2, max_copy=1)) == {"we saw an annex", "we won't see"}


def test_words_match_across_dashes_and_bare_punctuation_matches_too():
    model = Model.from_text("— well — so it goes !\nso it stays?", split="line")
    assert model.sentence(start="well so", end="goes", order=2, max_copy=1).endswith("well — so it goes !")
    assert model.sentence(end="?", order=3, max_copy=1) == "so it stays?"


def test_a_missing_word_gets_near_spellings(model):
    with pytest.raises(NoText, match=r"'inspecktor'.*Did you mean 'inspector'") as caught:
        model.sentence(contains="inspecktor")
    assert (caught.value.impossible, caught.value.option) == (True, "contains")


def test_unspaced_text_is_steered():
    model = Model.from_text("猫が庭で寝ている。犬が庭で遊んでいる。")
    assert model.sentence(start="猫") == model.sentence(contains="遊んで") == "猫が庭で遊んでいる。"
    assert model.sentence(end="ている") == model.sentence(avoid="猫") == "犬が庭で寝ている。"


def test_own_tokens_are_matched_as_they_are():
    model = Model.from_sequences([["C#", "G", 1], ["C", "G", "New York"]])
    assert (
        model.sentence(start="C#") == model.sentence(end="New York") == model.sentence(min_words=4) == "C# G New York"
    )


def test_unique_yields_all_that_there_is_and_then_says_so():
    model = Model.from_text(BARN)
    assert sorted(model.sentences(6, unique=True)) == sorted({A, B, C, D, *OWLS})
    with pytest.raises(NoText, match="only 6 different") as caught:
        model.sentences(7, unique=True)
    assert (caught.value.impossible, caught.value.option) == (True, "unique")


def test_accept_is_asked_only_as_often_as_needed(lighthouse):
    asked = []
    text = lighthouse.sentence(accept=lambda text: asked.append(text) or len(asked) == 3)
    assert asked[2:] == [text]


def test_a_request_that_nothing_passes_ends_without_claiming_proof(lighthouse):
    with pytest.raises(NoText, match="ran out of budget") as caught:
        lighthouse.sentence(accept=lambda text: False)
    assert (caught.value.impossible, caught.value.option) == (False, "accept")


def test_a_count_below_the_order_is_proved_impossible(lighthouse):
    with pytest.raises(NoText, match="max_copy_words=2") as caught:
        lighthouse.sentence(order=3, max_copy_words=2)
    assert caught.value.impossible


@pytest.mark.parametrize("temperature", [1e-9, 0.05, 1e9])
def test_extreme_temperatures_still_answer(lighthouse, temperature):
    assert ends_sentence(lighthouse.sentence(temperature=temperature, seed=0))


def test_not_copying_extends_the_copy_limit():
    model = Model.from_text(TINY)
    assert set(model.sentences(50, not_copying=f"they say {A} all day")) == {B}
    with pytest.raises(NoText) as caught:
        model.sentence(not_copying=[A, B])
    assert caught.value.option == "not_copying"


def test_tidy_is_blamed_when_it_is_all_that_stands_in_the_way():
    model = Model.from_text("(red cats sat on warm mats)\nbig dogs sat on cold logs")
    with pytest.raises(NoText, match="tidy=False"):
        model.sentence()
    assert set(model.sentences(50, tidy=False)) == {f"({A}", f"{B})"}


def test_start_anywhere_begins_in_the_middle():
    texts = set(Model.from_text(TINY).sentences(200, start_anywhere=True))
    assert texts == {A, B, A.removeprefix("red "), B.removeprefix("big ")}


@pytest.mark.parametrize("seed", range(20))
def test_ten_short_posts_always_give_something_new(seed):
    rng = random.Random(seed)
    posts = [[f"w{rng.randrange(45)}" for _ in range(rng.randint(4, 9))] for _ in range(10)]
    model = Model.from_text(map(" ".join, posts))
    texts = [model.sentence() for _ in range(100)]
    assert len(set(texts)) > 20
    assert all(longest_copied_run(text.split(), posts) < len(text.split()) for text in texts)


def test_a_seed_gives_one_sequence_however_it_is_asked_for(lighthouse):
    texts = lighthouse.sentences(300, seed=5)
    assert list(islice(lighthouse.stream(seed=5), 300)) == texts
    assert lighthouse.sentence(Options(seed=5)) == texts[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_word": 5}, "Did you mean 'max_words'"),
        ({"order": 13}, "from 1 to 12"),
        ({"order": True}, "whole number"),
        ({"seed": -1}, "seed"),
        ({"max_copy": 70}, "share"),
        ({"temperature": float("nan")}, "above 0"),
        ({"min_words": 9, "max_words": 3}, "above max_words"),
        ({"contains": [3]}, "list of strings"),
        ({"start": "a " * 5000}, "at most"),
        ({"unique": "no"}, "True or False"),
        ({"no_reuse": True}, "running text"),
    ],
)
def test_bad_options_fail_at_once(lighthouse, options, message):
    with pytest.raises(BadOption, match=message):
        lighthouse.stream(**options)


def test_a_novel_is_steered(shared_data):
    model = Model.from_files(shared_data / "corpora/novels/pride-and-prejudice.txt")
    assert all(words_of(text)[-1] == "darcy" for text in model.sentences(20, end="darcy", seed=0))
    assert all(len(text.split()) == 9 for text in model.sentences(20, min_words=9, max_words=9, seed=0))
    assert all("parasol" in words_of(text) for text in model.sentences(20, contains="parasol", seed=0))


@pytest.mark.parametrize(
    ("word", "token"), [("Mary-Jane", "Mary-Jane's"), ("O'Brien", "O’Brien—who"), ("❤️", "pizza❤️"), ("👍🏽", "👍🏽ok")]
)
def test_a_word_with_marks_of_its_own_is_avoided_in_compounds(word, token):
    model = Model.from_text([f"we saw {token} today", "we saw nothing"], split="line")
    assert set(model.sentences(50, avoid=word, max_copy=1, order=3)) == {"we saw nothing"}
