"""What all pictures share, in the library and on the command line."""

import io
import os
import pickle
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from burble import BadOption, BadSource, CannotWrite, Chain, Model, OutOfTime, time_limit
from burble.cli import main
from burble.pictures import cloud, convergence, flowchart, heatmap


def test_the_name_chooses_the_format(mood, tmp_path):
    picture = flowchart(mood)
    for name, content in {"a.svg": picture.svg.encode(), "a.PNG": picture.png, "a.dot": picture.dot.encode()}.items():
        picture.save(tmp_path / name)
        assert (tmp_path / name).read_bytes() == content
    assert Image.open(tmp_path / "a.PNG").size == (2 * picture.width, 2 * picture.height)


def test_a_huge_picture_is_not_doubled(mood, monkeypatch):
    drawn = heatmap(mood)
    monkeypatch.setattr("burble.pictures.picture._MAX_PIXELS", 2.25 * drawn.width * drawn.height)
    assert Image.open(io.BytesIO(drawn.png)).size == pytest.approx((1.5 * drawn.width, 1.5 * drawn.height), abs=2)


def test_a_picture_is_the_same_in_another_process_whatever_its_style(tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.family: serif\ntext.usetex: True\nsavefig.bbox: tight\n")
    command, settings = [sys.executable, "-m", "burble", "draw", "-"], {"MATPLOTLIBRC": str(tmp_path)}
    done = subprocess.run(command, input="a b c", capture_output=True, text=True, env=os.environ | settings)
    assert (done.stdout, done.stderr) == (flowchart(Model.from_text("a b c")).svg, "")


def test_drawing_leaves_matplotlibs_settings_alone(mood):
    with matplotlib.rc_context({"font.size": 20}):
        heatmap(mood).encoded("svg")
        assert (matplotlib.rcParams["font.size"], matplotlib.rcParams["svg.fonttype"]) == (20, "path")


@pytest.mark.parametrize("draw", [flowchart, heatmap, convergence, partial(cloud, word="the")])
def test_a_picture_is_drawn_on_the_callers_axes_in_the_callers_style(two_cities, draw):
    with matplotlib.rc_context({"font.family": "serif"}):
        figure = Figure(figsize=(9, 4))
        other, ax = figure.subplots(1, 2)
        picture = draw(two_cities, ax=ax)
    assert (picture.figure, figure.axes, list(figure.get_size_inches())) == (figure, [other, ax], [9, 4])
    assert (ax.get_title(), other.has_data(), len(other.texts)) == (picture.title, False, 0)
    assert {text.get_fontfamily()[0] for text in ax.texts} == {"serif"}
    ax.set_title("Lesson 3")
    assert "Lesson 3" in picture.svg


def test_a_cloud_shrinks_to_fit_small_axes(lighthouse):
    ax = Figure(figsize=(3, 2), dpi=300).subplots()
    cloud(lighthouse, "the", limit=20, ax=ax).figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts[:20]]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 20
    assert Bbox.union(boxes).width == pytest.approx(ax.bbox.width, rel=0.1)


def test_a_refused_save_writes_nothing(mood, tmp_path):
    with pytest.raises(BadOption, match=r"must end in \.svg, \.png or \.dot"):
        heatmap(mood).save(tmp_path / "a.jpg")
    with pytest.raises(BadOption, match="Only a flowchart"):
        heatmap(mood).save(tmp_path / "a.dot")
    with pytest.raises(CannotWrite):
        heatmap(mood).save(tmp_path / "missing" / "a.svg")
    assert not list(tmp_path.iterdir())


def test_a_notebook_gets_both_formats(mood):
    picture = pickle.loads(pickle.dumps(heatmap(mood)))
    assert picture._repr_svg_() == picture.svg
    assert picture._repr_png_() == (picture.png, {"width": picture.width})


def test_threads_draw_what_one_thread_does(examples):
    model = Model.from_files(examples / "lighthouse.txt")
    jobs = [lambda word=word: flowchart(model, word, limit=8) for word in ("the", "goat", "aunt", None)]
    jobs += [lambda: cloud(model, "my"), lambda: heatmap(model, limit=4), lambda: convergence(model)]
    with ThreadPoolExecutor(7) as pool:
        together = list(pool.map(lambda job: job().svg, jobs * 2))
    assert together == [job().svg for job in jobs] * 2


@pytest.mark.parametrize("draw", [flowchart, heatmap, convergence])
def test_bad_arguments_are_named(mood, two_cities, draw):
    for source, options, message in [
        ("some text", {}, "Expected a Model or a Chain"),
        (mood, {"order": 2}, "order is for a text"),
        (two_cities, {"order": 13}, "order must be"),
        (two_cities, {"limit": 10_000}, "limit must be"),
        (mood, {"ax": Figure()}, "ax must be"),
    ]:
        with pytest.raises(BadOption, match=message):
            draw(source, **options)
    with pytest.raises(BadSource, match="nothing to draw"):
        draw(Model())


@pytest.mark.parametrize("draw", [flowchart, convergence])
def test_a_time_limit_stops_the_drawing(two_cities, draw):
    draw(two_cities)
    with pytest.raises(OutOfTime), time_limit(-1):
        draw(two_cities)


@pytest.mark.parametrize("library", ["matplotlib", "pygraphviz"])
def test_a_missing_library_names_the_extra(library):
    script = f"import sys; sys.modules[{library!r}] = None; from burble.cli import main; main(['draw', '-'])"
    done = subprocess.run([sys.executable, "-c", script], input="a b c", capture_output=True, text=True)
    assert done.returncode == 2
    assert "pip install '.[pictures]'" in done.stderr


@pytest.fixture
def draw(examples, tmp_path, monkeypatch, capsysbinary):
    """Run `burble draw` beside a text and a matrix. Gives its status, its output and its notes."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(examples / "two-cities.txt", "text.txt")
    Path("matrix.csv").write_text("0.75,0.25\n0.1,0.9\n")

    def run(arguments):
        with pytest.raises(SystemExit) as stop:
            main(["draw", *shlex.split(arguments)])
        out, err = capsysbinary.readouterr()
        return stop.value.code, out, err.decode()

    return run


def test_the_command_draws_what_the_library_does(draw, two_cities):
    matrix = Chain([[0.75, 0.25], [0.1, 0.9]])
    for arguments, expected in {
        "text.txt --fold": flowchart(two_cities).svg,
        "text.txt --fold --word of --order 2 --limit 9 --to dot": flowchart(two_cities, "of", order=2, limit=9).dot,
        "text.txt --fold --kind cloud --word 'was the'": cloud(two_cities, "was the").svg,
        "matrix.csv --word 1": flowchart(matrix, 1).svg,
        "matrix.csv --kind heatmap -o -": heatmap(matrix).svg,
        "matrix.csv --kind convergence --from 1 --steps 4": convergence(matrix, 1, 4).svg,
    }.items():
        assert draw(arguments) == (0, expected.encode(), "")


def test_the_command_writes_a_file(draw):
    assert draw("matrix.csv -o out.png") == (0, b"", "")
    assert Image.open(io.BytesIO(Path("out.png").read_bytes())).format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("text.txt -o out.jpg", "must end in .svg"),
        ("text.txt -o text.txt --to svg", "one of the sources"),
        ("text.txt --kind cloud", "Name one with --word"),
        ("text.txt --steps 3", "--steps is for --kind convergence"),
        ("text.txt --kind heatmap -o out.dot", "Only a flowchart"),
        ("text.txt --word whale", "does not have 'whale'"),
        ("matrix.csv --word 7", "no state '7'"),
        ("matrix.csv --order 2", "--order is for a text"),
        ("missing.txt", "missing.txt"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(draw, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, notes = draw(arguments)
    assert (status, out) == (2, b"")
    assert message in notes
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_picture_is_not_poured_into_a_terminal(draw, monkeypatch):
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: True)
    assert "as in -o flowchart.svg" in draw("text.txt")[2]
    assert draw("text.txt --to dot")[1].startswith(b"digraph")


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_flowchart_is_drawn_under_a_limit_on_addresses(examples, tmp_path):
    command = [sys.executable, "-m", "burble", "draw", examples / "two-cities.txt", "-o", tmp_path / "out.svg"]
    subprocess.run(["sh", "-c", 'ulimit -v 4000000; exec "$@"', "sh", *command], check=True)
    assert "<svg" in (tmp_path / "out.svg").read_text(encoding="utf-8")
