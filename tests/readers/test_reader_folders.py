"""What a folder gives away, and what a model keeps of where its text came from."""

import bz2
import gzip
import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest
from readers.reader_helpers import read, read_file, texts, write, zipped

from burble import BadOption, Model
from burble.readers.reasons import LeftOut

KEY = "-----BEGIN {0} PRIVATE KEY-----\nbm90IGEga2V5\n-----END {0} PRIVATE KEY-----\n".format("MADE UP")
CHAT = "4/3/24, 09:06 - +44 7700 900123: red cats\n4/3/24, 09:07 - +44 7700 910123: big dogs\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("id_ed25519", "anything"),
        ("deploy", KEY),
        ("notes.md", f"The server's key:\n\n{KEY}"),
        ("wide.txt", KEY.encode("utf-16")),
        ("laptop", "ssh-ed25519 AAAAmadeup ann@laptop\n"),
        ("credentials.json", {"text": "anything"}),
        ("project-1234.json", {"type": "service_account", "private_key": "made up"}),
        ("session.json", {"refresh_token": "made up"}),
        ("cloud", "[default]\naws_access_key_id = MADEUP\naws_secret_access_key = madeup\n"),
        ("run.sh", "export BOT_TOKEN=madeup\nburble bot run bot.toml\n"),
        ("bot.txt", "made0up1made2up3made4up5made6\n"),
        ("logins.csv", "name,url,username,password\nmail,example.org,ann,made up\n"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
@pytest.mark.parametrize("packed", [False, True])
def test_keys_and_passwords_are_skipped_and_counted(tmp_path, name, content, packed):
    files = {name: content, "a.txt": "red cats"}
    reading = read_file(tmp_path, "a.zip", zipped(files)) if packed else read(write(tmp_path, files))
    assert (texts(reading), reading.left_out) == (["red cats"], {LeftOut.SETTINGS: 1})


def test_a_story_may_speak_of_passwords(tmp_path):
    story = "He knocked twice.\nThe hatch slid open.\nPassword: swordfish\nThe door stayed shut.\nHe went home.\n"
    assert texts(read(write(tmp_path, {"secrets.txt": story}))) == [story]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_links_are_not_followed_unless_they_are_named(tmp_path):
    write(tmp_path, {"notes/a.txt": "red cats", "notes/.hidden": "psst", "private/b.txt": "psst"})
    for name, target in (("file.txt", "private/b.txt"), ("folder", "private"), ("inner.txt", "notes/.hidden")):
        (tmp_path / "notes" / name).symlink_to(tmp_path / target)
    reading = read(tmp_path / "notes")
    assert (texts(reading), reading.left_out[LeftOut.SYMLINK]) == (["red cats"], 3)
    assert texts(read(tmp_path / "notes/folder")) == ["psst"]


def test_output_in_a_folder_of_sources_is_no_source_until_it_is_edited(tmp_path):
    def burble(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "burble", *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    write(tmp_path, {"src/a.txt": "red cats sat on warm mats\nbig dogs sat on cold logs\n"})
    assert [burble("read", "src", "-o", "src/out.txt").returncode for _ in range(2)] == [0, 0]
    assert (tmp_path / "src/out.txt").read_text() == (tmp_path / "src/a.txt").read_text()
    assert read(tmp_path / "src").left_out[LeftOut.OUTPUT] == 1
    (tmp_path / "src/out.txt").write_text("my own words")
    assert "my own words" in texts(read(tmp_path / "src"))
    assert "is one of the sources" in burble("read", "src", "-o", "src/out.txt").stderr


def sources_of(*paths):
    return [Path(source).as_posix() for source in Model.from_files(*paths).info().sources]


def test_a_model_holds_no_folder_above_the_one_that_was_named(tmp_path, monkeypatch):
    write(tmp_path, {"ann/notes/a.txt": "one", "ben/notes/a.txt": "two", "ann/b.zip": zipped({"c/d.txt": "six"})})
    assert sources_of(f"{tmp_path}/ann/notes/", tmp_path / "ann/b.zip") == ["notes/a.txt", "b.zip/c/d.txt"]
    assert sources_of(tmp_path / "ann/notes/a.txt") == ["a.txt"]
    assert sources_of(tmp_path / "ann/notes", tmp_path / "ben/notes") == ["ann/notes/a.txt", "ben/notes/a.txt"]
    monkeypatch.chdir(tmp_path / "ann")
    assert sources_of("notes/a.txt") == ["notes/a.txt"]
    assert sources_of("../ben/notes") == ["notes/a.txt"]


def test_a_model_holds_no_whole_phone_number_but_still_tells_people_apart(tmp_path):
    chat = write(tmp_path, {"Chat with +44 7700 900123.txt": CHAT}) / "Chat with +44 7700 900123.txt"
    model = Model.from_files(chat)
    model.save(tmp_path / "a.burble")
    assert b"7700" not in (tmp_path / "a.burble").read_bytes()
    first, _ = model.info().authors
    for source in (chat, tmp_path / "a.burble"):
        for name in (first, "+44 7700 900123", "+447700900123"):
            assert [passage.text for passage in Model.from_files(source, author=name).passages()] == ["red cats"]


def test_paths_can_come_in_a_list_or_from_a_glob(tmp_path):
    write(tmp_path, {"b.txt": "two", "a.txt": "one"})
    assert sources_of([tmp_path / "b.txt", str(tmp_path / "a.txt")]) == ["b.txt", "a.txt"]
    assert sources_of(tmp_path.glob("*.txt")) == ["a.txt", "b.txt"]
    for nothing in ([], [5], tmp_path.glob("*.md")):
        with pytest.raises(BadOption, match="one or more paths"):
            Model.from_files(nothing)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("name", ["model.json", "model.burble"])
def test_a_markovify_model_opens_alike_everywhere_however_it_is_packed_or_named(tmp_path, pack, name):
    chain = [[["___BEGIN__"], {"cats": 1}], [["cats"], {"___END__": 1}]]
    model = json.dumps({"state_size": 1, "chain": json.dumps(chain), "parsed_sentences": [["cats"]]})
    path = write(tmp_path, {name: pack(model.encode())}) / name
    assert list(Model.load(path).passages()) == list(Model.from_files(path).passages())
    assert Model.load(path).info().sources == {name: 1}


def test_an_epub_kept_as_a_folder_is_one_book_in_its_own_order(tmp_path):
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<p><item id="a" href="1.html"/><item id="b" href="2.html"/>'
        '<itemref idref="b"/><itemref idref="a"/></p>',
        "1.html": "<p>Last.",
        "2.html": "<p>First.",
    }
    write(tmp_path, {f"Pears.epub/{name}": content for name, content in book.items()})
    for source in (tmp_path, tmp_path / "Pears.epub", f"{tmp_path}/Pears.epub/"):
        reading = read(source)
        assert (texts(reading), reading.formats) == (["First.\n\nLast."], {"epub": 1})
