"""The labellers: the network against a slow reference, and what each kind of label tells apart."""

from pathlib import Path

import numpy as np
import pytest

from burble import Model
from burble.engine.arrays import ranges
from burble.grammar import english
from burble.grammar.arcs import UNSURE
from burble.grammar.labels import Labels
from burble.grammar.quotes import Quotations
from burble.model import snapshot_of

WEIGHTS = Path(english.__file__).with_name("english.npz")


def slow_scores(words):
    """The textbook LSTM in double precision, one word at a time and with no rounding."""
    with np.load(WEIGHTS) as file:
        arrays = dict(file)

    def weights(name):
        return arrays[name] * arrays[f"{name}_scales"].astype(float)

    def read(layer, way, inputs):
        state = cell = np.zeros(inputs[0].size // (1 + layer))
        for value in inputs:
            gates = weights(f"inputs{layer}")[way] @ value + weights(f"states{layer}")[way] @ state
            entering, keeping, new, leaving = np.split(gates + arrays[f"biases{layer}"][way], 4)
            cell = cell / (1 + np.exp(-keeping)) + np.tanh(new) / (1 + np.exp(-entering))
            yield (state := np.tanh(cell) / (1 + np.exp(-leaving)))

    values = list(weights("embeddings")[english.network().features(words)].sum(axis=1).clip(-2, 2))
    for layer in range(2):
        forwards, backwards = list(read(layer, 0, values)), list(read(layer, 1, values[::-1]))[::-1]
        values = list(map(np.append, forwards, backwards))
    gaps = np.array(list(map(np.append, forwards[:-1], backwards[1:])))
    return gaps @ weights("output").T + arrays["output_biases"]


def fast_scores(passages):
    network, words = english.network(), [word for passage in passages for word in passage]
    return network.scores(network.embedded(network.features(words)), np.array(list(map(len, passages))))


def labels_after(model, marked, is_lenient=False):
    """The label at the bar in one of the model's passages."""
    snapshot = snapshot_of(model)
    number = [passage.text for passage in model.passages()].index(marked.replace(" |", ""))
    place = snapshot.corpus.passages.starts[number] + marked.split().index("|") - 1
    return Labels(snapshot).at(np.array([place]), is_lenient)[0]


def labels_of_marked(*marked, context=(), is_lenient=False):
    model = Model.from_text([*(each.replace(" |", "") for each in marked), *context], split="line")
    return [labels_after(model, each, is_lenient) for each in marked]


@pytest.fixture(scope="module")
def sentences(lighthouse):
    return sorted((passage.text.split() for passage in lighthouse.passages()), key=len, reverse=True)


def test_the_network_agrees_with_a_slow_lstm(sentences):
    for words in sentences[::40]:
        fast, slow = fast_scores([words])[:-1], slow_scores(words)
        assert np.abs(fast - slow)[slow > slow.max(axis=1, keepdims=True) - 5].max() < 0.3


def test_scores_are_the_same_to_the_last_bit_whatever_is_labelled_alongside(sentences):
    together, start = fast_scores(sentences), 0
    for words in sentences[:60]:
        assert np.array_equal(together[start : start + len(words) - 1], fast_scores([words])[:-1])
        start += len(words)


def test_sums_of_products_stay_whole_in_single_precision():
    with np.load(WEIGHTS) as file:
        largest = max(np.abs(file[name].astype(int)).sum(axis=-1).max() for name in file if file[name].dtype == np.int8)
    assert largest * 2 * 255 < 2**24  # an embedding is clipped at 2, and counted in 255ths


def test_the_weights_take_under_two_megabytes():
    assert WEIGHTS.stat().st_size < 2_000_000


@pytest.mark.parametrize("spelled", [str, lambda text: text.lower().replace(".", "").replace(",", "")])
def test_english_gaps_agree_only_if_they_owe_the_same(spelled):
    marked = [
        "The cat sat on the | roof.",
        "My uncle looked at the | door.",
        "When we came to the | door, the cat ran away.",
        "I think that the | door is open.",
    ]
    first, alike, owing_a_clause, owing_a_verb = labels_of_marked(*map(spelled, marked), is_lenient=True)
    assert first == alike != UNSURE
    assert len({first, owing_a_clause, owing_a_verb}) == 3


def test_a_clause_with_its_own_subject_differs_from_one_without():
    own, borrowed = labels_of_marked("He came in, and | she left.", "He came in, and | sat down.", is_lenient=True)
    assert own != borrowed


def test_other_languages_swap_only_last_clauses_that_open_alike():
    filler = [f"Er sagte, dass die Nummer {number} gut war." for number in range(30)]
    first, alike, other_opening, deep = labels_of_marked(
        "Sie sah, dass die | Tür offen war.",
        "Wir hoffen sehr, dass die | Sonne scheint.",
        "Sie ging, weil die | Tür offen war.",
        "Sie sah, dass die alte Tür | offen war.",
        context=filler,
    )
    assert first == alike != UNSURE
    assert other_opening != first
    assert deep == UNSURE


@pytest.mark.parametrize(("opening", "closing"), ["“”", '""', "‘’", "''", "„“", "»«", "«»"])
def test_gaps_in_a_quotation_are_known_across_sentences(opening, closing):
    text = f"He said: {opening}Go home. It's the dogs' bed.{closing} She went."
    corpus = snapshot_of(Model.from_text(text)).corpus
    inside = Quotations(corpus).inside(ranges(corpus.passages.starts, corpus.passages.lengths))
    assert [word for word, is_inside in zip(text.split(), inside, strict=True) if is_inside] == text.split()[2:7]
