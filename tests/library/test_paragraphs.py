"""Running prose: its paragraphs, its quotations, and whether it keeps to a subject."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from burble import BadOption, Document, Model, NoText
from burble.corpus.snapshot import Snapshot
from burble.model import snapshot_of
from burble.text.punctuation import is_balanced


@pytest.fixture(scope="module")
def novel(shared_data):
    return Model.from_files(shared_data / "corpora/novels/alice.txt")


@pytest.fixture(scope="module")
def speeches(shared_data):
    return Model.from_files(shared_data / "corpora/speeches")


def sentences_in(text):
    return [passage.text for passage in Model.from_text(text, split="sentence").passages()]


def linked(model, sentences):
    """The share of neighbouring sentences that have a rare word in common."""
    corpus = snapshot_of(model).corpus
    rare = {word for word, number in corpus.vocabulary.numbers.items() if corpus.counts[number] < 40}
    return np.mean([bool(rare & set(one.split()) & set(other.split())) for one, other in pairwise(sentences)])


def test_prose_records_where_its_paragraphs_end():
    model = Model.from_text(Document("It rained. We left.\n\nThe end came. So it goes.", layout="prose"))
    assert snapshot_of(model).corpus.breaks.tolist() == [0, 2, 0, 2]


@pytest.mark.parametrize("reading", [{}, {"split": "document"}, {"unit": "char"}, {"split": "line"}])
@pytest.mark.parametrize("options", [{}, {"order": 2}, {"start": "the goat", "end": "norway", "contains": "crab"}])
def test_paragraphs_are_counted_and_sizes_stay_exact(examples, reading, options):
    model = Model.from_files(examples / "lighthouse.txt", **reading)
    alone, words = model.text(paragraphs=3, seed=0, **options), model.text(150, paragraphs=4, seed=0, **options)
    chars = model.text(chars=900, paragraphs=5, seed=0, **options)
    assert [len(text.split("\n\n")) for text in (alone, words, chars)] == [3, 4, 5]
    assert (len(words.split()), len(chars)) == (150, 900)


def test_too_many_paragraphs_for_the_size_are_refused(lighthouse):
    with pytest.raises(NoText, match="fewer `paragraphs`"):
        lighthouse.text(12, paragraphs=10)
    with pytest.raises(BadOption, match="paragraphs"):
        lighthouse.text(paragraphs=0)


def test_a_long_text_has_paragraphs_like_its_sources_with_quotes_that_balance(novel):
    paragraphs = novel.text(4000, seed=0).split("\n\n")
    own = novel.info().tokens / np.count_nonzero(snapshot_of(novel).corpus.breaks)
    assert own / 2 < 4000 / len(paragraphs) < own * 2
    assert all(map(is_balanced, paragraphs))
    assert any(paragraph.startswith("‘") for paragraph in paragraphs)


def test_a_model_without_paragraph_ends_gets_ordinary_ones(lighthouse):
    corpus = snapshot_of(lighthouse).corpus
    old = Model._of(Snapshot(replace(corpus, breaks=np.zeros_like(corpus.breaks))))
    for options in ({}, {"order": 2}):
        assert 8 <= len(old.text(1000, seed=0, **options).split("\n\n")) <= 35


def test_neighbouring_sentences_share_more_rare_words_than_single_ones(novel):
    assert linked(novel, sentences_in(novel.text(1500, seed=0))) > 3 * linked(novel, novel.sentences(100, seed=0))


@pytest.mark.parametrize("name", ["sherlock-holmes", "frankenstein"])
def test_quotations_that_nest_or_span_paragraphs_do_not_end_the_thread(shared_data, name):
    model = Model.from_files(shared_data / f"corpora/novels/{name}.txt")
    by_chance = linked(model, model.sentences(300, seed=0))
    for seed in range(3):
        text = model.text(15_000, seed=seed)
        assert linked(model, sentences_in(text)[-200:]) > 5 * by_chance
        assert all(map(is_balanced, text.split("\n\n")))


@pytest.mark.parametrize("options", [{}, {"mix": True}, {"temperature": 0.5}, {"temperature": 2}])
def test_a_blend_keeps_to_a_subject(novel, speeches, options):
    model = Model.blend([novel, speeches])
    sentences = sentences_in(model.text(3000, seed=0, **options))
    assert linked(model, sentences) > 3 * linked(model, model.sentences(300, seed=0, **options))


def test_a_higher_temperature_gives_prose_of_rarer_words(speeches):
    corpus = snapshot_of(speeches).corpus

    def commonness(temperature):
        words = speeches.text(3000, seed=0, temperature=temperature).split()
        return np.log2(corpus.counts[corpus.number(words)]).mean()

    assert commonness(0.5) - 0.2 > commonness(1) > commonness(2) + 0.2


@pytest.mark.parametrize("weights", [[1, 1], [1, 4], [9, 1]])
def test_prose_keeps_to_the_weights_of_a_blend(novel, speeches, weights):
    model, share = Model.blend([novel, speeches], weights), weights[1] / sum(weights)
    ours, theirs = ({tuple(each.text.split()[:3]) for each in part.passages()} for part in (novel, speeches))
    texts = [model.text(500, seed=seed) for seed in range(10)]
    openings = [tuple(sentence.split()[:3]) for text in texts for sentence in sentences_in(text)]
    assert abs(np.mean([opening in theirs for opening in openings if opening in ours ^ theirs]) - share) < 0.1


def test_a_source_with_a_tiny_share_of_a_blend_does_not_greet(novel, speeches):
    model = Model.blend([novel, speeches], [1000, 1])
    assert not any(re.match("Mr|Madam|Fellow|To the", model.text(100, seed=seed)) for seed in range(5))


def test_no_passage_of_the_source_is_used_twice_running(lighthouse):
    for one, other in pairwise(lighthouse.explain(text) for text in sentences_in(lighthouse.text(500, seed=0))):
        long_runs = [{run.passage for run in runs if run.end - run.start > 6} for runs in (one, other)]
        assert not long_runs[0] & long_runs[1]


def test_seeds_give_different_texts(lighthouse):
    assert len({lighthouse.text(40, seed=seed) for seed in range(20)}) >= 19


def test_a_greeting_opens_a_text_and_never_comes_later(lighthouse):
    texts = [passage.text for passage in lighthouse.passages()]
    speech = Model.from_text(" ".join(["Ladies and gentlemen, I have come to tell you about the weather.", *texts]))
    written = [speech.text(200, seed=seed) for seed in range(8)]
    assert all(text.startswith("Ladies and gentlemen") and text.count("gentlemen") == 1 for text in written)
    assert len({text.partition(".")[0] for text in written}) > 4


def test_short_paragraphs_get_short_sentences(novel):
    for words, count in ((100, 10), (300, 20)):
        text = novel.text(words, paragraphs=count, seed=0)
        assert (len(text.split()), len(text.split("\n\n"))) == (words, count)


@pytest.mark.parametrize("options", [{"order": 2}, {"max_copy": 1}, {"no_reuse": True}])
@pytest.mark.parametrize("fold", [False, True])
def test_the_blank_lines_of_a_whole_document_are_not_counted_as_paragraphs(examples, fold, options):
    model = Model.from_files(examples / "lighthouse.txt", split="document", fold=fold)
    assert [len(model.text(paragraphs=3, seed=seed, **options).split("\n\n")) for seed in range(4)] == [3] * 4


def test_a_subject_is_never_cut_off_nor_forced_into_every_sentence(lighthouse):
    with pytest.raises(NoText) as caught:
        lighthouse.text(chars=4, about="accordion")
    assert caught.value.option == "about"
    sentences = sentences_in(lighthouse.text(400, about="walrus", order=2, seed=0))
    assert 0.15 < np.mean(["walrus" in sentence for sentence in sentences]) < 0.6


def test_each_paragraph_opens_on_the_subject(lighthouse):
    for seed in range(5):
        paragraphs = lighthouse.text(paragraphs=3, about="walruses", seed=seed).split("\n\n")
        assert all("walrus" in paragraph for paragraph in paragraphs)
        assert "ferry" in lighthouse.text(20, about="ferries", seed=seed)


def test_a_long_text_comes_back_to_a_subject_that_one_chapter_has(shared_data):
    model = Model.from_files(shared_data / "corpora/novels/sherlock-holmes.txt")
    paragraphs = model.text(3000, about="Rucastle", seed=0).split("\n\n")
    assert np.mean(["Rucastle" in paragraph for paragraph in paragraphs]) > 0.8


def test_hard_wraps_of_a_whole_document_do_not_land_in_the_text(examples):
    text = Model.from_files(examples / "lighthouse.txt", split="document").text(600, seed=0)
    assert not re.search(r"(?<!\n)\n(?!\n)", text)
