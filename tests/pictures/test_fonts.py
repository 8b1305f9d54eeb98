"""Characters that matplotlib's own fonts lack."""

import io
import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.figure import Figure
from PIL import Image

from burble import Model
from burble.pictures import MissingFont, cloud, fonts

RARE = "\U00016d43"  # a letter of Kirat Rai, which few machines have a font for


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_family_with", lambda char, region: fonts.LAST_RESORT)


def cloud_of(word, **options):
    return cloud(Model.from_sequences([["go", word]]), "go", **options)


@pytest.mark.parametrize(
    ("word", "font"),
    [("你好。", "Noto Sans CJK"), ("한국어", "Noto Sans CJK"), ("नमस्ते", "Noto Sans Devanagari"), ("🥨", "Noto Emoji")],
)
def test_a_png_names_the_font_to_install(no_fonts, word, font):
    with pytest.warns(MissingFont, match=rf"install {font}\.$") as caught:
        pixels = Image.open(io.BytesIO(cloud_of(word).png)).convert("L")
    assert len(caught) == 1
    assert pixels.crop((0, pixels.height - 30, pixels.width, pixels.height)).getextrema()[0] < 150  # so does its foot


@pytest.mark.filterwarnings("error")
def test_an_svg_leaves_missing_fonts_to_the_viewer(no_fonts):
    picture = cloud_of("你好")
    assert ">你好</text>" in picture._repr_svg_()
    assert picture._repr_png_() is None


@pytest.mark.filterwarnings("error")
def test_matplotlibs_own_fonts_cover_several_alphabets(no_fonts):
    assert cloud_of("Привет καλημέρα مرحبا שלום Tiếng ␣⏎…").png


def test_the_callers_own_figure_gets_the_warning_at_once(no_fonts):
    with pytest.warns(MissingFont, match="Noto Sans Thai"):
        cloud_of("สวัสดี", ax=Figure().subplots())


def save_font_of_one_square(char, path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 700), (700, 700), (700, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "square"])
    builder.setupCharacterMap({ord(char): "square"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (700, 0), "square": (700, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="a user's fonts are elsewhere")
def test_a_font_is_used_as_soon_as_it_is_installed(tmp_path):
    if not fonts.fonts_to_install(RARE):
        pytest.skip("this machine has a font for Kirat Rai")
    command = [sys.executable, "-m", "burble", "draw", "-", "--kind", "cloud", "--word", "go", "--to", "png"]
    env = os.environ | {"XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path / "matplotlib")}
    before = subprocess.run(command, input=f"go {RARE}".encode(), capture_output=True, env=env, check=True)
    assert b"burble: warning: Some characters have no font" in before.stderr
    assert b"install Noto Sans Kirat Rai." in before.stderr

    (tmp_path / "fonts").mkdir()
    save_font_of_one_square(RARE, tmp_path / "fonts" / "squares.ttf")
    after = subprocess.run(command, input=f"go {RARE}".encode(), capture_output=True, env=env, check=True)
    assert after.stderr == b""
    assert after.stdout != before.stdout
