"""What people write that looks like debris, and debris that looks like writing."""

import textwrap

import pytest
from readers.reader_helpers import json_lines, pdf, read, read_file, said, texts, write

from burble import BadSource, Model
from burble.readers.reasons import LeftOut

ENTRIES = ["Woke late. It was raining.", "Mum rang about the pears.", "Walked to the ferry and back."]


@pytest.mark.parametrize(
    "form",
    ["2024-03-0{} 09:15 {}\n", "March {}, 2024 at 9:15 PM\n{}\n", "[1{}:30] {}\n", "[00:00:0{}] {}\n", "0:0{}\n{}\n"],
)
def test_a_diary_loses_only_its_times(tmp_path, form):
    reading = read_file(tmp_path, "a.txt", "".join(form.format(*entry) for entry in enumerate(ENTRIES, 1)))
    assert (texts(reading)[0].splitlines(), reading.left_out) == (ENTRIES, {LeftOut.TIME: 3})


@pytest.mark.parametrize("form", ["2024-03-04 09:06:01 {}\n", "2024-03-04 09:06 INFO {}\n", "[3/4/24 9:06] ann\n{}\n"])
def test_a_log_is_no_diary_for_having_sentences(tmp_path, form):
    with pytest.raises(BadSource, match="is a log"):
        read_file(tmp_path, "a.txt", "".join(map(form.format, ENTRIES)))


@pytest.mark.parametrize(
    "text",
    [
        "Title: Pear tart\nAuthor: Gran\nDate: 1 May\nTags: pudding\n\nPeel the pears, and bake them.\n",
        "love = patience and time\nhome = where the goat is\nwork = time between meals\nsleep = a rumour\n",
        "Monday: It rained.\nTuesday: Mum rang.\n" * 3,
        "API: a way to talk.\nCPU: the part that adds.\nRAM: where things are kept.\n",
        "Goats: The Reckoning\nGoats: A New Hope\nFerry: Endgame\nFerry: The Return\n",
        "<i><b>One</b></i>\nIt was a dark night.\n",
        "CREATE TABLES OF JOY, said the carpenter.\n",
    ],
    ids=lambda text: text[:8],
)
def test_notes_and_lists_are_learned_whole(tmp_path, text):
    assert texts(read_file(tmp_path, "a.txt", text)) == [text]


@pytest.mark.parametrize(
    "form", ["{}: {}\n", "{}  0:03\n{}\n\n", "{} — Today at 9:06 AM\n{}\n", "{} — 04/03/2024 09:06\n{}\n"]
)
@pytest.mark.parametrize("names", [("User", "Assistant"), ("Ann Lee", "ben")])
def test_pasted_talk_is_read_by_speaker(tmp_path, form, names):
    turns = list(zip(names * 2, [*ENTRIES, "Good."], strict=True))
    assert said(read_file(tmp_path, "a.txt", "".join(form.format(*turn) for turn in turns))) == turns


OWN = ["I paid ten pounds (about twelve dollars) for it.", "Ask your friend(s).", "I lost it :( but found it :) today."]


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.txt", "ANN: {}\nBEN: Oh.\n"), ("a.csv", "speaker,text\nAnn,{}\n")],
)
def test_only_brackets_that_are_directions_go(tmp_path, name, form):
    for words in OWN:
        assert texts(read_file(tmp_path, name, form.format(words)))[0] == words
    for words in (
        "(low) Put it (low) there.",
        "Put it (pointing) there.",
        "Put it (he sits) there.",
        "Put it there. (low)",
    ):
        assert texts(read_file(tmp_path, name, form.format(words)))[0].split() == ["Put", "it", "there."]


def test_a_play_loses_its_entrances_but_no_speech(tmp_path):
    play = "ANN: Who is it?\n\nBEN enters, wet.\n\nBEN:It is me.\n\nAct 2 of my life begins.\n\nANN: Good.\n\nExeunt\n"
    assert texts(read_file(tmp_path, "a.txt", play)) == ["Who is it?", "It is me.\n\nAct 2 of my life begins.", "Good."]


def test_an_interview_may_have_answers_of_several_paragraphs(tmp_path):
    talk = "Ann: How long?\n\nTom: Years.\n\nIt was my father's.\n\nHe built it.\n\n" * 4
    assert [author for author, _ in said(read_file(tmp_path, "a.txt", talk))] == ["Ann", "Tom"] * 4


VERSE = "We rowed all night\nTo see the light\n" * 8


@pytest.mark.parametrize(
    "song",
    [f"Verse 1:\n{VERSE}\nChorus:\n{VERSE}", f"{VERSE}\n[Chorus]\n{VERSE}", f"[Verse 1] {VERSE}\n[Hook] {VERSE}"],
)
def test_labels_are_found_however_a_song_has_them(tmp_path, song):
    assert texts(read_file(tmp_path, "a.txt", song)) == [f"{VERSE}\n{VERSE}".strip()]


def test_a_sung_line_is_no_credit(tmp_path):
    timed = "[00:01.00]Music by Ann Lee\n[00:02.00]Music by the river\n"
    assert texts(read_file(tmp_path, "a.lrc", timed)) == ["Music by the river"]


def own_words(folder, body, headers=""):
    return texts(read_file(folder, "a.eml", f"From: Ann Lee <ann@example.org>\nTo: ben\n{headers}\n{body}\n"))[0]


@pytest.mark.parametrize(
    "body",
    [
        "Here is the plan.\n--\nFirst we pick the pears.",
        f"Two things.\n{'_' * 30}\nThe second is the goat.",
        "Ben,\n\nOn 3 May the council wrote to say this:\nNo goats.\n\nI shall ignore them.",
        "The trip:\n\nFrom: Leeds\nTo: Paris\nDate: 3 May\n\nCan you book it?",
        "Who is coming:\nBen\nAnn\nCy",
        "Come at noon.\n\nAnn\n\nOh, and bring a basket.",
        "This message is confidential, so do not tell Cy.\n\nI am leaving.",
        "DISCLAIMER: I know nothing of goats.\n\nYours looks ill.",
        "Sent from my desk at last\nThe pears are in.",
        "Thanks\nBen",
    ],
    ids=lambda body: body[:12],
)
def test_a_letter_is_not_cut_at_what_looks_like_its_end(tmp_path, body):
    assert own_words(tmp_path, body) == body


@pytest.mark.parametrize(
    "end",
    [
        "Best regards,\n\nAnn Lee | Head of Pears\n1 Pear Lane, Leeds",
        "Kind regards\nAnnie\n\nAnn Lee (she/her)\n1 Pear Lane, Leeds",
        "Cheers, Ann",
        "--\nOrchard House, Leeds",
        "Ben <ben@example.org> wrote:\nWhen shall we meet?",
    ],
    ids=lambda end: end[:8],
)
def test_signatures_of_many_shapes_go(tmp_path, end):
    assert own_words(tmp_path, f"Noon suits me.\n\n{end}") == "Noon suits me."


def test_words_around_a_quotation_or_a_signature_stay(tmp_path):
    assert own_words(tmp_path, "Bring these at 10:30:\n> theirs") == "Bring these at 10:30:"
    assert own_words(tmp_path, "Noon.\n-- \nAnn\n\nPS the gate sticks.") == "Noon.\nPS the gate sticks."
    html = '<p>One.</p><div class="gmail_quote">Ben wrote:<blockquote>theirs</blockquote><p>Two.</p></div>'
    assert own_words(tmp_path, html, "Content-Type: text/html\n") == "One.\n\nTwo."


def test_a_botanist_is_no_bot(tmp_path):
    bodies = ["I am a botanist", "I'm a bottle collector", "they think I am a bot", "x^2 is big", "I am a bot, beep."]
    dump = json_lines({"subreddit": "a", "author": "ann", "body": body} for body in bodies)
    assert texts(read_file(tmp_path, "a.jsonl", dump)) == bodies[:-1]


def test_dates_and_scores_are_no_phone_numbers(tmp_path):
    posts = ["we met on 20240304", "come on 10-12 2024", "we won 25-21 25-19"]
    assert texts(read_file(tmp_path, "a.json", [{"text": post} for post in posts])) == posts


def test_a_folder_keeps_a_story_and_skips_cookies_and_passwords(tmp_path):
    files = {
        "shadow": "The shadow fell.",
        "old/shadow": "root:*:19000:0:99999:7:::\n",
        "jar.txt": "# Netscape HTTP Cookie File\n.example.org\tTRUE\t/\tTRUE\t0\tsid\tabc123\n",
        "local.txt": "DATABASE=postgres://ann:pears@example.org/shed\n",
        "bank.txt": "bank password: pears123 (old)\n",
    }
    reading = read(write(tmp_path, files))
    assert (texts(reading), reading.left_out) == (["The shadow fell."], {LeftOut.SETTINGS: 4})


PROSE = "The pears are ripe, and it will take us more than one long afternoon to get them all down. " * 4


def printed(top, text, size=11, width=80):
    return [(72, top - 14 * number, line, size) for number, line in enumerate(textwrap.wrap(text, width))]


def test_a_pdf_keeps_dots_and_text_above_small_print(tmp_path):
    letter = "I waited......and waited for you all through the long day, and then I went home. Will you come?"
    page = [*printed(700, letter, 12, 40), *printed(500, PROSE, 8)]
    assert texts(read_file(tmp_path, "a.pdf", pdf(page)))[0].split() == f"{letter} {PROSE}".split()


def test_a_short_sentence_may_end_two_pages(tmp_path):
    pages = [[*printed(700, PROSE), *([(72, 600, "Yes.")] if number < 2 else [])] for number in range(20)]
    assert texts(read_file(tmp_path, "a.pdf", pdf(*pages)))[0].count("Yes.") == 2


@pytest.mark.parametrize("address", ["file:///home/ann/a.html", "about:blank"])
def test_a_single_page_loses_what_the_browser_printed_on_it(tmp_path, address):
    page = [(20, 770, "3/4/24, 9:06 AM Pears", 8), *printed(700, PROSE), (20, 20, f"{address} 1/1", 8)]
    assert texts(read_file(tmp_path, "a.pdf", pdf(page))) == [PROSE.strip()]


@pytest.mark.parametrize("form", ["{name}", "{folder}/{name}"])
def test_a_file_with_a_number_in_its_name_can_be_forgotten(tmp_path, form):
    name = "Chat with +44 7700 900123.txt"
    model = Model.from_files(write(tmp_path, {name: "Pears are in.", "b.txt": "Plums are late."}))
    assert model.forget(source=form.format(folder=tmp_path, name=name)) == 1
    assert [passage.text for passage in model.passages()] == ["Plums are late."]


def test_a_pdf_that_breaks_no_words_keeps_the_hyphen_between_two(tmp_path):
    lines = [
        "The pear on the old tree was ripe, and we sat by the pear-",
        "tree all day to watch it fall to the ground.",
    ]
    page = [(72, 700 - 13 * number, line) for number, line in enumerate(lines)]
    assert "the pear-tree all" in texts(read_file(tmp_path, "a.pdf", pdf(page)))[0]


def test_a_pdf_joins_a_common_word_whose_halves_are_words(tmp_path):
    lines = ["We went out with the dog and we were not to come home with-", "out the cat, who was up in the pear tree."]
    page = [(72, 700 - 13 * number, line) for number, line in enumerate(lines)]
    assert "home without the" in texts(read_file(tmp_path, "a.pdf", pdf(page)))[0]


KEY = ["-----BEGIN PRIVATE KEY-----", "MC4CAQAwBQYDK2VwBCIEIAbcDefGhiJkl", "TuVw==", "-----END PRIVATE KEY-----"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'author,text\nann,"Here it is\n{}"\nann,Thanks\n'.format("\n".join(KEY))),
        (
            "chat.txt",
            "04/03/2024, 10:00 - Ann: Here it is\n{}\n04/03/2024, 10:01 - Ann: Thanks\n".format("\n".join(KEY)),
        ),
        ("irc.log", "".join(f"[10:00] <ann> {line}\n" for line in ["Here it is", *KEY, "Thanks"])),
    ],
    ids=["csv", "whatsapp", "irc"],
)
def test_a_pasted_private_key_is_left_out(tmp_path, name, content):
    assert texts(read_file(tmp_path, name, content)) == ["Here it is", "Thanks"]
