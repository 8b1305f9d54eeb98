"""What people most ask of a text generator, each with a tiny source and its right result."""

import os
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from reference import BARN, OWLS, TINY, A, B, C, D

from burble import Model, NoText

either_order = pytest.mark.parametrize("order", [None, 2])


def outputs(source, **options):
    """All that a source gives, by single seeded calls and by one long call alike."""
    model = source if isinstance(source, Model) else Model.from_text(source)
    found = set(model.sentences(400, **options))
    assert {model.sentence(seed=seed, **options) for seed in range(25)} <= found
    return found


def refusal(source, **options):
    with pytest.raises(NoText) as caught:
        (source if isinstance(source, Model) else Model.from_text(source)).sentence(**options)
    assert caught.value.impossible
    assert "Try" in str(caught.value) or "Did you mean" in str(caught.value) or "Give" in str(caught.value)
    return caught.value


@either_order
@pytest.mark.parametrize("repeats", [0, 50, 100_000])
def test_a_sentence_every_time_one_exists(repeats, order):
    model = Model.from_text("red cats sat on warm mats\n" * repeats + TINY)
    assert {model.sentence(order=order) for _ in range(1000)} == {A, B}


def test_lines_that_share_one_word():
    source = "we love rain\ncats love fish"
    assert outputs(source) == outputs(source, order=1) == {"we love fish", "cats love rain"}
    error = refusal(source, order=2)
    assert "order=1" in str(error)
    assert error.option == "order"


def test_being_told_when_it_cannot_work():
    assert "only copies" in str(refusal(TINY, order=7))
    assert "too small to make anything new" in str(refusal("one small step"))
    assert outputs(TINY, order=7, max_copy=1) == set(TINY.splitlines())


def test_posts_without_full_stops(tmp_path):
    (tmp_path / "posts.txt").write_text(TINY)
    assert outputs(Model.from_files(tmp_path / "posts.txt")) == {A, B}
    assert Model.from_text("The red cats sat\non warm mats. The big dogs\nsat on cold logs.").info().passages == 2


@pytest.mark.parametrize("empty", [Model(), Model.from_text(""), Model.from_text("\n \n\n")])
def test_a_bot_that_starts_with_nothing(empty, tmp_path):
    empty.save(tmp_path / "bot.burble")
    model = Model.load(tmp_path / "bot.burble")
    assert "not learned" in str(refusal(model))
    model.learn(TINY)
    assert outputs(model) == {A, B}


@either_order
@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        (TINY, {"start": "red"}, {A}),
        (TINY, {"start": "Red"}, {A}),
        (TINY, {"start": "cats"}, {"cats sat on cold logs"}),
        (TINY, {"start": "RED, cats sat on cold"}, {A}),
        (TINY, {"contains": "logs"}, {A}),
        (TINY, {"contains": "warm"}, {B}),
        (TINY, {"contains": "sat"}, {A, B}),
        (BARN, {"end": "barn"}, {C, D}),
        (BARN, {"start": "big", "end": "barn"}, {D}),
        (BARN, {"min_words": 8, "max_words": 8}, {C, D}),
        (BARN, {"max_words": 6}, {A, B, *OWLS}),
        (BARN, {"start": "red", "max_chars": 25}, {A}),
        (BARN, {"start": "red", "min_chars": 26}, {C}),
        (BARN, {"avoid": "warm"}, {A, C, D, "old owls sat on cold logs"}),
    ],
)
def test_steering(source, options, expected, order):
    assert outputs(source, order=order, **options) == expected


@either_order
@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"start": "zebra"}, "zebra"),
        ({"contains": "cat"}, "Did you mean 'cats'"),
        ({"end": "sat"}, "end='sat'"),
        ({"min_words": 7, "max_words": 7}, "max_words=7"),
        ({"start": "red", "max_chars": 24}, "max_chars=24"),
    ],
)
def test_steering_that_cannot_be_met(options, named, order):
    assert named in str(refusal(BARN, order=order, **options))


def test_lines_with_brackets():
    source = "[softly] red cats sat on warm mats\n[loudly] big dogs sat on cold logs"
    assert outputs(source) == {f"[softly] {A}", f"[loudly] {B}"}


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(("left", "right"), ["()", '""', "“”"])
def test_no_stray_quotes_or_brackets(left, right, unit):
    source = f"red cats {left}who sat on warm mats{right} purred\n"
    source += "big dogs sat on cold logs\nold owls don't sat on dry hay"
    model = Model.from_text(source, unit=unit)
    assert model.info().passages == 3
    expected = {"big dogs sat on dry hay", "old owls don't sat on cold logs"}
    assert outputs(model, order=2 if unit == "word" else 6) == expected


def test_dots_that_do_not_end_a_sentence():
    text = "Dr. Vale joined the U.S. Navy with J. Roe. She holds a Ph.D. in maths. It cost $3.50. Was it No. 5? Yes!"
    ends = [passage.text.split()[-1] for passage in Model.from_text(text).passages()]
    assert ends == ["Roe.", "maths.", "$3.50.", "5?", "Yes!"]


def test_a_paragraph():
    model = Model.from_text("Red cats sat on warm mats. Big dogs sat on cold logs.")
    one, other = "Red cats sat on cold logs.", "Big dogs sat on warm mats."
    assert {model.text(12, unique=True, seed=seed) for seed in range(20)} == {f"{one} {other}", f"{other} {one}"}


@either_order
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "Рыжая мышь спит на тёплом ковре. Старый конь спит на холодном полу.",
            {"Рыжая мышь спит на холодном полу.", "Старый конь спит на тёплом ковре."},
        ),
        ("猫が庭で寝ている。犬が庭で遊んでいる。", {"猫が庭で遊んでいる。", "犬が庭で寝ている。"}),
        ("小猫在花园里睡觉。小狗在花园里跑步。", {"小猫在花园里跑步。", "小狗在花园里睡觉。"}),
    ],
)
def test_other_scripts(source, expected, order):
    assert outputs(source, order=order) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_accents_survive_on_any_system(encoding, line_end, tmp_path):
    path = tmp_path / "fr.txt"
    path.write_bytes(f"le bébé dort sur un canapé{line_end}la mère dort sur une île{line_end}".encode(encoding))
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "burble", "generate", path, "-n", "40"]
    printed = subprocess.run(command, env=ascii_locale, capture_output=True, check=True).stdout.decode()
    assert set(printed.split("\n")) == {"le bébé dort sur une île", "la mère dort sur un canapé", ""}


@either_order
def test_new_names_letter_by_letter(order):
    model = Model.from_text("marina\nkarin\ndario", unit="char")
    assert outputs(model, order=order) == {"darin", "darina", "karina", "kario", "mario"}
    assert outputs(model, order=order, start="Ka", end="a") == {"karina"}


def test_a_one_shot_iterator_of_lines():
    assert outputs(Model.from_text(iter(TINY.splitlines(keepends=True)))) == {A, B}


def test_a_loaded_model_gives_the_same_sentences(lighthouse, tmp_path):
    lighthouse.save(tmp_path / "model.burble")
    assert Model.load(tmp_path / "model.burble").sentences(50, seed=3) == lighthouse.sentences(50, seed=3)


def test_learn_one_more_message(tmp_path):
    Model.from_text(TINY).save(tmp_path / "model.burble")
    model = Model.load(tmp_path / "model.burble")
    assert outputs(model) == {A, B}
    model.learn("old owls sat on top of the barn")
    assert outputs(model) == {A, B, C, D, *OWLS}


def test_forget_a_message(tmp_path):
    model = Model.from_text(BARN)
    assert C in outputs(model)
    assert model.forget("old owls sat on top of the barn") == 1
    assert outputs(model) == {A, B}
    assert "does not have 'owls'" in str(refusal(model, contains="owls"))
    model.save(tmp_path / "model.burble")
    assert not any(word in (tmp_path / "model.burble").read_bytes() for word in (b"owls", b"barn"))
    assert model.forget("never said") == 0


@pytest.mark.parametrize(("weights", "red_share"), [(None, 0.5), ([3, 1], 0.75), ([0, 1], 0)])
def test_a_fair_blend_of_a_long_and_a_short_text(weights, red_share):
    first, second = TINY.splitlines()
    blend = Model.blend([Model.from_text([first] * 9), Model.from_text(second)], weights)
    starts = Counter(text.split()[0] for text in blend.sentences(4000, max_copy=1, seed=0))
    assert starts["red"] / 4000 == pytest.approx(red_share, abs=0.03)
    if red_share:
        assert outputs(blend) == {A, B}
    else:
        assert "does not have" in str(refusal(blend, contains="cats"))


def test_same_seed_same_text():
    script = (
        f"import burble; model = burble.Model.from_text({BARN!r});"
        "print(model.sentences(200, seed=7), model.text(40, seed=7, contains={'red', 'barn', 'big'}))"
    )
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(printed) == 1
    model = Model.from_text(BARN)
    model.sentences(3)
    states = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    assert printed.pop().decode().startswith(str(model.sentences(200, seed=7)))
    assert model.sentences(200, seed=8) != model.sentences(200, seed=7)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
