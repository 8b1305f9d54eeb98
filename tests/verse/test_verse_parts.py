from collections import defaultdict

import numpy as np
import pytest
from verse.verse_checker import scans

from burble import Document, Model
from burble.errors import MissingExtra
from burble.forms.verse import pronunciations
from burble.forms.verse.lines import LineTable
from burble.forms.verse.material import Material
from burble.forms.verse.pronunciations import Sound, sound_of
from burble.model import snapshot_of


def material_of(text):
    return Material(snapshot_of(Model.from_text(text)))


@pytest.mark.parametrize(
    ("word", "sound"),
    [
        ("compare", Sound(2, "01", "EH1 R", "P")),
        ("air", Sound(1, "1", "EH1 R", "")),
        ("every", Sound(2, "10", "EH1 V R IY0", "", is_elastic=True)),
        ("trying", Sound(2, "10", "AY1 IH0 NG", "R", is_elastic=True)),
        ("lighthouse", Sound(2, "12")),
        ("wind", Sound(1, "1", "", "W")),  # a noun, or a verb
        ("record", Sound(2, "", "", "K")),
        ("mr", Sound(2, "10", "IH1 S T ER0", "M")),
        *((word, Sound()) for word in ("dr", "b", "times'", "brillig", "1865", "")),
    ],
)
def test_what_is_doubtful_in_a_sound_is_left_empty(word, sound):
    assert sound_of(word) == sound


def test_a_missing_dictionary_names_the_extra(monkeypatch):
    monkeypatch.setattr(pronunciations, "find_spec", lambda name: None)
    with pytest.raises(MissingExtra, match=r"\[verse\]"):
        pronunciations.dictionary.__wrapped__()


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("“Well--I _never_!” said Ann (a friend — of mine).", "Well, I never! said Ann, a friend, of mine."),
        (
            'Then Mr. Lee said, "The pot is VERY hot, and the tea very cold."',
            "Then Mr. Lee said, the pot is very hot, and the tea very cold.",
        ),
        ("We met Ann. Ann met us. So we left", "We met Ann. Ann met us. so we left."),
        (
            Document("So we sing,\nAnd the birds\nRise and go.", layout="lines"),
            "So we sing, and the birds rise and go.",
        ),
        (Document("good day\nwhat a day\nhello", layout="lines"), "Good day. what a day. hello."),
        (["Dear friend,", "good day"], "Dear friend. good day."),
    ],
)
def test_quotes_go_and_only_names_keep_their_capitals(text, wording):
    material = material_of(text)
    assert material.spell(np.arange(len(material.words)), False) == wording


def test_the_table_draws_just_the_lines_that_a_plain_search_finds():
    sentences = ["the dog began to bark.", "a cat began the song.", "we saw the cat asleep.", "the brillig dog ran."]
    followers = defaultdict(set)
    for tokens in map(str.split, sentences):
        for at, token in enumerate(tokens[:-1]):
            followers[token].add(tokens[at + 1])
    walks, expected = [[token] for token in followers], set()
    for _ in range(5):
        walks = [[*walk, token] for walk in walks for token in followers.get(walk[-1], ()) if token != "brillig"]
        lines = (" ".join(walk) for walk in walks if walk[0] != "brillig" and walk[-1] not in ("the", "to", "a"))
        expected |= {line for line in lines if scans(line, "010101")}

    material = material_of("\n".join(sentences))
    lines = LineTable(material, "010101", False).draw(20_000, [material.syllables > 0], np.random.default_rng(1))
    drawn = {material.spell(row[row >= 0], False).lower() for row in np.unique(lines.places, axis=0)}
    assert drawn <= expected
    # Lines that start or end within a phrase are too unlikely to count on.
    assert {line for line in expected if line.endswith(".") and line.startswith(("a ", "the dog", "we "))} <= drawn
    assert "a cat began to bark." in drawn
