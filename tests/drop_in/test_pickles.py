import copy
import io
import pickle
import random

import markovify as theirs
import pytest
from reference import BARN

from burble import markovify as ours


def sentences(model):
    random.seed(1)
    return [model.make_sentence(test_output=False) for _ in range(20)]


def bare():
    return ours.NewlineText(BARN, retain_original=False)


@pytest.mark.parametrize(
    "make",
    [
        bare,
        lambda: bare().compile(),
        lambda: ours.combine([bare(), bare()], [1, 0.5]),
        lambda: ours.Text(None, chain=ours.NewlineText(BARN).chain),
    ],
)
def test_a_pickle_without_the_original_holds_counts_alone(make):
    model = make()
    data = pickle.dumps(model)
    assert b"Runs" not in data
    assert b"numpy" not in data
    assert sentences(pickle.loads(data)) == sentences(model)
    assert pickle.loads(data).to_json() == model.to_json()


def test_a_model_with_its_original_copies_and_pickles_whole():
    model = ours.NewlineText(BARN)
    assert copy.copy(model).chain is model.chain
    for other in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert (sentences(other), other.to_json()) == (sentences(model), model.to_json())


@pytest.mark.parametrize("moved", [("markovify.text",), ("markovify.text", "markovify.chain")])
def test_what_markovify_pickled_works_under_these_classes(moved):
    """A program's subclass of Text is looked up anew, while the chain inside may stay markovify's."""

    class Moving(pickle.Unpickler):
        def find_class(self, module, name):
            return super().find_class(f"burble.{module}" if module in moved else module, name)

    old = theirs.NewlineText(BARN)
    model = Moving(io.BytesIO(pickle.dumps(old))).load()
    assert isinstance(model, ours.Text)
    assert sentences(model) == sentences(old) == sentences(model.compile())
    assert model.make_sentence_with_start("sat", strict=False, test_output=False).startswith("sat on")
    assert ours.combine([model, model]).chain.model == theirs.combine([old, old]).chain.model
    assert ours.combine([model.chain, model.chain]).model == theirs.combine([old.chain, old.chain]).model


def test_a_text_of_markovifys_own_class_is_told_to_move_as_json():
    with pytest.raises(ValueError, match="as JSON"):
        ours.combine([theirs.NewlineText(BARN)])


def test_the_first_words_can_be_assigned():
    model = ours.NewlineText(BARN)
    model.chain.begin_choices, model.chain.begin_cumdist = ["big"], [1]
    assert {sentence.split()[0] for sentence in sentences(model)} == {"big"}
