from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burble.options import Split
from burble.text.documents import Document, Layout
from burble.text.passages import Break, normalise, split_passages

SPACE, LINE, STANZA = Break
TINY = ["red cats sat on warm mats", "big dogs sat on cold logs"]


def cut(text, split="auto", layout="unknown"):
    return split_passages(Document(text, layout=layout), split)


def test_normalise_composes_accents_and_evens_out_line_ends():
    assert normalise("\ufeffbe\u0301be\u0301\r\ndort\rici\ufeff") == "bébé\ndort\nici"


def test_normalise_keeps_a_flood_of_combining_marks():
    assert sorted(normalise("x" + "\u0301\u0316" * 500)) == sorted("x" + "\u0301\u0316" * 500)


@pytest.mark.parametrize(
    "lines",
    [
        TINY,
        [*TINY, "old owls sat on top of the barn"],
        TINY[:1] * 50 + TINY[1:],
        ["[softly] " + TINY[0], "[loudly] " + TINY[1]],
        ["Just woke up. Need coffee", "why is the bus late again"],
        ["marina", "karin", "dario"],
    ],
)
def test_posts_and_lists_keep_their_lines(lines):
    assert cut("\n".join(lines) + "\n\n") == (lines, [LINE] * len(lines))


def test_three_wrapped_lines_are_two_sentences():
    assert cut("The red cats sat\non warm mats. The big dogs\nsat on cold logs.") == (
        ["The red cats sat on warm mats.", "The big dogs sat on cold logs."],
        [SPACE, SPACE],
    )


@pytest.mark.parametrize("split", ["auto", "line"])
def test_verse_keeps_its_stanzas(split):
    assert cut("\nThe tide is in,\n  The boat is out.\n \n\nNo fish. No luck.\nGo home", split) == (
        ["The tide is in,", "The boat is out.", "No fish. No luck.", "Go home"],
        [LINE, STANZA, LINE, STANZA],
    )


def test_split_by_sentence_joins_lines_of_verse():
    assert cut("The tide is in,\nThe boat is out. Go\nHome.", "sentence")[0] == [
        "The tide is in, The boat is out.",
        "Go Home.",
    ]


def test_split_by_document_keeps_line_ends():
    assert cut(" One. Two.\r\n\r\nThree\n", "document") == (["One. Two.\n\nThree"], [STANZA])


def test_a_known_layout_is_believed():
    text = "The Goat\nAte it. He\nLeft\n\nEnd"
    assert cut(text, layout="prose")[0] == ["The Goat Ate it.", "He Left", "End"]
    assert cut("It rained. We left.", layout="lines")[0] == ["It rained. We left."]


def test_only_a_long_post_is_split_into_sentences():
    assert cut("It rained. We left.\nso wet", layout="post") == (["It rained. We left.", "so wet"], [LINE] * 2)
    assert cut("It rained. " * 30 + "\nso wet", layout="post")[0] == ["It rained."] * 30 + ["so wet"]


FRAGMENTS = [*'aB.!"”) \t\n\r\0\x0c\x85\u2028\ufeff\u0301猫。」ก', "\n\n", ". ", "the goat ate " * 9, "猫" * 50]


@pytest.mark.parametrize("split", get_args(Split))
@given(
    text=st.text() | st.lists(st.sampled_from(FRAGMENTS), min_size=10, max_size=80).map("".join),
    layout=st.sampled_from(get_args(Layout)),
)
def test_only_white_space_is_lost(split, text, layout):
    passages, breaks = cut(text, split, layout)
    assert "".join("".join(passages).split()) == "".join(normalise(text).split())
    assert len(breaks) == len(passages)
    assert all(passage and passage == passage.strip() for passage in passages)
    assert split == "document" or all(len(passage.splitlines()) == 1 for passage in passages)


@pytest.mark.parametrize(
    ("name", "encoding", "is_prose"),
    [
        ("corpora/novels/alice.txt", "utf-8", True),
        ("corpora/languages/de-kafka-verwandlung.txt", "latin-1", True),
        ("corpora/languages/ja-soseki-botchan.txt", "cp932", True),
        ("corpora/languages/ru-pushkin-kapitanskaya-dochka.txt", "utf-8", True),
        ("corpora/speeches/1961_john_f_kennedy_d.txt", "utf-8", True),
        ("corpora/verse/blake-songs.txt", "utf-8", False),
        ("corpora/verse/liberty-minstrel.txt", "latin-1", False),
        ("corpora/verse/shakespeare-sonnets.txt", "utf-8", False),
        ("corpora/wordlists/english-towns.txt", "utf-8", False),
        ("markovify-texts/senate-bills.txt", "utf-8", False),
    ],
)
def test_real_prose_gives_sentences_and_the_rest_lines(shared_data, name, encoding, is_prose):
    text = (shared_data / name).read_text(encoding)
    assert cut(text) == cut(text, "sentence" if is_prose else "line")


def test_the_wrapped_chinese_book_gives_sentences_without_spaces(shared_data):
    passages, _ = cut((shared_data / "corpora/languages/zh-lu-xun-nahan.txt").read_text("utf-8"))
    chinese = [passage for passage in passages if not passage.isascii()]
    assert sum(passage[-1] in "。！？”" for passage in chinese) > 0.85 * len(chinese)
    assert sum(" " in passage for passage in chinese) < 0.02 * len(chinese)
