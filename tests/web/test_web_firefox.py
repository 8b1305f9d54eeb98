"""The page's main jobs, in headless Firefox."""

import shutil

import pytest
from needs import need
from web.browsing import SMALL
from web.firefox import CONTROL, ENTER, eventually, launched


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def window(downloads):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program, "firefox-esr or firefox on PATH")
    with launched(program, downloads) as window:
        window.send("SetWindowRect", width=1280, height=1000)
        yield window


@pytest.fixture
def firefox(window, serve):
    """On a server of its own, and so with no saved work."""
    window.send("Navigate", url=str(serve().base_url))
    yield window
    assert window.texts(".problem") == []


def learn(firefox, text):
    firefox.type("#pasted", text)
    firefox.click("#learn")


def test_sentences_are_steered_explored_and_kept(firefox, downloads):
    firefox.click("#sentences summary")
    firefox.type("#sentences-contains", "goat")
    texts = firefox.texts("#sentences .prose")
    assert ["goat" in text.lower() for text in texts] == [True] * 5
    firefox.click("#sentences .word")
    firefox.settle()
    eventually(lambda: firefox.run("return document.querySelector('#explorer[open] img').naturalWidth"))
    firefox.send("Back")
    eventually(lambda: firefox.run("return !document.querySelector('#explorer').open"))
    firefox.click("#sentences .keep")
    firefox.click("#download-kept")
    assert eventually(lambda: (path := downloads / "kept.txt").exists() and path.read_text("utf-8")) == f"{texts[0]}\n"


def test_a_file_its_author_and_a_chat_survive_a_reload(firefox, chat):
    firefox.type("#files", str(chat))
    eventually(lambda: firefox.texts("#source-name") == [chat.name])
    firefox.click("#author [value=Ann]")
    firefox.click("#tab-chat")
    firefox.type("#chat-message", f"owls{ENTER}mice{ENTER}")
    answers = firefox.texts(".answer .prose")
    assert [answer.split()[1] for answer in answers] == ["owls", "mice"]
    chat.unlink()
    firefox.send("Refresh")
    assert firefox.texts("#source-size, #author, .answer .prose") == ["20 words · 3 passages", "Ann", *answers]


def test_a_suggestion_is_taken_and_undone(firefox):
    learn(firefox, SMALL)
    firefox.click("#tab-write")
    firefox.type("#draft", "big dogs sat on wa")
    firefox.click("#suggestions button")
    assert firefox.texts("#draft") == ["big dogs sat on warm "]
    firefox.type("#draft", f"{CONTROL}z")
    assert firefox.texts("#draft") == ["big dogs sat on wa"]
    firefox.click("#suggestions button")
    firefox.type("#draft", ".")
    assert firefox.texts("#draft") == ["big dogs sat on warm."]


def test_names_verse_and_a_tune(firefox, downloads):
    firefox.click("#tab-names")
    assert len(firefox.texts(".names bdi")) == 20
    firefox.click("#tab-verse")
    assert len(firefox.texts(".poem p")[0].splitlines()) == 3
    firefox.click("#tab-tune")
    firefox.type("#tune-bars", "64")
    firefox.click("#play")
    eventually(lambda: firefox.run("return document.querySelector('#play').textContent") == "Stop")
    firefox.click("#download-tune")
    assert eventually(lambda: (path := downloads / "tune.mid").exists() and path.read_bytes()).startswith(b"MThd")
