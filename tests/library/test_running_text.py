import random
import re
from collections import Counter

import pytest
from reference import BARN, TINY, longest_copied_run, random_passages, steps

from burble import BadOption, Model, NoText
from burble.text.punctuation import ends_sentence

KINDS = [
    {},
    {"unit": "char"},
    {"split": "document"},
    {"split": "document", "fold": True},
    {"split": "document", "unit": "char"},
]


@pytest.fixture(scope="module", params=KINDS, ids=str)
def any_model(request, examples):
    return Model.from_files(examples / "lighthouse.txt", **request.param)


@pytest.fixture(scope="module")
def classic(examples):
    return Model.from_files(examples / "lighthouse.txt", split="document")


@pytest.mark.parametrize("size", [1, 2, 5, 17, 100, 1501])
def test_text_has_exactly_the_size_asked_for(any_model, size):
    assert len(any_model.text(size, seed=size).split()) == size
    assert len(any_model.text(chars=size, seed=size)) == size


@pytest.mark.parametrize("source", [TINY, BARN, "猫が庭で寝ている。犬が庭で遊んでいる。"])
@pytest.mark.parametrize("split", ["auto", "document"])
def test_tiny_sources_carry_on_to_any_size(source, split):
    model = Model.from_text(source, split=split)
    for size in (1, 7, 13, 300):
        text = model.text(size, seed=0)
        assert len(text.split() if source.isascii() else text) == size
        assert len(model.text(chars=size, seed=0)) == size


def test_text_starts_and_ends_as_a_sentence_does(lighthouse):
    for seed in range(25):
        for text in (lighthouse.text(8 + 3 * seed, seed=seed), lighthouse.text(chars=50 + 13 * seed, seed=seed)):
            assert text.lstrip('"')[0].isupper()
            assert ends_sentence(text)
            assert "\n" not in text.replace("\n\n", "")


@pytest.mark.parametrize("words", [6, 8, 12, 14, 20, 22, 26, 602])
def test_whole_passages_are_used_wherever_they_add_up(words):
    assert re.search("(mats|logs|barn)$", Model.from_text(BARN).text(words, seed=words))


def test_a_long_text_from_a_tiny_source_does_not_settle_on_two_passages():
    assert len(set(Model.from_text(BARN).text(600, seed=0).splitlines()[-50:])) > 4


def test_a_rare_length_is_found_too():
    model = Model.from_text((TINY + "\n") * 20_000 + "old owls sat on hay")
    assert model.text(11, seed=0).count("hay") == 1


def test_verse_keeps_its_lines_and_stanzas(examples):
    stanzas = Model.from_files(examples / "verse.txt").text(400, seed=1).split("\n\n")
    assert Counter(len(stanza.splitlines()) for stanza in stanzas)[4] >= len(stanzas) - 2 > 8


def test_unspaced_text_is_joined_without_spaces():
    assert " " not in Model.from_text("猫が庭で寝ている。犬が庭で遊んでいる。").text(57, seed=0)


@pytest.mark.parametrize("options", [{}, {"no_reuse": True}, {"unique": True}])
@pytest.mark.parametrize("split", ["auto", "document"])
def test_running_text_is_steered(examples, split, options):
    model = Model.from_files(examples / "lighthouse.txt", split=split)
    for seed in range(3):
        text = model.text(
            150, start="the goat", end="norway", contains=["bishop", "fog"], avoid="gulls", seed=seed, **options
        )
        words = re.findall(r"\w+", text.lower())
        assert len(text.split()) == 150
        assert (words[:2], words[-1]) == (["the", "goat"], "norway")
        assert {"bishop", "fog"} <= set(words)
        assert "gulls" not in words


def test_one_passage_can_meet_all_the_steering():
    assert Model.from_text(BARN).text(8, start="big", end="barn", contains="top") == "big dogs sat on top of the barn"


def test_steering_that_does_not_fit_is_refused_rather_than_cut_off():
    for options in ({"end": "barn"}, {"contains": "barn"}, {"start": "red cats sat on"}):
        with pytest.raises(NoText):
            Model.from_text(BARN).text(3, **options)


@pytest.mark.parametrize("options", [{}, {"order": 2}, {"contains": "bishop"}, {"no_reuse": True}])
def test_the_classic_walk_keeps_to_the_count_throughout(classic, options):
    source = [re.findall(r"\n+|\S+", next(classic.passages()).text)]
    text = classic.text(500, max_copy_words=9, seed=2, **options)
    assert longest_copied_run(re.findall(r"\n+|\S+", text), source) <= 9


def test_the_classic_walk_runs_across_sentence_ends(classic):
    source = set(steps([re.findall(r"\n+|\S+", next(classic.passages()).text)], 2))
    tokens = re.findall(r"\n+|\S+", classic.text(300, order=2, max_copy=1, seed=1))
    assert set(zip(tokens, tokens[1:], tokens[2:], strict=False)) <= source


def test_the_classic_walk_is_steered(classic):
    text = classic.text(400, start="the fog", avoid=["goat", "the inspector"], seed=0)
    assert text.startswith("The fog")
    assert not re.search(r"\bgoat\b|the\s+inspector", text.lower())


def test_an_abbreviation_ends_no_sentence_of_a_long_document():
    model = Model.from_text("We saw Mr. Hay at noon. They met Mr. Fox at dusk. " * 20, split="document")
    assert all(text.endswith(("noon.", "dusk.")) for text in model.sentences(50, max_copy=1, seed=0))


def test_long_documents_still_give_single_sentences(classic):
    assert all(len(text.split()) < 80 and ends_sentence(text) for text in classic.sentences(50, seed=0))


@pytest.mark.parametrize("split", ["auto", "document"])
def test_one_line_is_too_small_for_running_text(split):
    with pytest.raises(NoText, match="cop"):
        Model.from_text("one small step", split=split).text(20)


@pytest.mark.parametrize("seed", range(10))
def test_no_reuse_runs_until_nothing_is_left(seed):
    passages, order = random_passages(random.Random(seed), 20, longest=12), 1 + seed % 3
    model = Model.from_text("\n".join(map(" ".join, passages)), split="line")
    text = model.text(no_reuse=True, order=order, max_copy=1, seed=seed)
    assert steps([line.split() for line in text.splitlines()], order) == steps(passages, order)


@pytest.mark.parametrize("options", [{}, {"words": 30}, {"words": 30, "start": "a"}, {"temperature": 0.5}])
def test_no_reuse_keeps_to_the_copy_limit(options):
    passages = random_passages(random.Random(0), 40, longest=12)
    model = Model.from_text("\n".join(map(" ".join, passages)), split="line")
    lines = [line.split() for line in model.text(no_reuse=True, order=2, max_copy=0.7, seed=0, **options).splitlines()]
    assert steps(lines, 2) <= steps(passages, 2)
    assert all(longest_copied_run(line, passages) <= 0.7 * len(line) for line in lines)


def test_no_reuse_says_when_the_source_is_used_up():
    with pytest.raises(NoText, match="used up after 12 words") as caught:
        Model.from_text(TINY).text(13, no_reuse=True)
    assert caught.value.impossible


@pytest.mark.parametrize(
    "size", [{"words": 0}, {"words": 2.5}, {"chars": -1}, {"words": 5, "chars": 5}, {"words": 10**12}]
)
def test_bad_sizes_are_refused(size):
    with pytest.raises(BadOption):
        Model.from_text(TINY).text(**size)


def test_many_required_words_share_the_room(lighthouse):
    words = ["walrus", "norway", "bishop", "pudding", "ghost", "whale", "belgium", "admiralty"]
    text = lighthouse.text(80, contains=words, seed=0)
    assert len(text.split()) == 80
    assert set(words) <= set(re.findall(r"\w+", text.lower()))


@pytest.mark.parametrize("option", ["unique", "no_reuse"])
def test_one_passage_can_serve_two_options(option):
    text = Model.from_text(TINY).text(12, start="red", contains="cold", **{option: True})
    assert text == "red cats sat on cold logs\nbig dogs sat on warm mats"


@pytest.mark.parametrize("split", ["sentence", "document"])
def test_spaced_words_do_not_fuse_across_passages_of_an_unspaced_script(split):
    model = Model.from_text("我喜欢猫a. b我喜欢狗c. ", split=split)
    assert not re.search(r"\.[^ ]", model.text(60, max_copy=1, seed=0))


@pytest.mark.parametrize("split", ["auto", "document"])
def test_a_start_longer_than_the_text_is_refused(split):
    with pytest.raises(NoText, match="longer than 3 words"):
        Model.from_text(BARN, split=split).text(3, start="red cats sat on top")


def test_text_that_is_cut_short_avoids_ending_in_a_space():
    assert not any(Model.from_text(BARN).text(chars=size, seed=0).endswith(" ") for size in (17, 19, 21))


@pytest.mark.parametrize("split", ["auto", "document"])
def test_long_text_reports_its_progress(split):
    reports = []
    Model.from_text(BARN, split=split).text(2000, progress=lambda *report: reports.append(report))
    assert 0 < reports[0][1] < 1900 < reports[-1][1] <= reports[-1][2] == 2000


@pytest.mark.parametrize("size", [{"words": 200_000}, {"chars": 900_000}])
def test_a_text_longer_than_its_source_blames_no_reuse(lighthouse, size):
    with pytest.raises(NoText, match="used up") as caught:
        lighthouse.text(no_reuse=True, seed=0, **size)
    assert caught.value.option == "no_reuse"
