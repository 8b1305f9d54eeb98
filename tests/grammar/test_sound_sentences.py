"""Generating under `grammar`, against a slow search for the crossings that an output must have made."""

import copy
from collections import Counter, defaultdict

import numpy as np
import pytest
from reference import TINY, assert_distributed, longest_copied_run, steps

from burble import BadOption, Model, NoText, Options
from burble.forms import names
from burble.generation.search import plan_for
from burble.grammar.arcs import UNSURE
from burble.grammar.labels import labels_of
from burble.model import snapshot_of


def labelled(model, is_lenient=False):
    """Each passage as its words and the label after each."""
    snapshot = snapshot_of(model)
    spans = zip(model.passages(), snapshot.corpus.passages.starts, snapshot.corpus.passages.lengths, strict=True)
    at = labels_of(snapshot).at
    return [(each.text.split(), at(np.arange(start, start + size), is_lenient).tolist()) for each, start, size in spans]


def fewest_crossings(text, source):
    """Between equal labels after equal words. Infinite if the text cannot be made so."""
    places = defaultdict(list)
    for number, (words, _) in enumerate(source):
        for at, word in enumerate(words):
            places[word].append((number, at))
    first, *rest = text.split()
    costs = {place: 0 for place in places[first] if not place[1]}
    for word in rest:
        by_state = {}
        for (number, at), cost in costs.items():
            state = source[number][0][at], source[number][1][at]
            if state[1] != UNSURE:
                by_state[state] = min(cost + 1, by_state.get(state, np.inf))
        states = {
            (number, at): (source[number][0][at - 1], source[number][1][at - 1]) for number, at in places[word] if at
        }
        costs = {
            (number, at): min(costs.get((number, at - 1), np.inf), by_state.get(state, np.inf))
            for (number, at), state in states.items()
        }
    return min((cost for (number, at), cost in costs.items() if at == len(source[number][0]) - 1), default=np.inf)


@pytest.fixture(scope="module")
def novel(shared_data):
    return Model.from_files(shared_data / "corpora/novels/sherlock-holmes.txt")


def test_default_sentences_cross_once_between_equal_labels(lighthouse):
    source = labelled(lighthouse)
    assert {fewest_crossings(lighthouse.sentence(seed=seed), source) for seed in range(40)} == {1}


def test_the_plain_chain_crosses_anywhere(lighthouse):
    source = labelled(lighthouse, is_lenient=True)
    for options in ({"grammar": False}, {"order": 2}):
        crossings = [fewest_crossings(text, source) for text in lighthouse.sentences(40, seed=0, **options)]
        assert crossings.count(np.inf) > 20


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": 2},
        {"max_copy": 1},
        {"max_copy": 0.4},
        {"contains": "bishop"},
        {"contains": ["goat", "walrus"]},
        {"start": "my aunt"},
        {"end": "norway"},
        {"min_words": 30},
        {"max_chars": 45},
        {"avoid": "goat", "temperature": 0.5},
    ],
)
def test_grammar_that_is_asked_for_is_never_relaxed(lighthouse, options):
    source = labelled(lighthouse, is_lenient=True)
    known = steps([words for words, _ in source], options.get("order", 1))
    for text in lighthouse.sentences(15, grammar=True, seed=1, **options):
        assert fewest_crossings(text, source) < np.inf
        assert set(steps([text.split()], options.get("order", 1))) <= set(known)


def test_replies_and_running_text_are_sound_too(lighthouse):
    source = labelled(lighthouse)
    texts = [lighthouse.reply(f"What about the {word}?", seed=0) for word in ("goat", "fog", "ferry", "inspector")]
    assert max(fewest_crossings(text, source) for text in texts) <= 2
    for options in ({}, {"no_reuse": True}):
        written = Model.from_text(lighthouse.text(150, seed=0, **options), split="sentence").passages()
        assert np.median([fewest_crossings(passage.text, source) for passage in written]) <= 2


def test_the_split_chain_follows_the_counts_of_its_states():
    lines = ["The cat sat on the roof.", "My uncle looked at the door.", "The dog slept on the bed."] * 2
    model = Model.from_text([*lines, "I think that the door is open.", "The cat sat on the roof."], split="line")
    followers = defaultdict(Counter)
    for number, (words, labels) in enumerate(labelled(model, is_lenient=True)):
        states = [
            (word, (number, at) if label == UNSURE else label)
            for at, (word, label) in enumerate(zip(words, labels, strict=True))
        ]
        for state, following in zip([None, *states], [*states, None], strict=True):
            followers[state][following] += 1
    expected = Counter()

    def extend(state, words, chance):
        for following, count in followers[state].items():
            if following is None:
                expected[" ".join(words)] += chance * count / followers[state].total()
            else:
                extend(following, [*words, following[0]], chance * count / followers[state].total())

    extend(None, [], 1)
    assert "The cat sat on the door." in expected
    assert "The cat sat on the door is open." not in expected
    assert_distributed(model.sentences(4000, order=1, max_copy=1, grammar=True, seed=0), expected)


def test_automatic_grammar_gives_way_and_grammar_that_is_set_is_blamed():
    model = Model.from_text(["I think that the door is open.", "We sat on the roof all day?"], split="line")
    assert model.sentence()
    with pytest.raises(NoText, match="leaving `grammar` automatic") as caught:
        model.sentence(grammar=True)
    assert (caught.value.impossible, caught.value.option) == (True, "grammar")


def test_letters_and_tokens_of_ones_own_have_no_grammar():
    for model in (Model.from_text(TINY, unit="char"), Model.from_sequences(map(str.split, TINY.splitlines()))):
        with pytest.raises(BadOption, match="grammar needs a model of words"):
            model.sentence(grammar=True)


@pytest.mark.parametrize("request_", [{}, {"contains": "letter"}, {"contains": ["Holmes", "Watson"]}])
def test_a_seed_gives_the_same_text_whatever_has_been_labelled(novel, request_):
    cold = copy.copy(novel).sentences(12, seed=3, **request_), copy.copy(novel).text(60, seed=3, **request_)
    novel.sentences(300, seed=0)
    assert cold == (novel.sentences(12, seed=3, **request_), novel.text(60, seed=3, **request_))


def test_one_sentence_labels_only_a_little_of_a_novel(novel):
    fresh = copy.copy(novel)
    fresh.sentence(seed=0)
    assert np.count_nonzero(labels_of(snapshot_of(fresh))._labels) < fresh.info().tokens / 10


def test_a_novel_gives_long_varied_sentences_that_copy_little(novel):
    source = [passage.text.split() for passage in novel.passages()]
    texts = [novel.sentence(seed=seed).split() for seed in range(60)]
    assert len(set(map(tuple, texts))) > 54
    assert np.mean(list(map(len, texts))) > 11
    assert all(longest_copied_run(words, source) <= 0.6 * len(words) for words in texts[:5])


def test_learning_and_forgetting_equal_a_fresh_training(lighthouse):
    texts = [passage.text for passage in lighthouse.passages()]
    model = Model.from_text([*texts[:100], "The yak sat on the piano."])
    model.sentence()
    model.learn(texts[100:])
    model.forget("The yak sat on the piano.")
    assert model.sentences(20, seed=0) == Model.from_text(texts).sentences(20, seed=0)


def test_single_calls_are_as_varied_as_a_stream(lighthouse, examples):
    assert len({lighthouse.sentence(contains=["goat", "walrus"], seed=seed) for seed in range(20)}) >= 15
    states = (examples / "states.txt").read_text().splitlines()
    assert len({names(states, 1, seed=seed)[0] for seed in range(200)}) > 150


@pytest.mark.parametrize("seed", [0, None])
def test_one_call_repeats_nothing_while_new_outputs_come_readily(lighthouse, seed):
    for count in (80, 1500):
        assert len(set(lighthouse.sentences(count, seed=seed))) == count
    assert len(set(Model.from_text(TINY).sentences(2, seed=seed))) == 2


@pytest.mark.parametrize("name", ["alice", "frankenstein"])
def test_a_loop_of_calls_with_no_seed_does_not_repeat_itself(shared_data, name):
    model = Model.from_files(shared_data / f"corpora/novels/{name}.txt")
    assert len({model.sentence() for _ in range(200)}) == 200


def test_a_loop_of_calls_goes_round_all_that_a_tiny_source_has():
    model = Model.from_text("red cats sat on warm mats\nbig dogs sat on cold logs")
    assert {model.sentence() for _ in range(50)} == {"red cats sat on cold logs", "big dogs sat on warm mats"}


@pytest.mark.parametrize("options", [{"max_words": 12}, {"max_chars": 60}, {"min_words": 20}])
@pytest.mark.parametrize("name", ["alice", "frankenstein"])
def test_a_limit_on_length_is_met_without_guessed_labels(shared_data, name, options):
    model = Model.from_files(shared_data / f"corpora/novels/{name}.txt")
    settings = plan_for(snapshot_of(model), Options(**options)).fallbacks[0]
    assert (settings.grammar, settings.spliced, settings.is_lenient) == (True, True, False)


def test_requests_too_hard_for_a_table_are_still_met(novel):
    wanted = ["Holmes", "Watson", "Lestrade", "Baker", "Rucastle", "London", "Turner", "Street"]
    known = steps([passage.text.split() for passage in novel.passages()], 1)
    crowded, long = novel.sentence(contains=wanted, avoid="the", seed=0), novel.sentence(min_words=1000, seed=0)
    assert all(word.lower() in crowded.lower() for word in wanted)
    assert "the" not in crowded.split()
    assert len(long.split()) >= 1000
    assert len(novel.sentence(min_chars=3000, seed=0)) >= 3000
    assert set(steps([crowded.split(), long.split()], 1)) <= set(known)
