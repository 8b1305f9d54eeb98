"""Whether the parts of a blend open their shares of the outputs under `grammar`, however unlike they are."""

from itertools import compress

import numpy as np
import pytest

from burble import Model
from burble.generation.running.outline import outline_of
from burble.model import snapshot_of


@pytest.fixture(scope="module")
def novel(shared_data):
    return Model.from_files(shared_data / "corpora/novels/pride-and-prejudice.txt")


def openings(texts):
    return [tuple(text.split()[:3]) for text in texts]


def share_of(part, other, texts):
    """Among the texts whose first words only one of the two has."""
    ours, theirs = (set(openings(passage.text for passage in each.passages())) for each in (part, other))
    return np.mean([opening in ours for opening in openings(texts) if (opening in ours) != (opening in theirs)])


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("lighthouse.txt", [1, 1]),
        ("chat.txt", [1, 3]),
        ("posts.csv", [1, 1]),
        ("speeches/1790_george_washington_n.txt", [1, 3]),
    ],
)
def test_single_calls_keep_to_the_weights(novel, examples, shared_data, name, weights):
    small = Model.from_files(shared_data / "corpora" / name if "/" in name else examples / name)
    model, share = Model.blend([novel, small], weights), weights[1] / sum(weights)
    seeded, unseeded = [model.sentence(seed=seed) for seed in range(150)], [model.sentence() for _ in range(300)]
    assert [share_of(small, novel, texts) for texts in (seeded, unseeded)] == pytest.approx([share] * 2, abs=0.13)


def test_a_part_that_cannot_be_spliced_holds_up_no_other(novel):
    model = Model.blend([novel, Model.from_text("Zyx qwv krt.")], [1, 9])
    assert len(set(model.sentences(200, grammar=True, seed=0))) == 200


def test_a_chat_beside_a_novel_is_heard_in_running_text(novel, examples):
    chat = Model.from_files(examples / "chat.txt")
    text = Model.blend([novel, chat], [1, 3]).text(400, seed=0)
    assert share_of(chat, novel, [each.text for each in Model.from_text(text, split="sentence").passages()]) > 0.4


def test_the_messages_of_a_chat_are_not_taken_for_the_greetings_of_long_documents(shared_data, examples):
    model = Model.from_files(shared_data / "corpora/novels/pride-and-prejudice.txt", examples / "chat.txt")
    is_outer = outline_of(snapshot_of(model)).is_outer
    assert [each.source.endswith("prejudice.txt") for each in compress(model.passages(), is_outer)] == [True, True]
