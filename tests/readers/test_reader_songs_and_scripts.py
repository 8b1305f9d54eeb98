import textwrap

import pytest
from readers.reader_helpers import read_file, said, texts

from burble.errors import BadSource

SONG = "We rowed all night\nTo see the light\n\nOh haul away (away)"
LABELLED = "[Verse 1]\nWe rowed all night\nTo see the light\n\n[Chorus: Ann &\nBen]\nOh haul away (away)"
FROM_THE_PAGE = "3 ContributorsTranslationsDeutschLow Tide Lyrics" + LABELLED + "1.2KEmbed"


@pytest.mark.parametrize(
    "content",
    [
        LABELLED,
        FROM_THE_PAGE,
        f"[Song 1: Low Tide]\n{LABELLED}",
        f"Low Tide Lyrics{LABELLED}You might also likeEmbed",
        f"1 ContributorLow Tide LyricsWritten on a ferry,\nthe song… Read More\xa0{LABELLED} [x2]",
        f"1 ContributorLow Tide Lyrics{SONG}7Embed",
        f"{LABELLED}\nSee\xa0Us\xa0LiveGet\xa0tickets as low as $9You\xa0might also like",
        LABELLED.replace("\n\n", "\nSee The Ferrymen LiveGet tickets as low as $20You might also like"),
        "[ar:The Ferrymen]\n[00:00.00]Lyrics by Ann\n[00:01.00]We rowed all night\n"
        "[00:02.00]<00:02.00>To see <00:02.50>the light\n[00:03.00]\n[00:04.00]Oh haul away (away)\n",
    ],
    ids=lambda content: content[:20],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "  \n"])
def test_lyrics_give_the_sung_lines_in_stanzas(tmp_path, content, line_end):
    (document,) = read_file(tmp_path, "a.txt", content.replace("\n", line_end)).documents
    assert (document.text, document.layout) == (SONG, "lines")


def test_a_timed_line_is_sung_at_each_of_its_times(tmp_path):
    assert texts(read_file(tmp_path, "a.lrc", "[00:01][01:03]haul\n[00:59]row\n")) == ["haul\nrow\nhaul"]


SAVED = {"api_path": "/songs/1", "artist": "Ann", "lyrics": FROM_THE_PAGE, "description": {"plain": "It is a song."}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("song.json", SAVED),
        ("artist.json", {"alternate_names": ["A"], "songs": [SAVED, SAVED | {"lyrics": None}]}),
        ("album.json", {"tracks": [{"number": 1, "song": SAVED}]}),
        ("a.csv", f'artist,title,lyrics\nAnn,Low Tide,"{FROM_THE_PAGE}"\n'),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_songs_in_json_and_tables_are_by_their_artist(tmp_path, name, content):
    assert said(read_file(tmp_path, name, content)) == [("Ann", SONG)]


TURNS = [
    ("Ann", "Is it morning?"),
    ("Old Ben", "Not yet. Listen: an owl."),
    ("Ann", "I hear it."),
    ("Old Ben", "Good."),
]


@pytest.mark.parametrize(
    "form",
    [
        "{0}: {1}\n",
        "{0}:\n{1}\n\n",
        "{0} (softly): {1} [Exit]\n",
        "{0}: (yawning,\nat length) {1}\n\n[A door slams.]\n\n",
        "[00:01:02] {0}: {1}\n",
        "{0} (01:02): {1}\n",
        "INT. THE MILL - NIGHT\n\n{0}:\t{1}\n\n",
    ],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_script_gives_each_speakers_words(tmp_path, form, case):
    script = "The Mill\n\n" + "".join(form.format(case(name), words) for name, words in TURNS * 2)
    assert said(read_file(tmp_path, "a.txt", script)) == [(case(name), words) for name, words in TURNS * 2]


@pytest.mark.parametrize("name", ["2ND GUARD", "ANN/BEN", "ANN, BEN"])
def test_an_odd_label_is_not_part_of_the_speech_above(tmp_path, name):
    turns = [("ANN", "Is it morning?"), ("BEN", "Not yet."), (name, "Who goes there?"), ("ANN", "Only me.")]
    assert said(read_file(tmp_path, "a.txt", "".join(f"{who}: {words}\n" for who, words in turns))) == turns


def test_wrapped_speeches_are_unwrapped(tmp_path):
    speech = "We rowed all night, and when the sun came up we saw that the boat was still tied to the post by the mill."
    script = "\n\n".join(textwrap.fill(f"{name}: {speech}", 45) for name in ("ANN", "BEN") * 3)
    assert texts(read_file(tmp_path, "a.txt", script)) == [speech] * 6


def test_a_long_introduction_to_a_script_is_kept(tmp_path):
    introduction = "They met in the mill. " * 20
    script = introduction + "\n\n" + "".join(f"{name}: {words}\n\n" for name, words in TURNS * 2)
    assert said(read_file(tmp_path, "a.txt", script)) == [(None, introduction.strip()), *TURNS * 2]


def test_a_pasted_chat_is_a_script_and_loses_its_addresses(tmp_path):
    chat = "ann: pears are in\nben: see https://example.org\nann: ring 555 0123\nben: ok\n"
    assert said(read_file(tmp_path, "a.txt", chat)) == [
        ("ann", "pears are in"),
        ("ben", "see"),
        ("ann", "ring"),
        ("ben", "ok"),
    ]


def test_a_table_of_speakers_loses_its_directions(tmp_path):
    table = "season,line_text,speaker\n1,Is it morning? [to Ben] Wake up.,Ann\n1,(snores),Ben\n"
    assert said(read_file(tmp_path, "a.csv", table)) == [("Ann", "Is it morning? Wake up.")]


def test_a_text_with_no_speakers_is_no_script(tmp_path):
    with pytest.raises(BadSource, match="no lines that open with a name"):
        read_file(tmp_path, "a.txt", SONG, format="script")


PARAGRAPH = "It was a wet year, and the pears were late, so we sat in the mill and waited for the rain to stop.\n\n"


@pytest.mark.parametrize(
    "text",
    [
        PARAGRAPH * 12 + LABELLED + "\n\n" + PARAGRAPH * 12,
        f"{PARAGRAPH * 6}ANN: Yes.\n\nBEN: No.\n\nANN: Yes.\n\n{PARAGRAPH * 12}",
        "She said: go home.\nHe said: not yet.\nShe said: now.\nHe said: very well.\n",
        "Pear: a fruit.\nPlum: another fruit.\nQuince: a hard fruit.\nMedlar: a soft one.\n",
        f"NOTE: mind the wasps.\n\nWARNING: they sting.\n\n{PARAGRAPH}",
        "[1]\nFirst we rowed.\n[2]\nThen we slept.\n",
        "Genesis 1:1 In the beginning\n1:2 And the earth\n1:3 And then\n1:4 And so\n",
    ],
    ids=lambda text: text[:12],
)
def test_a_few_brackets_or_colons_leave_prose_as_it_is(tmp_path, text):
    reading = read_file(tmp_path, "a.txt", text)
    assert (texts(reading), list(reading.formats)) == ([text], ["text"])


def test_an_order_to_repeat_is_not_sung(tmp_path):
    assert texts(read_file(tmp_path, "a.txt", f"{LABELLED}\n(Repeat chorus)\n")) == [SONG]
