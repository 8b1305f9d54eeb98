from xml.etree import ElementTree

from burble import Chain, Model


def cells(chain):
    return [[cell.text for cell in row] for row in ElementTree.fromstring(chain._repr_html_()).iter("tr")]


def test_a_chain_shows_as_its_matrix_with_names_that_stay_text():
    assert cells(Chain([[2 / 3, 1 / 3], [0, 1]], ["<b>", "R&D"])) == [
        [None, "<b>", "R&D"],
        ["<b>", "0.6667", "0.3333"],
        ["R&D", "0", "1"],
    ]


def test_rounding_makes_no_step_certain_or_impossible():
    assert cells(Chain([[1 - 1e-9, 1e-9], [0.5, 0.5]]))[1] == ["0", ">0.9999", "1e-09"]


def test_a_text_shows_its_states_as_words():
    assert "red fox" in cells(Model.from_text("a red fox ran").chain(2))[0]


def test_a_large_chain_shows_a_corner_and_says_so():
    chain = Chain({state: {(state + 1) % 20_000: 1} for state in range(20_000)})
    assert [len(row) for row in cells(chain)] == [21] * 21
    assert "the first 20 of 20,000 states" in chain._repr_html_()
