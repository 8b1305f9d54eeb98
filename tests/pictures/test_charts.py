"""Clouds, heat maps and convergence."""

import io
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from burble import BadOption, Chain, Model
from burble.pictures import cloud, convergence, heatmap
from burble.pictures.labels import percent


def test_the_area_of_a_word_in_a_cloud_is_its_chance(seen):
    model = Model.from_text(["I like tea.", "You like Tea, too.", "We LIKE tea!", "They like tea", "I like #milk now"])
    view = seen(cloud(model, "like"))
    assert view.texts[:2] == ["tea", "#milk"]
    assert view["tea"].size == pytest.approx(2 * view["#milk"].size)
    assert "Larger is likelier: “tea” comes next 80% of the time." in view.texts


def test_a_cloud_has_the_commonest_followers_of_a_plain_count(examples, seen):
    model = Model.from_files(examples / "lighthouse.txt", fold=True)
    counts = Counter(b for passage in model.passages() for a, b in pairwise(passage.text.split()) if a == "the")
    drawn = seen(cloud(model, "the", limit=50)).texts[:50]
    assert [counts[word] for word in drawn] == [count for _, count in counts.most_common(50)]


def test_a_cloud_follows_a_phrase_and_the_weights_of_a_blend(seen):
    models = [Model.from_text([f"my dear {name}", "oh dear me"]) for name in ("Ann", "Bob")]
    view = seen(cloud(Model.blend(models, [1, 3]), "my dear"))
    assert "me" not in view.texts
    assert "Larger is likelier: “Bob” comes next 75% of the time." in view.texts


def test_a_cloud_needs_a_text_and_a_follower(two_cities, mood):
    with pytest.raises(BadOption, match="only ever ends a passage"):
        cloud(two_cities, "despair")
    with pytest.raises(BadOption, match="draw its flowchart"):
        cloud(mood, "grumpy")


def test_a_heat_map_has_each_chance_in_its_row_and_column(seen):
    matrix = np.array([[0.5, 0.3, 0.2], [0, 0.125, 0.875], [0.96, 0, 0.04]])
    view = seen(heatmap(Chain(matrix, ["a", "b", "c"])))
    for (row, column), chance in np.ndenumerate(matrix):
        left = min((label for label in view.labels if label.text == "abc"[row]), key=lambda label: label.low[0])
        top = min((label for label in view.labels if label.text == "abc"[column]), key=lambda label: label.low[1])
        there = [
            label.text for label in view.labels if np.allclose(label.centre, [top.centre[0], left.centre[1]], 0, 9)
        ]
        assert there == ([percent(chance)] if chance else [])


def test_a_likelier_cell_is_darker(mood, seen):
    picture = heatmap(mood)
    view, pixels = seen(picture), Image.open(io.BytesIO(picture.png)).convert("L")
    brightness = [pixels.getpixel(tuple(2 * (view[text].centre - 25))) for text in ("75%", "25%", "10%", "90%")]
    assert np.argsort(brightness).tolist() == [3, 0, 1, 2]  # 0.9, 0.75, 0.25, 0.1


def test_a_large_heat_map_has_the_commonest_states_and_says_so(lighthouse, seen):
    texts = seen(heatmap(lighthouse, limit=5)).texts
    assert texts.count("the") == 2
    assert any(text.startswith("The commonest 4 of") for text in texts)  # and the start


def test_a_board_of_a_hundred_squares_is_drawn_whole(seen):
    texts = seen(heatmap(Chain(np.roll(np.eye(101), 1, 1)))).texts
    assert all(texts.count(str(square)) == 2 for square in range(101))


def test_the_mood_chain_converges_as_the_textbook_has_it(mood, seen):
    lines = seen(convergence(mood, "cheerful", 2)).ax.lines
    by_name = {line.get_label(): line.get_xydata() for line in lines}
    assert by_name["cheerful"] == pytest.approx(np.array([(0, 1), (1, 0.75), (2, 0.5875)]))
    assert by_name["grumpy"] == pytest.approx(np.array([(0, 0), (1, 0.25), (2, 0.4125)]))
    assert [line.get_ydata()[0] for line in lines if line.is_dashed()] == pytest.approx([2 / 7, 5 / 7])


@pytest.mark.parametrize("start", [None, "grumpy", [0.5, 0.5], {"cheerful": 0.2, "grumpy": 0.8}])
def test_by_default_it_runs_until_it_has_settled(mood, seen, start):
    assert {"28.6%", "71.4%"} <= set(seen(convergence(mood, start)).texts)


def test_a_cycle_is_not_followed_for_ever(seen):
    assert len(seen(convergence(Chain([[0, 1], [1, 0]]))).ax.lines[0].get_xdata()) == 25


def test_a_game_is_followed_to_both_its_ends(seen):
    stakes = {stake: {stake - 1: 0.6, stake + 1: 0.4} for stake in range(1, 20)}
    texts = seen(convergence(Chain({0: {0: 1}, **stakes, 20: {20: 1}}), 10)).texts
    assert {"97.4%", "1.7%"} <= set(texts)  # of 98.3% and 1.7% in the end


def test_a_text_converges_as_its_chain_does(lighthouse, seen):
    chain, view = lighthouse.chain(), seen(convergence(lighthouse, steps=3))
    after = chain.distribution(chain.states[0], 3)[chain.index("the")]
    assert view.texts[view.texts.index("the") + 1] == percent(after, precise=True)


def test_names_that_end_level_are_spread_out(seen):
    view = seen(convergence(Chain(np.full((16, 16), 1 / 16), list("abcdefghijklmnop")), limit=16))
    assert set("abcdefghijklmnop") <= set(view.texts)


@pytest.mark.parametrize(
    ("chance", "text"),
    [(1 / 6, "17%"), (0.125, "12.5%"), (0.0042, "0.4%"), (1e-9, "<0.1%"), (0.9962, "99.6%"), (0.99999, ">99.9%")],
)
def test_rounding_makes_nothing_certain_or_impossible(chance, text):
    assert percent(chance) == text
