import random
import textwrap

import pytest

from burble.text.layout import Wrapping, find_wrapping, has_paragraph_lines, join_blocks, unwrap

WORDS = ["a", "the", "goat", "ate", "my", "lantern", "while", "seventeen", "gulls", "of", "watched", "fog"]


def phrase(rng, shortest, longest):
    return " ".join(rng.choices(WORDS, k=rng.randint(shortest, longest)))


def paragraph(rng, sentences=5):
    return " ".join(phrase(rng, 5, 20).capitalize() + "." for _ in range(sentences))


@pytest.mark.parametrize("width", [24, 40, 72, 130])
@pytest.mark.parametrize(("gap", "indent"), [("\n\n", ""), ("\n", "    "), ("\n", "")])
def test_wrapped_prose_is_found_at_any_width_however_paragraphs_are_marked(width, gap, indent):
    rng = random.Random(1)
    text = gap.join(textwrap.fill(paragraph(rng), width, initial_indent=indent) for _ in range(80))
    assert find_wrapping(text.splitlines()).width == pytest.approx(width, abs=1)


@pytest.mark.parametrize("width", [25, 72])
def test_a_wrapped_transcript_is_found_without_punctuation(width):
    text = phrase(random.Random(2), 600, 600)
    lines = textwrap.wrap(text, width)
    assert unwrap(lines, find_wrapping(lines)) == [text]


@pytest.mark.parametrize(
    "make_line",
    [
        pytest.param(lambda rng: phrase(rng, 4, 9), id="lyrics"),
        pytest.param(lambda rng: phrase(rng, 20, 20)[:44].strip().capitalize(), id="even verse"),
        pytest.param(lambda rng: phrase(rng, 7, 8) + rng.choice([",", ",", ".", ""]), id="small-letter verse"),
        pytest.param(lambda rng: f"{phrase(rng, 1, 9)}. {phrase(rng, 2, 14)}{rng.choice('!  ')}", id="posts"),
        pytest.param(lambda rng: paragraph(rng, 2), id="tidy posts"),
        pytest.param(lambda rng: f"gull {rng.randrange(100, 999)} has landed on the roof again", id="template"),
        pytest.param(lambda rng: rng.choice(WORDS), id="words"),
        pytest.param(lambda rng: "小猫在花园" + rng.choice("，。"), id="Chinese verse"),
    ],
)
def test_chosen_breaks_are_neither_wrapping_nor_paragraphs(make_line):
    rng = random.Random(3)
    lines = [make_line(rng) for _ in range(500)]
    assert find_wrapping(lines) is None
    assert not has_paragraph_lines(lines)


def test_long_lines_are_paragraphs():
    rng = random.Random(4)
    assert has_paragraph_lines([paragraph(rng, rng.randint(1, 8)) for _ in range(50)])


def test_short_lines_of_sentences_are_paragraphs_only_if_set_apart():
    assert has_paragraph_lines(["It rained. We left.", "", "The goat stayed."])
    assert not has_paragraph_lines(["It rained. We left.", "The goat stayed."])


def test_a_short_line_or_an_indent_ends_a_paragraph():
    rng = random.Random(5)
    first, second = paragraph(rng), paragraph(rng)
    heading = "A Heading That Is Very Nearly As Wide"
    lines = ["Part One", *textwrap.wrap(first, 40), "", heading, *textwrap.wrap(second, 40, initial_indent="  ")]
    assert unwrap(lines, find_wrapping(lines)) == ["Part One", first, heading, second]


def test_double_spaced_chinese_is_unwrapped_without_spaces():
    text = "小猫在1999年的花园里睡觉，小狗说“我们在花园里跑步吧”。" * 20
    lines = "\n\n".join("    " + line for line in textwrap.wrap(text, 32)).splitlines()
    assert unwrap(lines, find_wrapping(lines)) == [text]


def test_a_foreign_word_at_a_break_keeps_its_space():
    assert join_blocks(["the sign said 出口", "and we left"]) == ["the sign said 出口 and we left"]


def test_a_hanging_indent_does_not_end_a_paragraph():
    lines = ["(a) The keeper shall write to the", "    Admiralty once in every year about", "    the goat."]
    assert unwrap(lines, Wrapping(width=40, double_spaced=False, indents_paragraphs=True)) == [
        "(a) The keeper shall write to the Admiralty once in every year about the goat."
    ]
