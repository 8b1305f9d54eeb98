import numpy as np
import pytest

from burble import Chain
from burble.chain import BadChain
from burble.chain.files import holds_matrix

ROWS = [[0.5, 0.25, 0.25], [0.1, 0.9, 0], [0, 0.4, 0.6]]
NAMES = ("dry", "wet", "icy")
FROM_R = {
    "named columns": "     dry  wet  icy\n[1,] 0.5 0.25 0.25\n[2,] 0.1 0.90 0.00\n[3,] 0.0 0.40 0.60\n",
    "named rows": "    [,1] [,2] [,3]\ndry  0.5 0.25 0.25\nwet  0.1 0.90 0.00\nicy  0.0 0.40 0.60\n",
    "both": "    dry  wet  icy\ndry 0.5 0.25 0.25\nwet 0.1 0.90 0.00\nicy 0.0 0.40 0.60\n",
    "too wide": "    dry  wet\ndry 0.5 0.25\nwet 0.1 0.90\nicy 0.0 0.40\n     icy\ndry 0.25\nwet 0.00\nicy 0.60\n",
    "a table": "     to\nfrom  dry  wet  icy\n  dry 0.5 0.25 0.25\n  wet 0.1 0.90 0.00\n  icy 0.0 0.40 0.60\n",
}
UNNAMED = [
    "     [,1] [,2] [,3]\n[1,]  0.5 0.25 0.25\n[2,]  0.1 0.90 0.00\n[3,]  0.0 0.40 0.60\n",
    "     [,1] [,2]\n[1,]  0.5 0.25\n[2,]  0.1 0.90\n[3,]  0.0 0.40\n     [,3]\n[1,] 0.25\n[2,] 0.00\n[3,] 0.60\n",
    "array([[0.5 , 0.25, 0.25],\n       [0.1 , 0.9 , 0.  ],\n       [0.  , 0.4 , 0.6 ]])\n",
]
ABOVE = [
    "",
    "> P\n",
    "> P <- matrix(c(0.5, 0.1, 0), 3, 3)\n> print(P)\n",
    '[1] "Roads"\n',
    "Roads in winter\n\n",
    "$estimate\n",
]


def read(text, tmp_path):
    (tmp_path / "m.txt").write_text(text)
    assert holds_matrix(text.encode())
    return Chain.from_file(tmp_path / "m.txt")


@pytest.mark.parametrize("above", ABOVE)
@pytest.mark.parametrize("layout", FROM_R)
def test_r_names_the_states_on_either_side(layout, above, tmp_path):
    chain = read(above + FROM_R[layout], tmp_path)
    assert (chain.states, chain.matrix.tolist()) == (NAMES, ROWS)


@pytest.mark.parametrize("above", ABOVE)
@pytest.mark.parametrize("text", UNNAMED)
def test_lines_above_a_printout_do_not_spoil_it(text, above, tmp_path):
    assert read(above + text, tmp_path).matrix.tolist() == ROWS


@pytest.mark.parametrize("text", FROM_R.values())
def test_a_printout_whose_first_indent_was_not_copied(text, tmp_path):
    chain = read(text.lstrip(), tmp_path)
    assert (chain.states, chain.matrix.tolist()) == (NAMES, ROWS)


@pytest.mark.parametrize("style", [".2f", ".3f", ".4e", ".3g"])
def test_rows_that_were_rounded_are_rescaled(style, tmp_path):
    for exact in np.random.default_rng(0).dirichlet([2] * 5, (20, 5)):
        chain = read("\n".join(" ".join(format(chance, style) for chance in row) for row in exact), tmp_path)
        assert chain.matrix.sum(axis=1) == pytest.approx(1, abs=1e-12)
        assert chain.matrix == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize("row", [[0.5, 0.3, 0.1], [0.98, 0.01, 0], [0.333, 0.333, 0.332], [0.7, 0.295, 0]])
def test_a_slip_is_not_taken_for_rounding(row):
    with pytest.raises(BadChain, match=r"Row 1 .* sums to"):
        Chain([row, *ROWS[1:]])


@pytest.mark.parametrize(
    "text", ["As the keeper wrote\n[12]\n", "> quoted words\n  and an indented line\nof 3 words\n"]
)
def test_prose_is_no_printout(text):
    assert not holds_matrix(text.encode())


def test_five_digits_that_were_cut_off_are_rescaled():
    assert Chain([[0.66666, 0.33333], [0.5, 0.5]]).matrix[0] == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    "text",
    [
        "%%MatrixMarket matrix coordinate real general\n%\n2 2 3\n1 1 0.25\n1 2 0.75\n2 1 1\n",
        "%%MatrixMarket matrix array real general\n2 2\n0.25\n1\n0.75\n0\n",
        '{"columns": ["a", "b"], "index": [0, 1], "data": [[0.25, 0.75], [1, 0]]}',
        '{"columns": ["b", "a"], "index": ["a", "b"], "data": [[0.75, 0.25], [0, 1]]}',
    ],
)
def test_what_scipy_and_pandas_write_is_not_taken_for_a_text(text, tmp_path):
    assert read(text, tmp_path).matrix.tolist() == [[0.25, 0.75], [1, 0]]


@pytest.mark.parametrize("rest", ["2 2 3\n1 1 0.25\n", "2 2 99999999999\n", "2 2 1\n3 3 1\n", ""])
def test_damaged_matrix_market_is_refused(rest, tmp_path):
    with pytest.raises(BadChain, match="Matrix Market"):
        read("%%MatrixMarket matrix coordinate real general\n" + rest, tmp_path)
