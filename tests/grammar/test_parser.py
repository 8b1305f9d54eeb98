"""`parser=NAME`, with a real spaCy pipeline."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from needs import need

from burble import BadOption, MissingExtra, Model

PIPELINE = "de_core_news_sm"
LINES = [
    "Am Morgen schlief die Katze auf dem Tisch.",
    "Mein Onkel sitzt jeden Abend auf dem Stuhl.",
    "Als er auf dem Berg stand, begann es zu regnen.",
]


@pytest.fixture(scope="module")
def parsed():
    need(find_spec("spacy") and find_spec(PIPELINE), f"spaCy and {PIPELINE}")
    return Model.from_text(LINES, parser=PIPELINE)


def test_a_clause_that_owes_its_main_verb_is_not_spliced_to_one_that_has_it(parsed):
    texts = set(parsed.sentences(300, order=2, max_copy=1, grammar=True, seed=0))
    assert texts == {
        *LINES,
        "Am Morgen schlief die Katze auf dem Stuhl.",
        "Mein Onkel sitzt jeden Abend auf dem Tisch.",
    }


def test_a_second_verb_agrees_with_the_first(parsed):
    lines = [
        "Der Vater ging in die Küche und schloß das Fenster.",
        "Die Kinder liefen in die Stadt und kauften das Brot.",
        "Die Mutter kam in die Stube und öffnete den Schrank.",
    ]
    texts = Model.from_text(lines, parser=PIPELINE).sentences(300, order=2, max_copy=1, grammar=True, seed=0)
    assert "Der Vater ging in die Stube und öffnete den Schrank." in texts
    assert all(("liefen" in text) == ("kauften" in text) for text in texts)


def test_a_saved_model_keeps_its_labels_and_needs_no_spacy(parsed, tmp_path):
    parsed.save(path := tmp_path / "parsed.burble")
    program = (
        "import sys; sys.modules['spacy'] = None; from burble import Model;"
        "print(Model.from_files(sys.argv[1]).sentences(9, order=2, max_copy=1, grammar=True, seed=0))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, path], encoding="utf-8")
    assert printed.strip() == str(parsed.sentences(9, order=2, max_copy=1, grammar=True, seed=0))


def test_text_that_is_learned_later_is_parsed_too(parsed, tmp_path):
    (more := tmp_path / "more.txt").write_text("Der Hund bellt im Garten.")
    model = Model.from_text([LINES[0]], parser=PIPELINE)
    model.learn(LINES[1:])
    model.learn_files(more)
    assert model._current().corpus.labels[-5:].all()
    model.forget(source=more)
    model.save(tmp_path / "edited.burble")
    parsed.save(tmp_path / "fresh.burble")
    assert (tmp_path / "edited.burble").read_bytes() == (tmp_path / "fresh.burble").read_bytes()


def test_a_missing_pipeline_says_how_to_install_it(parsed):
    with pytest.raises(MissingExtra, match="python -m spacy download xx_missing"):
        Model.from_text(LINES, parser="xx_missing")
    with pytest.raises(MissingExtra, match="not installed"):  # a package that is no pipeline is never imported
        Model.from_text(LINES, parser="pytest")


def test_a_missing_spacy_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(MissingExtra, match=r"\[parser\]"):
        Model.from_text(LINES, parser="fr_core_news_sm")


@pytest.mark.parametrize("reading", [{"unit": "char"}, {"split": "document"}])
def test_a_parser_is_refused_where_it_would_be_ignored(reading):
    with pytest.raises(BadOption, match="parser"):
        Model.from_text(LINES, parser=PIPELINE, **reading)
