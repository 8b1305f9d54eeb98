"""Numbering and joining on bytes, against a dictionary and str.join."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burble import Document
from burble.text import numbering, passages, tokens
from burble.text.numbering import Numbering
from burble.text.strings import Strings
from burble.text.tokens import Tokenizer

SPACES = [char for char in map(chr, range(sys.maxunicode + 1)) if char.isspace() and char != "\r"]
PIECES = ["a", "b", "\0", "\x1b", "é", "😀", "\ud800", "\u200b", "eight ch".replace(" ", "-"), "x" * 15, " ", " ", " "]
texts = st.lists(st.sampled_from(PIECES) | st.sampled_from(SPACES), max_size=25).map("".join)


@given(st.lists(st.lists(texts, max_size=6), max_size=5), st.sampled_from([1, 18]))
def test_words_get_a_dictionarys_numbers_even_when_every_hash_collides(chunks, bits):
    numbers, fast = {"": 0}, Numbering()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(numbering, "_SLOT_BITS", bits)
        for chunk in chunks * 2:
            expected = [numbers.setdefault(word, len(numbers)) for text in chunk for word in ("", *text.split())]
            assert fast.of_words(chunk).tolist() == expected
    assert list(fast.numbers) == list(numbers)


@given(st.lists(texts, min_size=1, max_size=6), st.lists(st.lists(st.integers(0, 5), min_size=1), max_size=5))
def test_strings_join_as_str_join_does(spellings, sequences):
    strings, sequences = Strings.of(spellings), [[n % len(spellings) for n in each] for each in sequences]
    numbers, lengths = np.array([n for each in sequences for n in each], int), np.array(list(map(len, sequences)), int)
    assert strings.tolist() == spellings
    assert strings.joined(numbers, lengths) == [" ".join(spellings[n] for n in each) for each in sequences]
    assert strings.joined(numbers, lengths, numbers % 2 == 0) == [
        "".join(" " * (n % 2 == 0) + spellings[n] for n in each) for each in sequences
    ]


@pytest.mark.parametrize("gap", ["\n\n", "\n", "\r\n", "\r\r", " "])
def test_a_huge_document_is_split_in_parts_that_end_with_its_passages(monkeypatch, gap):
    sentences = [f"Cat number {number} sat." for number in range(600)]
    monkeypatch.setattr(passages, "_PART", 400)
    parts = list(passages.passages_in_parts(Document(gap.join(sentences)), "auto"))
    assert len(parts) > 20
    assert [passage for found, _ in parts for passage in found] == sentences


@given(
    st.lists(
        st.lists(st.sampled_from([*"aab \n\n\t\xa0é猫한", "e\u0301", "🇳🇴", "👩‍🚀"]), max_size=14).map("".join),
        max_size=4,
    ),
    st.sampled_from(["word", "char"]),
    st.sampled_from(["line", "document"]),
)
def test_every_short_cut_gives_the_tokens_of_the_full_patterns(texts, unit, split):
    tokenizer, fast = Tokenizer(unit, split), Numbering()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_SHORT", 0)
        patch.setattr(numbering, "_PART", 3)
        numbers = tokenizer.numbered(texts, fast)
        patch.setattr(tokens, "_has_clusters", lambda text: True)
        expected = [token for passage in tokenizer.cut(texts) for token in ("", *passage)]
    assert [list(fast.numbers)[number] for number in numbers] == expected
    assert list(fast.numbers) == list(dict.fromkeys(["", *expected]))
