import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest
from readers.reader_helpers import read, read_file, tarred, texts, write, zipped

from burble.errors import BadOption, BadSource
from burble.options import ReadOptions
from burble.readers import files, format_names, read_sources
from burble.readers.reasons import LeftOut

FRENCH = "le bébé dort sur un canapé\nla mère dort sur une île\n"
BINARY = bytes(range(256)) * 8
SHELF = {"ch10.txt": "ten", "ch2.txt": "two", "sub/a.md": "*three*", "cat.JPG": BINARY, "blank.txt": " \n"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_encoding_and_line_end_gives_the_same_text(tmp_path, encoding, line_end):
    assert texts(read_file(tmp_path, "a.txt", FRENCH.replace("\n", line_end).encode(encoding))) == [FRENCH]


@pytest.mark.parametrize(
    "text", ["“Oh,” she said.\n", "Кошка спит на окне.\n", "猫が庭で寝ている。\n", "\ufeffplain\n"]
)
def test_a_stray_byte_costs_only_itself(tmp_path, text):
    reading = read_file(tmp_path, "a.txt", text.encode() + b"one\x92two")
    assert (texts(reading), reading.left_out) == ([text.lstrip("\ufeff") + "onetwo"], {LeftOut.STRAY_BYTE: 1})
    assert "1 stray byte" in reading.warnings[0]


def test_an_accent_late_in_a_long_file_is_found(tmp_path):
    text = "plain words only\n" * 20_000 + FRENCH
    assert texts(read_file(tmp_path, "a.txt", text.encode("cp1252"))) == [text]


def test_a_guessed_encoding_is_warned_of_and_a_given_one_is_obeyed(tmp_path):
    assert "--encoding" in read_file(tmp_path, "a.txt", FRENCH.encode("cp1252")).warnings[0]
    assert texts(read_file(tmp_path, "a.txt", FRENCH.encode("cp850"), encoding="cp850")) == [FRENCH]
    with pytest.raises(BadSource, match=r"a\.txt is not valid utf-8 at byte 4"):
        read(tmp_path / "a.txt", encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "red cats\0 sat on warm mats\nbig dogs \x01sat on\x1e cold logs\n",
        "word " * 1_000_000,
        "a" * 1_000_000,
        "[softly] red cats sat\n[loudly] big dogs sat\n",
        '["Well," she said] and left\n',
        "{Chorus}\nla la la\n",
        "Text, my love, or call\nWrite, my love, at all\n",
        "one,two,three\nfour,five,six\n",
        "# not a heading\n* nor *a* list\n_nor_ italics\n",
        "4/3/24, 09:06 - went to the shop\n5/3/24, 10:00 - came home\n",
        "4/3/24, 09:06 - Note: went to the shop\n5/3/24, 10:00 - came home\n",
        "10:30\tTea\twith Ann\n11:00\tWalk\tby the river\n",
        "10:30 tea\n11:00 more\n12:00 lunch\n<sigh> and so to bed\n",
        "<sigh> what a day\n",
        "Body,mind\nand soul, all three\n",
        "10:30 tea\n11:00 more tea\n",
        "<3 you all\nsee https://example.org or ring 020 7946 0000\n",
        "I read it on Project Gutenberg.\n\nCHAPTER I\n",
        "this --> that\n",
        "我读了《呐喊》。\n",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_plain_text_is_never_taken_for_another_format(tmp_path, text):
    reading = read_file(tmp_path, "a.txt", text)
    assert (texts(reading), list(reading.formats)) == ([text], ["text"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "is empty"),
        ("a.txt", " \r\n".encode("utf-16"), "is empty"),
        ("a.txt", BINARY, "is a binary file"),
        ("a.rtf", "{\\rtf1 words}", "burble does not read"),
        ("a.xlsx", zipped({"[Content_Types].xml": "<a/>"}), "burble does not read"),
        ("a.zip", zipped({"cat.jpg": BINARY}), "no text to learn from.*pictures.*: 1"),
        ("a.zip", zipped(SHELF)[:-30], "cut short or damaged"),
        ("a.gz", gzip.compress(FRENCH.encode())[:-12], "cut short or damaged"),
        ("a.tar", tarred(SHELF)[:1024], "breaks off at byte 1,024"),
        ("a.gz", gzip.compress(gzip.compress(zipped({"b.zip": zipped({"c.zip": zipped(SHELF)})}))), "deep"),
        ("a.json", '[{"text": "one"},\n{"text": "tw', "line 2, column 10"),
        ("a.json", "[" * 1_000_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_input_is_refused_in_one_line_with_its_name_and_cause(tmp_path, name, content, cause):
    with pytest.raises(BadSource, match=f"{name}.*{cause}") as error:
        read_file(tmp_path, name, content)
    assert "\n" not in str(error.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadSource, match=r"gone\.txt does not exist"):
        read(tmp_path / "gone.txt")


@pytest.mark.parametrize("options", [{"format": "rtf"}, {"encoding": "klingon"}, {"encoding": "hex"}])
def test_unknown_formats_and_encodings_are_bad_options(tmp_path, options):
    with pytest.raises(BadOption, match=f"--{next(iter(options))}"):
        read_file(tmp_path, "a.txt", FRENCH, **options)


def test_format_overrides_what_the_file_looks_like(tmp_path):
    assert texts(read_file(tmp_path, "a.md", "*one*", format="TEXT")) == ["*one*"]
    assert texts(read_file(tmp_path, "a.txt", "*one*", format="md")) == ["one"]


@pytest.mark.parametrize("format", sorted(set(format_names()) - {"json", "csv", "text", "gutenberg", "aozora"}))
def test_the_wrong_format_is_a_message_or_harmless(tmp_path, format):
    if format in ("html", "markdown", "lyrics", "script"):
        assert "one" in texts(read_file(tmp_path, "a.json", [{"a": "one"}], format=format))[0]
    else:
        with pytest.raises(BadSource, match=r"a\.json"):
            read_file(tmp_path, "a.json", [{"a": "one"}], format=format)


@pytest.mark.parametrize("pack", [None, zipped, tarred, lambda files: tarred(files, "w:gz")])
def test_containers_are_read_in_order_and_count_what_they_skip(tmp_path, pack):
    inside = {**SHELF, ".git/config": "no", "core": BINARY, "m": zipped({"burble.json": "{}"}), "b.pdf": "x"}
    source = write(tmp_path, {"box": pack(inside)}) / "box" if pack else write(tmp_path, inside)
    reading = read(source)
    assert texts(reading) == ["two", "ten", "three"]
    assert Path(reading.documents[2].source) == source / "sub/a.md"
    assert reading.formats == {"text": 2, "markdown": 1}
    once = (LeftOut.EMPTY_FILE, LeftOut.HIDDEN, LeftOut.MODEL, LeftOut.UNSUPPORTED)
    assert reading.left_out == {LeftOut.NOT_TEXT: 2, **dict.fromkeys(once, 1)}
    assert "b.pdf" in reading.warnings[0]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_known_by_its_inner_name(tmp_path, suffix, module):
    assert texts(read_file(tmp_path, f"a.md.{suffix}", module.compress(b"*one*"))) == ["one"]


@pytest.mark.parametrize("broken", [{"b.json": '{"text": '}, {"b.txt": BINARY}])
def test_one_unreadable_file_stops_a_folder(tmp_path, broken):
    with pytest.raises(BadSource, match=next(iter(broken))):
        read(write(tmp_path, {"a.txt": "fine", **broken}))


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_a_folder_with_a_loop_and_a_pipe_in_it_is_read_once(tmp_path):
    write(tmp_path, {"a.txt": "one"})
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert texts(read(tmp_path)) == ["one"]


@pytest.mark.parametrize("content", [b"one", b"id,text\n1,one\n", zipped({"a.txt": "one"})])
def test_standard_input_can_hold_any_format(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert texts(read("-")) == ["one"]


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
def test_a_pipe_can_be_named():
    out, into = os.pipe()
    os.write(into, b"one")
    os.close(into)
    assert texts(read(f"/dev/fd/{out}")) == ["one"]
    os.close(out)


def test_text_past_the_limit_is_refused_but_media_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100_000)
    halves = {"a.txt": "a " * 30_000, "b.txt": "b " * 30_000}
    for packed in (zipped(halves), tarred(halves, "w:gz"), gzip.compress(b"a " * 60_000)):
        with pytest.raises(BadSource, match="too large"):
            read_file(tmp_path, "big", packed)
    media = {"a.txt": "one", "film.mp4": BINARY * 1000, "film": BINARY * 1000}
    assert texts(read_file(tmp_path, "a.zip", zipped(media))) == ["one"]


def test_progress_ends_with_every_file_done(tmp_path):
    calls = []
    read_sources([write(tmp_path, SHELF)], ReadOptions(), lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1] > 1


def test_plain_text_imports_no_library_of_a_reader(tmp_path):
    script = (
        "import sys; from burble.options import ReadOptions; from burble.readers import read_sources;"
        "read_sources(sys.argv[1:], ReadOptions()); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, write(tmp_path, {"a.txt": "“one”"}) / "a.txt"]
    imported = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert not imported & {"chardet", "libipld", "markdown_it", "html.parser", "xml.etree", "csv", "tarfile", "email"}
    assert not imported & {f"burble.readers.{name}" for name in ("lyrics", "script", "structured", "sampling")}


def test_every_format_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")
    assert [name for name in format_names() if f"| `{name}`" not in manual] == []


def test_a_dos_code_page_is_found(tmp_path):
    text = "Привет, как дела? Всё хорошо, мы идём домой.\n"
    assert texts(read_file(tmp_path, "a.txt", text.encode("cp866"))) == [text]


def test_the_scripts_of_a_saved_page_are_not_learned(tmp_path):
    assert texts(read(write(tmp_path, {"a.html": "<p>one", "a_files/b.js": "var two;"}))) == ["one"]


def test_a_gzip_that_says_it_is_too_large_is_not_unpacked_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**22)
    monkeypatch.setattr(files, "_TRIAL", 2**20)
    with pytest.raises(BadSource, match="too large, or else cut short"):
        read_file(tmp_path, "a.gz", gzip.compress(b"a " * 2**22))
    assert texts(read_file(tmp_path, "a.gz", gzip.compress(b"a " * 2**20))) == ["a " * 2**20]


@pytest.mark.parametrize("name", ["bot.env", "bot.TOML", "deploy.yaml", "server.pem"])
def test_settings_and_keys_are_read_only_when_they_are_named(tmp_path, name):
    (tmp_path / name).write_text("TOKEN=secret")
    (tmp_path / "book.txt").write_text("red cats")
    for source, expected in ((tmp_path, "red cats"), (tmp_path / name, "TOKEN=secret")):
        assert [document.text for document in read_sources([source], ReadOptions()).documents] == [expected]
