import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burble import Model
from burble.text.punctuation import is_balanced
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import previous_tokens

texts = st.text(st.sampled_from("ab 猫犬。,“\x00\nก😀"), min_size=1, max_size=30).filter(str.strip)


@given(texts, st.sampled_from(["word", "char"]))
def test_tokens_join_up_into_the_text_they_came_from(text, unit):
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    assert [passage.text for passage in Model.from_text(text, unit=unit, split="line").passages()] == lines


@given(texts, st.sampled_from(["word", "char"]), st.sampled_from(["line", "document"]))
def test_lengths_are_known_without_spelling_the_text(text, unit, split):
    corpus = Model.from_text(text, unit=unit, split=split)._current().corpus
    for number, spelled in enumerate(corpus.spell(corpus.passages)):
        tokens = corpus.passages[number : number + 1].packed().values
        before = previous_tokens(tokens, np.array([0]))
        assert corpus.vocabulary.chars_added(before, tokens).sum() == len(spelled)
        assert corpus.vocabulary.words_added(before, tokens).sum() == corpus.tokenizer.count_words(spelled)


def test_a_character_is_what_a_reader_sees_as_one():
    assert Tokenizer("char").tokens(["a👩‍👩‍👧🇫🇷की"]) == [["a", "👩‍👩‍👧", "🇫🇷", "की"]]


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("“Hello,” she said—twice--(HELLO)!", "hello she said twice hello"),
        ("Don’t pay 3.50, or 10,000, for a well-known hat...", "don't pay 3.50 or 10,000 for a well-known hat"),
        ("「猫が、寝る。」", "猫が寝る"),
        ("नमस्ते, दुनिया।", "नमस्ते दुनिया"),
    ],
)
def test_folding_drops_case_and_punctuation(text, folded):
    assert [passage.text for passage in Model.from_text([text, "?!"], split="line", fold=True).passages()] == [folded]


@pytest.mark.parametrize(
    "text",
    [
        "Don't take the dogs' bowls, 'tis late in the '90s.",
        '"No," he said--"not (quite) yet."',
        "‘The dogs’ bowls are full,’ she said, ‘aren’t they?’",
        "“He said ‘no’ to goin’.”",
        "'Hello,' she said.",
        "„Ja“, sagte er, »nein«.",
        "« Oui », dit-il, ”ja”.",
        "「『猫』だ」と（彼が）言った。",
        '他说"好"。',
        "great :) but sad :-( ;))",
        '("Fine.")',
        '"\'Tis so," he said.',
    ],
)
def test_balanced(text):
    assert is_balanced(text)


@pytest.mark.parametrize(
    "text",
    [
        "a (b",
        "a b) c",
        ") a (",
        "(a [b) c]",
        '"Go on',
        'go on."',
        'on," he said, "and',
        "“a “b”",
        "a,’ she said",
        "‘Go on",
        "'Go on",
        "「猫",
        "oui »",
    ],
)
def test_unbalanced(text):
    assert not is_balanced(text)
