"""Any text is legible, and stays text."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from burble import Chain, Model
from burble.pictures import cloud, convergence, flowchart, heatmap

SCRIPTS = ["Привет", "καλημέρα", "مرحبا", "שָׁלוֹם", "नमस्ते", "你好", "こんにちは", "한국어", "สวัสดี", "Tiếng", "👍🏽", "❤️"]
SYNTAX = ["<b>", "&amp;", "\\N", '"q"', "]]>", "<script>alert(1)</script>", "{a|b}", "%s", "</svg>"]
SYNTAX += ["$x$", "$\\no$", "\\$", "_a"]  # matplotlib's
DRAWINGS = {
    "flowchart": lambda words: flowchart(Model.from_sequences([words])),
    "cloud": lambda words: cloud(Model.from_sequences([["go", word] for word in words]), "go"),
    "heatmap": lambda words: heatmap(Chain(np.eye(len(words)), words)),
    "convergence": lambda words: convergence(Chain(np.full((len(words),) * 2, 1 / len(words)), words), limit=16),
}


@pytest.mark.parametrize("kind", DRAWINGS)
@pytest.mark.parametrize("words", [SCRIPTS, SYNTAX], ids=["scripts", "syntax"])
@pytest.mark.filterwarnings("ignore::burble.pictures.MissingFont")
@pytest.mark.filterwarnings("error")
def test_words_are_drawn_as_typed_in_both_formats(seen, kind, words):
    picture = DRAWINGS[kind](words)
    view = seen(picture)
    assert set(words) <= set(view.texts)
    tags = {element.tag.partition("}")[2] for element in view.root.iter()}
    assert not tags & {"script", "b", "image", "tspan"}  # the last is how matplotlib writes a formula
    pixels = Image.open(io.BytesIO(picture.png))
    for word in words:
        patch = pixels.crop(tuple(2 * np.array([view[word].low, view[word].high]).ravel())).convert("L")
        darkest, lightest = patch.getextrema()
        assert darkest < 150 < 220 < lightest, word


@settings(max_examples=15)
@given(st.lists(st.text(st.characters(), max_size=70), min_size=2, max_size=5, unique=True))
def test_any_name_at_all_makes_a_sound_picture(seen, names):
    chain = Chain(np.full((len(names),) * 2, 1 / len(names)), names)
    for draw in (flowchart, heatmap, convergence):
        assert len(seen(draw(chain)).labels) > 2 * len(names)


@pytest.mark.parametrize(
    ("name", "drawn"),
    [("a\x07", "a<U+0007>"), ("\uffff", "<U+FFFF>"), ("\ud800", "<U+D800>"), ("\u200b", "<U+200B>"), ("\n", "⏎")],
)
def test_what_no_font_can_show_is_spelt_out(seen, name, drawn):
    picture = flowchart(Chain([[1]], [name]))
    assert drawn in seen(picture).texts
    assert ElementTree.fromstring(picture.encoded("svg")) is not None


def test_a_very_long_word_is_cut_short(seen):
    assert "x" * 47 + "…" in seen(cloud(Model.from_text("go " + "x" * 100_000), "go")).texts
