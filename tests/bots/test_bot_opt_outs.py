"""The tables of mentions are model-labelled. Nothing is ever fitted to the one that is held aside."""

import json
import runpy
import time
from pathlib import Path

import pytest

from burble.bots.messages import MAX_CHARS
from burble.bots.opt_out_model import WEIGHTS
from burble.bots.opt_outs import consent_in

ROOT = Path(__file__).parents[2]
# A stop covers learning too, so it honours a request to be forgotten.
HONOURED = {"stop": {"stop"}, "forget": {"stop", "forget"}, "chat": {None}}


def mistakes(name, opt_outs=50, others=50):
    """The labels of the rows that are read wrongly."""
    rows = [line.split("\t") for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()]
    assert (len(rows), [label for label, _ in rows].count("chat")) == (opt_outs + others, others)
    return [label for label, text in rows if consent_in(text) not in HONOURED[label]]


def test_the_working_half_is_read_rightly():
    assert mistakes("opt_outs_working.tsv") == []


def test_complaints_preferences_and_polite_wishes_are_opt_outs_too():
    assert mistakes("opt_outs_further.tsv", 98, 80) == []


def test_the_half_held_aside_is_read_rightly_19_times_in_20():
    wrong = mistakes("opt_outs_held_aside.tsv")
    assert wrong.count("chat") / 50 <= 0.05
    assert (len(wrong) - wrong.count("chat")) / 50 <= 0.05


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("I could do without your comments", "stop"),
        ("🛑", "stop"),
        ("please scrub my tweets from your dataset", "forget"),
        ("Scrub my tweets from your dataset. Your replies are not wanted here.", "stop"),
        *((text, None) for text in ("imitate me", "talk about silence", "I love your replies", "👍", "...", "")),
    ],
)
def test_what_the_rules_leave_to_the_classifier(text, meant):
    assert consent_in(text) == meant


def test_a_long_mention_does_not_drown_an_indirect_opt_out():
    story = "We spent the morning at the harbour, watching the boats come in. Lunch was fish and chips on the pier."
    assert consent_in(story) is None
    assert consent_in(f"{story} Your replies are not wanted here.") == "stop"


def test_ordinary_text_is_hardly_ever_an_opt_out():
    texts = [path.read_text(encoding="utf-8") for path in (ROOT / "examples").glob("*.txt")]
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    assert sum(consent_in(line) is not None for line in lines) / len(lines) < 0.005


def test_the_weights_are_small_and_follow_from_the_tables():
    assert WEIGHTS.stat().st_size <= 200_000
    script = runpy.run_path(str(ROOT / "training/opt_outs.py"))
    trained, shipped = script["train"](script["read_rows"]()), json.loads(WEIGHTS.read_text(encoding="utf-8"))
    for name in trained.keys() | shipped.keys():  # the optimiser's last digits differ between machines
        assert trained.get(name, [0, 0]) == pytest.approx(shipped.get(name, [0, 0]), abs=6), name


@pytest.mark.parametrize(
    "text",
    [
        *("¡Basta ya!", "Para, por favor", "pare", "Arrête s’il te plaît", "Stopp!", "hör bitte auf", "smettila"),
        *("hou op", "Стоп", "хватит", "przestań", "dur", "やめて", "もうやめてください。", "请停止", "그만해요"),
        *("توقف", "रुको", "berhenti", "หยุด"),
    ],
)
def test_a_bare_stop_in_other_languages(text):
    assert consent_in(text) == "stop"


@pytest.mark.parametrize(
    "text",
    [
        "un poema para mi madre",
        "le bus s'arrête ici",
        "雨が止まない",
        "停车场在哪里",
        "Not at all.",
        "Jo made no answer",
    ],
)
def test_the_same_words_within_a_remark(text):
    assert consent_in(text) is None


@pytest.mark.parametrize("word", ["peace", "the report", "farewell", "stop"])
@pytest.mark.parametrize("question", ["Tell me about {}", "tell me of {}", "What is {}?", "say something about {}"])
def test_a_question_about_such_a_word_is_no_opt_out(question, word):
    assert consent_in(question.format(word)) is None
    assert consent_in(f"{question.format(word)}. Then leave me alone.") == "stop"


def test_only_a_bare_start_opts_back_in():
    assert [consent_in(text) for text in ("Start!", "resume please", "you can start again")] == ["start"] * 3
    assert [consent_in(text) for text in ("start the engine", "my resume", "don't start")] == [None] * 3


@pytest.mark.parametrize(
    "piece", ["we stop ", "basta ", "停", "a", "s", "do not want any ", "you can ", "forget what ", "no. ", "http://"]
)
def test_no_message_takes_long(piece):
    began = time.process_time()
    consent_in((piece * MAX_CHARS)[: MAX_CHARS - 1] + "x")
    assert time.process_time() - began < 0.5
