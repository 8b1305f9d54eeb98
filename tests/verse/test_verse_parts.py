from collections import defaultdict

import numpy as np
import pytest
from verse.verse_checker import scans

from burble import Document, Model
from burble.errors import MissingExtra
from burble.forms.verse import pronunciations
from burble.forms.verse.labelling import labelled
from burble.forms.verse.lines import LineTable
from burble.forms.verse.material import Material
from burble.forms.verse.pronunciations import Sound, sound_of
from burble.forms.verse.wording import Mark, wording_of
from burble.model import snapshot_of


def material_of(text, grammar=None):
    return Material(snapshot_of(Model.from_text(text)), grammar)


@pytest.mark.parametrize(
    ("word", "sound"),
    [
        ("compare", Sound(2, "01", "EH1 R", "P")),
        ("air", Sound(1, "1", "EH1 R", "")),
        ("every", Sound(2, "10", "EH1 V R IY0", "", is_elastic=True)),
        ("trying", Sound(2, "10", "AY1 IH0 NG", "R", is_elastic=True)),
        ("lighthouse", Sound(2, "12")),
        ("last", Sound(1, "1", "AE1 S T", "L")),  # its other variant only drops the T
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
    assert material.spell(np.arange(len(material.words)), material.marks[-1]) == wording


def words_where(material, flags):
    return [material.text.keys[word] for word in material.words[flags]]


def test_a_sentence_can_start_and_end_at_any_whole_clause():
    material = material_of(
        "The goat ate the map while we slept, and the keeper wept. He opened the door and went home."
    )
    gaps = material.gaps
    assert words_where(material, gaps.opening == 1) == ["the", "we", "and", "the", "he"]
    assert {"map", "door", "home"} <= set(words_where(material, gaps.closing == 1))
    assert not {"the", "goat", "ate", "while", "we", "keeper", "opened"} & set(words_where(material, gaps.closing > 0))
    assert np.flatnonzero(gaps.adds_verb).tolist() == [16]  # and went home


@pytest.mark.parametrize(
    ("one", "other", "may_splice"),
    [
        ("We sat on the | wall.", "She danced on the | sand, and they all went home.", True),
        ("We sat on the | wall.", "The man on the | wall was ill.", False),
        ("Then he | opened the door.", "When he | opened the door, she left.", False),
        ("They could not | find the key.", "They did not | find the door.", False),
        ("She wanted to | see the sea.", "I know what she wanted to | say.", False),
    ],
)
def test_gaps_are_alike_only_if_either_sentence_could_finish_the_other(one, other, may_splice):
    gaps = material_of(f"{one} {other}".replace("| ", "")).gaps
    places = [one.split().index("|") - 1, len(one.split()) + other.split().index("|") - 2]
    assert (len(set(gaps.labels[places])) == 1 and gaps.trust[places].all()) == may_splice


def test_labelling_in_chunks_matches_one_sentence_at_a_time(lighthouse):
    text = wording_of(snapshot_of(lighthouse))
    ends = np.flatnonzero(text.marks >= Mark.STOP) + 1
    lengths = np.diff(ends, prepend=0)
    together = labelled(text, lengths)
    for end, length in list(zip(ends, lengths, strict=True))[::20]:
        places = np.arange(end - length, end)
        alone = labelled(text.at(places), np.array([length]))
        assert alone.best.tolist() == together.best[places].tolist()
        assert alone.leads.tolist() == together.leads[places].tolist()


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

    material = material_of("\n".join(sentences), grammar=False)
    lines = LineTable(material, "010101", False).draw(20_000, [material.syllables > 0], np.random.default_rng(1))
    rows = [row[row >= 0] for row in np.unique(lines.places, axis=0)]
    drawn = {material.spell(row, material.marks[row[-1]]).lower() for row in rows}
    assert drawn <= expected
    # Copies, and lines that start or end within a phrase, are too unlikely to count on.
    whole = {line for line in expected if line.endswith(".") and line.startswith(("a ", "the dog", "we "))}
    assert whole - set(sentences) <= drawn
    assert "a cat began to bark." in drawn
