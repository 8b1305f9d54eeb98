import numpy as np
import pytest

from burble import BadSource, Chain
from burble.chain import BadChain
from burble.chain.files import holds_matrix

MOOD = [[0.75, 0.25], [0.1, 0.9]]
LONG = "the sun shines on the harbour for most of the day"
NAMED = ("good", "bad")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "chain.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return Chain.from_file(tmp_path / "chain.csv", **options)

    return read


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("0.75,0.25\n0.1,0.9", (0, 1)),
        ("3/4, 1/4\r\n\r\n1 / 10, 9/10\r\n", (0, 1)),
        ("75%\t25 %\r10%\t90%\r", (0, 1)),
        ("0,75;0,25\n0,1;0,9\n", (0, 1)),
        ('"0,75","0,25"\n"0,1","0,9"\n', (0, 1)),
        ("  .75   .25\n  1e-1  0.9  \n", (0, 1)),
        ("Table 1: mood\n¾ ¼\n0,1 0,9\n", (0, 1)),
        ("good,bad\n.75,.25\n.1,.9\n", NAMED),
        ("good,.75,.25\nbad,.1,.9\n", NAMED),
        (",good,bad\ngood,.75,.25\nbad,.1,.9\n", NAMED),
        ('"good" "bad"\n"good" 0.75 0.25\n"bad" 0.1 0.9\n', NAMED),
        ("from/to,BAD,Good\ngood,.25,.75\nbad,.9,.1\n", NAMED),
        ("sep=;\nMood, by day;;\n;;\n;good;bad\ngood;75,0%;0,25\nbad;1/10;0,9\n;;\nSource: a diary;;\n", NAMED),
        ("Mood,,,,\n,,good,bad,\n,good,.75,.25,\n,bad,.1,.9,\n", NAMED),
        (",good,bad,Total\ngood,.75,.25,1\nbad,.1,.9,1\nTotal,.85,1.15,2\n", NAMED),
        ("| | good | bad |\n|---|---|---|\n| good | .75 | .25 |\n| bad | .1 | .9 |\n", NAMED),
        ("from,to,chance\ngood,good,.75\ngood,bad,1/4\nbad,good,10%\nbad,bad,.9\n", NAMED),
        ("good;good;0,75\ngood;bad;0,25\nbad;good;0,1\nbad;bad;0,9\n", NAMED),
        ("chance, To, From, note\n.75, good, good, x\n.25, bad, good,\n.1, good, bad,\n.9, bad, bad,\n", NAMED),
        ("good,bad,today,note\n.75,.25,good,checked\n.1,.9,bad,\n", NAMED),
        ("today,to good,to bad\ngood,.75,.25\nbad,.1,.9\n", NAMED),
        (f",{LONG},b\n{LONG},.75,.25\nb,.1,.9\n", (LONG, "b")),
        ("state,0,1\n0.0,.75,.25\n1.0,.1,.9\n", ("0.0", "1.0")),
        ("source,target,p\n1,1,.75\n1,2,.25\n2,1,.1\n2,2,.9\n", ("1", "2")),
        (",0,1\n0,.75,.25\n1,.1,.9\n", ("0", "1")),
        ("state,2,1\n1,.25,.75\n2,.9,.1\n", ("1", "2")),
        ("0,1\n.75,.25\n.1,.9\n", ("0", "1")),
        ("Table 1\n1 .75 .25\n2 .1 .9\n", ("1", "2")),
        ("1,.75,.25\n2,.1,.9\n", ("1", "2")),
        (",start,1\nstart,.75,.25\n1,.1,.9\n", ("start", "1")),
        (",Sus,Inf\nSus,.75,.25\nInf,.1,.9\n", ("Sus", "Inf")),
        (",a,A\na,.75,.25\nA,.1,.9\n", ("a", "A")),
        ("[[0.75, 0.25], [0.1, 0.9]]", (0, 1)),
        ("[[3/4, 1/4], [.1, .9]]", (0, 1)),
        ("[[0.75 0.25]\n [0.1  0.9 ]]\n", (0, 1)),
        ("array([[0.75, 0.25],\n       [0.1 , 0.9 ]])", (0, 1)),
        ("P = [0.75 0.25; 0.1 0.9];", (0, 1)),
        ("     [,1] [,2]\n[1,] 0.75 0.25\n[2,] 0.10 0.90\n", ("1", "2")),
        ("# good,bad\n.75,.25\n.1,.9\n", NAMED),
        ("# good bad\n.75 .25\n.1 .9\n", NAMED),
        ("today,to bad,to good\ngood,.25,.75\nbad,.9,.1\n", NAMED),
        (",source,target\nsource,.75,.25\ntarget,.1,.9\n", ("source", "target")),
        ("from,to,chance,count\ngood,good,.75,3\ngood,bad,.25,1\nbad,good,.1,1\nbad,bad,.9,9\n", NAMED),
        ("state,next,p\n1,1,.75\n1,2,.25\n2,1,.1\n2,2,.9\n", ("1", "2")),
        ("0 0 .75\n0 1 .25\n1 0 .1\n1 1 .9\n", ("0", "1")),
        ('{"states": ["good", "bad"], "P": [[0.75, 0.25], [0.1, 0.9]]}', NAMED),
        ('{"states": ["good", "bad"], "matrix": [["3/4", "25%"], [0.1, 0.9]]}', NAMED),
        ('{"good": {"good": 0.75, "bad": "1/4"}, "bad": {"good": 0.1, "bad": 0.9}}', NAMED),
    ],
)
def test_a_matrix_is_found_however_it_is_written(read, text, states):
    chain = read(text)
    assert chain.states == states
    np.testing.assert_allclose(chain.matrix, MOOD, 1e-15)
    assert holds_matrix(text.encode())


@pytest.mark.parametrize(
    ("text", "matrix"),
    [
        ("1\n", [[1]]),
        (",only\nonly,1\n", [[1]]),
        (",a,b\na,1\nb,,1\n", [[1, 0], [0, 1]]),
        ("0,0,1\n0,0,1\n0,0,1\n", [[0, 0, 1]] * 3),
        (",source,target,x\nsource,0,1,0\ntarget,0,0,1\nx,0,0,1\n", [[0, 1, 0], [0, 0, 1], [0, 0, 1]]),
        ("0,1\n1,0\n", [[0, 1], [1, 0]]),
        ("0,1,0\n1,0,0\n0,0,1\n", [[0, 1, 0], [1, 0, 0], [0, 0, 1]]),
        (",.4,.6\n.4,,.6\n.6,.4,\n", [[0, 0.4, 0.6], [0.4, 0, 0.6], [0.6, 0.4, 0]]),
        (",a,b,c\na,,1,\nb,-,.5,.5\nc,,1,\n", [[0, 1, 0], [0, 0.5, 0.5], [0, 1, 0]]),
        (",a,b\na,1,\nb,1,\n", [[1, 0], [1, 0]]),
        ("a,b\n,1\n,1\n", [[0, 1], [0, 1]]),
    ],
)
def test_zeros_and_ones_are_not_taken_for_labels_and_blanks_are_zero(read, text, matrix):
    assert read(text).matrix.tolist() == matrix
    assert holds_matrix(text.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding(read, encoding):
    data = "Météo;ensoleillé;très nuageux\nensoleillé;0,75;0,25\ntrès nuageux;0,1;0,9\n".encode(encoding)
    assert read(data).states == read(data, encoding=encoding).states == ("ensoleillé", "très nuageux")
    assert holds_matrix(data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,.5,.5\nb,.5,.4\n", r"row 2 \(state 'b'\) sums to 0.9"),
        (",a,b\na,.75,.1\nb,.25,.9\n", "The columns do"),
        (",a,b\na,1,0\nb,,\n", r"row 2 \(state 'b'\) sums to 0"),
        (",a,b\na,half,half\nb,0,1\n", r"row 1 \(state 'a'\) holds 'half'"),
        (".5,.5\n1/0,1\n", "row 2 holds '1/0'"),
        ("1,0\n−0.5,1.5\n", "row 2 .* negative"),
        ("NaN,NaN\n0,1\n", "row 1 .* NaN"),
        (".5,.5\n.5,.5\n.5,.5\n", "not square"),
        ("0,.5,.5\n0,.5,.5\n", "not square"),
        ("1,0,0\n0,1\n0,0,1\n", "not square: row 2 has 2"),
        (",a,b,c\na,1,0,0\nb,0,.5,.5\n", "not square: the column 'c' has no row"),
        (",a,b\na,1,0\nb,0,.5,.5\n", "row 2 .* is wider than the header"),
        (",a,b\na,1,0\nb,0,1\nb,0,1\n", "'b' is named twice"),
        ("state,0,1\n0,n/a,.5\n1,0,1\n", r"row 1 \(state '0'\) holds 'n/a'"),
        (",a,b\na,#DIV/0!,.5\nb,0,1\n", "row 1 .* holds '#DIV/0!'"),
        ("from,to,chance\na,a,n/a\na,b,.5\nb,a,1\n", "row 1 holds 'n/a'"),
        (",a,c\na,1,0\nb,0,1\n", r"row 2 \(state 'b'\) has no column"),
        ("a,b,1\na,b,1\nb,a,1\n", "row 2 repeats"),
        ("[[0, 1], [.5, .5], [1, 0]]", "not square"),
        ("[[1, 0], [0, 1]", "not valid JSON"),
        ('{"a": {"a": 1}, "a": {"a": 1}}', "'a' appears twice"),
        ('{"states": 2, "matrix": [[1]]}', "states must be a list"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_cause(read, text, message):
    with pytest.raises(BadChain, match=rf"chain\.csv: .*{message}"):
        read(text)
    assert holds_matrix(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It was the best of times.\nIt was the worst of times.\n",
        "1 In the beginning was the word\n2 And 3 more came after it\n",
        "Rain\n1\nIt fell all day.\n",
        "Chapter 1\nCall me early.\nI rise at 6\nand am gone by noon.\n",
        "В 1812 году было 2 зимы\nА в 1813 году 1 зима\n",
        "id,likes,shares,text\n1,5,0,what a fine day for a walk\n2,7,1,rain again and no coat today\n",
        "text,likes,shares\nhello world,5,0\nrain again,7,1\ngood night all,3,3\n",
        "from,to,text,score\nann,bob,see you at the gate at six,0.5\nbob,ann,bring the long ladder with you,0.5\n",
        "name,births\nAda,510\nAlan,320\nGrace,120\n",
        "[12:00] <ann> hello there\n[12:01] <bob> hi\n",
        '[{"id": 1, "likes": 3, "text": "hello"}]',
        '{"id": 1, "likes": 3, "text": "hello"}\n{"id": 2, "likes": 3, "text": "again"}\n',
        '{"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": [{"content": "hello"}]}',
        '["one text", "another"]',
        "id,text,label\n1,what a day,1\n2,so tired,0\n3,all right then,0\n",
        "name,sex,share\nAda,F,0.01\nAlan,M,0.02\nGrace,F,0.003\n",
        "1 0 1 1 0 1 0 0 1\n",
        '[[1, "hello"], [2, "goodbye"]]',
        '{"matrix": "a film", "text": "hello there"}',
    ],
)
def test_text_is_not_taken_for_a_matrix(read, text):
    assert not holds_matrix(text.encode())
    with pytest.raises(BadChain):
        read(text)


def test_no_sample_text_or_export_is_taken_for_a_matrix(shared_data):
    files = [path for path in shared_data.rglob("*") if path.is_file()]
    assert files
    assert [path.name for path in files if holds_matrix(path.read_bytes())] == []


def test_a_matrix_wider_than_the_sample_that_is_looked_at(read):
    size = 400
    text = "\n".join([";".join(["0,00250000000000000"] * size)] * size)
    assert holds_matrix(text.encode())
    assert len(read(text)) == size


def test_steps_that_lead_only_past_the_sample_that_is_looked_at():
    assert holds_matrix("".join(f"left{n // 2},right{n},0.5\n" for n in range(10_000)).encode())


def test_a_missing_or_binary_file(read, tmp_path):
    with pytest.raises(BadSource, match=r"nowhere\.csv cannot be read"):
        Chain.from_file(tmp_path / "nowhere.csv")
    with pytest.raises(BadChain, match="binary"):
        read(b"PK\x03\x04" + bytes(range(256)) * 9)
