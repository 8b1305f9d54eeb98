import re
from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.patches import PathPatch, Polygon
from pygraphviz import AGraph

from burble import BadOption, Chain, Model
from burble.pictures import flowchart
from burble.pictures.labels import percent

REST_OF_THE_SENTENCE = (
    ", we had everything before us, we had nothing before us, we were all going direct to Heaven, we were all going "
    "direct the other way—in short, the period was so far like the present period, that some of its noisiest "
    "authorities insisted on its being received, for good or for evil, in the superlative degree of comparison only."
)


def boxes(picture):
    return dict(re.findall(r'(?m)^  (\d+) \[label="(.*)" fillcolor', picture.dot.replace('\\"', '"')))


def arrows(picture):
    """Each arrow's label and thickness, by the text of its two boxes."""
    names, found = boxes(picture), re.findall(r'(\d+) -> (\d+) \[label="(.*)" penwidth=(.*)\]', picture.dot)
    return {(names[tail], names[head]): (label, float(width)) for tail, head, label, width in found}


def labels(picture):
    return {pair: label for pair, (label, _) in arrows(picture).items()}


def random_chain(size, density, seed):
    rng = np.random.default_rng(seed)
    weights = rng.random((size, size)) * (rng.random((size, size)) < density)
    weights[np.arange(size), rng.integers(size, size=size)] += 0.5
    return Chain(weights / weights.sum(1, keepdims=True), [f"s{'x' * (n * seed % 9)}{n}" for n in range(size)])


def test_the_opening_of_a_tale_of_two_cities_reads_from_left_to_right(two_cities, seen):
    picture = flowchart(two_cities)
    across = [seen(picture)[word].centre[0] for word in ("start", "it", "was", "the", "best", "of", "despair", "end")]
    assert across == sorted(across)
    assert picture.width < 1000
    assert labels(picture)["the", "age"] == "20%"  # two of its ten
    assert arrows(picture)["it", "was"][1] > arrows(picture)["the", "age"][1] > arrows(picture)["the", "best"][1]


def test_arrows_back_to_one_word_return_as_one(two_cities, seen):
    picture = flowchart(two_cities)
    assert sum(head == "it" for _, head in arrows(picture)) == 9  # the start and eight words: DOT has them all
    curves = seen(picture).outlines(PathPatch)
    assert sum(curve[-1, 0] < curve[0, 0] for curve in curves) == 1


def test_a_longer_text_is_drawn_whole_with_its_certain_runs_joined(examples, seen):
    text = (examples / "two-cities.txt").read_text().strip(".\n") + REST_OF_THE_SENTENCE
    picture = flowchart(Model.from_text(text, fold=True))
    assert labels(picture)["were all going direct", "to heaven"] == "50%"
    assert set(re.findall(r"\w+", text.lower())) <= set(" ".join(seen(picture).texts).split())


def test_joining_loses_no_word_of_a_long_run(seen):
    words = [f"w{number}" for number in range(150)]
    drawn = " ".join(boxes(flowchart(Model.from_sequences([words]))).values()).replace("\\n", " ")
    assert drawn.split() == ["start", *words, "end"]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), min_size=1, max_size=4), st.integers(1, 3))
def test_a_text_has_the_arrows_of_a_plain_count(seen, passages, order):
    steps = Counter()
    for words in passages:
        states = [" ".join(words[max(0, end - order) : end]) for end in range(1, len(words) + 1)]
        steps.update(pairwise(["start", *states, "end"]))
    chances = {(a, b): n / sum(m for (c, _), m in steps.items() if c == a) for (a, b), n in steps.items()}
    picture = flowchart(Model.from_sequences(passages), order=order)
    assert labels(picture) == {pair: "" if chance == 1 else percent(chance) for pair, chance in chances.items()}
    assert {box for pair in steps for box in pair} <= set(seen(picture).texts)


@pytest.mark.parametrize(("size", "density"), [(1, 1), (2, 1), (3, 1), (5, 1), (8, 1), (6, 0.2), (12, 0.1), (30, 0.02)])
def test_a_matrix_is_drawn_with_each_arrow_between_its_own_boxes(seen, size, density):
    chain = random_chain(size, density, seed=size)
    picture = flowchart(chain)
    steps = {(chain.states[i], chain.states[j]): percent(chain.matrix[i, j]) for i, j in np.argwhere(chain.matrix)}
    assert labels(picture) == steps
    view = seen(picture)

    def nearest(point):
        return min(chain.states, key=lambda s: np.hypot(*(point - np.clip(point, view[s].low, view[s].high))))

    shapes = zip(view.outlines(PathPatch), view.outlines(Polygon), strict=True)  # an arrowhead begins at its tip
    assert {(nearest(a[0]), nearest(b[0])) for a, b in shapes} == set(steps)
    assert Counter(text for text in view.texts if text.endswith("%")) == Counter(steps.values())


def test_a_walk_along_a_line_is_drawn_in_a_row(seen):
    view = seen(flowchart(Chain({0: {0: 1}, **{n: {n - 1: 0.6, n + 1: 0.4} for n in range(1, 5)}, 5: {5: 1}})))
    across, down = np.array([view[str(state)].centre for state in range(6)]).T
    assert (np.diff(across) > 0).all()
    assert np.ptp(down) < 1


@pytest.mark.parametrize("size", [3, 6, 16])
def test_a_cycle_is_drawn_in_a_ring(seen, size):
    view = seen(flowchart(Chain({n: {n: 0.5, (n + 1) % size: 0.5} for n in range(size)})))
    centres = np.array([view[str(state)].centre for state in range(size)])
    assert np.ptp(np.hypot(*(centres - centres.mean(0)).T)) < 3


def test_a_neighbourhood_accounts_for_all_that_follows(seen):
    model = Model.from_sequences([["the", "hub", f"w{n}"] for n in range(10) for _ in range(n + 1)])
    picture = flowchart(model, "hub", limit=6)
    # Of 55 steps: 10, 9, 8, and the other 28.
    after = {("hub", "w9"): "18%", ("hub", "w8"): "16%", ("hub", "w7"): "15%", ("hub", "7 more"): "51%"}
    assert labels(picture) == {("the", "hub"): "", **after}
    heights = [seen(picture)[word].centre[1] for _, word in after]
    assert heights == sorted(heights)


def test_a_word_is_found_in_any_case_and_with_any_punctuation():
    model = Model.from_text(["Tea is hot.", "We like tea, truly.", "No more coffee."])
    assert set(labels(flowchart(model, "TEA"))) == {
        ("start", "Tea"),
        ("Tea", "is"),
        ("like", "tea,"),
        ("tea,", "truly."),
    }


def test_a_phrase_raises_the_order():
    model = Model.from_text(["a red fox ran", "one old fox sat"])
    assert set(labels(flowchart(model, "red fox"))) == {("a red", "red fox"), ("red fox", "fox ran")}


def test_spaces_tell_the_states_of_characters_apart():
    model = Model.from_text(["a b"], unit="char")
    assert list(boxes(flowchart(model, order=2)).values()) == ["start", "a", "a␣", "␣b", "end"]
    assert set(labels(flowchart(model, " "))) == {("a", "␣"), ("␣", "b")}


def test_the_words_start_and_end_are_not_the_boundary():
    assert list(boxes(flowchart(Model.from_text("end start"))).values()) == ["start", "end", "start", "end"]


@pytest.mark.parametrize("word", [None, "the", "goat"])
@pytest.mark.parametrize("limit", [None, 4, 5, 45])
def test_a_large_text_keeps_to_the_limit(lighthouse, seen, word, limit):
    picture = flowchart(lighthouse, word, limit=limit)
    assert 0.6 * (limit or 20) < len(boxes(picture)) <= (limit or 20)
    assert set(boxes(picture).values()) <= set(seen(picture).texts)


def test_a_part_says_that_it_is_one_and_has_the_chains_own_chances(seen):
    chain = random_chain(200, 0.02, seed=1)
    picture = flowchart(chain)
    assert any(text.startswith("20 of 200 states") for text in seen(picture).texts)
    for (tail, head), label in labels(picture).items():
        assert label == percent(chain.matrix[chain.index(tail), chain.index(head)])


def test_graphviz_reads_the_dot_as_typed():
    words = ['"q"', "\\N", "&amp;", "<b>", "a\\", "{x|y}", "->"]
    drawn = ElementTree.fromstring(
        AGraph(string=flowchart(Model.from_sequences([words])).dot).draw(format="svg", prog="dot")
    )
    texts = [text.text for text in drawn.iterfind(".//{*}text")]
    assert texts == ["start", *words, "end"]


@pytest.mark.parametrize(
    ("word", "message"),
    [("wisdon", "Did you mean 'wisdom'"), ("best the", "never in that order"), ("", "A word is needed"), (3, "not 3")],
)
def test_a_word_that_is_not_there(two_cities, word, message):
    with pytest.raises(BadOption, match=message):
        flowchart(two_cities, word)


def test_a_part_has_arrows_when_the_busiest_states_have_only_faint_ones():
    steps = {f"hub{hub}": {f"leaf{leaf}": 1 / 50 for leaf in range(50)} for hub in range(25)}
    steps |= {f"leaf{leaf}": {f"hub{hub}": 1 / 25 for hub in range(25)} for leaf in range(50)}
    steps |= {number: {(number + 1) % 20_000: 1} for number in range(20_000)}
    assert len(arrows(flowchart(Chain(steps)))) == 19
