"""The readers on real books and exports, which lie beside the checkout. Their counts are model-labelled."""

import json
import re
from collections import Counter

import pytest
from readers.reader_helpers import read, texts

from burble.errors import BadSource
from burble.readers.reasons import LeftOut

FEWER_THAN_LABELLED = {
    "bluesky/paul_staging.car": 1,  # a post that is only a domain name, which is a link
    "whatsapp/ios-de-group.txt": 4,  # edited to have iOS's mark of a notice before ordinary text
}
SERVICES = "twitter tweet-datasets mastodon bluesky discord telegram whatsapp slack messenger irc"


def labelled(shared_data, service):
    counts = json.loads((shared_data / "exports/expected.json").read_text("utf-8"))
    return [(name, count) for name, count in counts.items() if name.startswith(service)]


@pytest.mark.parametrize("service", SERVICES.split())
def test_exports_give_the_labelled_posts(shared_data, service):
    assert labelled(shared_data, service)
    for name, expected in labelled(shared_data, service):
        if not expected["usable"]:
            with pytest.raises(BadSource, match="no text to learn from"):
                read(shared_data / "exports" / name)
            continue
        documents = read(shared_data / "exports" / name).documents
        assert len(documents) == expected["usable"] - FEWER_THAN_LABELLED.get(name, 0), name
        if name not in FEWER_THAN_LABELLED:
            assert Counter(it.author for it in documents if it.author) == expected["authors"], name
        assert not any(re.search(r"https?://|&amp;|^RT @|[\0\u200e]", it.text) for it in documents), name


def test_subtitles_leave_out_the_labelled_cues(shared_data):
    for name, expected in labelled(shared_data, "subtitles"):
        reading = read(shared_data / "exports" / name)
        assert reading.left_out[LeftOut.NOTE] == expected["records"] - expected["usable"], name
        assert not re.search(r"-->|</|\d:\d\d:|MAN:", texts(reading)[0]), name


@pytest.mark.parametrize("folder", ["novels", "verse", "documents", "languages"])
def test_books_hold_nothing_of_the_edition(shared_data, folder):
    reading = read(shared_data / "corpora" / folder)
    assert len(reading.documents) == len(list((shared_data / "corpora" / folder).iterdir()))
    marks = r"Gutenberg|^ *(CHAPTER|Chapter) [\dIVX]+\b|\b_\w|\[Illustration|［＃|</?p>|\ufffd"
    assert [it.source for it in reading.documents if re.search(marks, it.text, re.MULTILINE)] == []


def test_a_mangled_table_loads_with_a_warning(shared_data):
    assert "--encoding" in read(shared_data / "exports/tweet-datasets/BarackObama.csv").warnings[0]


def test_word_lists_are_the_same_as_json_and_as_text(shared_data):
    for name, column in (("dinosaurs", None), ("first-names", None), ("english-towns", "towns")):
        path = shared_data / "corpora/wordlists" / name
        lines = texts(read(path.with_suffix(".txt")))[0].splitlines()
        assert texts(read(path.with_suffix(".json"), column=column)) == lines
