from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.reader_helpers import read_file, said, texts

from burble.errors import BadOption, BadSource
from burble.options import ReadOptions
from burble.readers import discord, posts
from burble.readers.containers import held_in_memory
from burble.readers.files import File, Job
from burble.readers.reasons import LeftOut
from burble.text.documents import Document

ROWS = [("ann", "red cats, all of them, sat"), ("ben", "big dogs sat; we stood")]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("header", ["id,user,text", "ID, User , TEXT", ",who,said"])
@pytest.mark.parametrize("title", ["", "Posts of the year\n\n", "Posts,,\n,,\n", "sep=,\n"])
def test_a_table_as_people_save_it_gives_the_same_posts(tmp_path, separator, header, title):
    rows = [separator.join([str(number), user, f'"{text}"']) for number, (user, text) in enumerate(ROWS)]
    table = (title + header).replace(",", separator) + "\n" + f"\n\n{separator * 2}\n".join(rows)
    assert said(read_file(tmp_path, "a.csv", table)) == ROWS


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("text\nyes, we did\nno, we did not\n", ["yes, we did", "no, we did not"]),
        ("marina\nkarin\n", ["marina", "karin"]),
        ("name,count\nmarina,3\n", ["marina"]),
        ("1,red cats sat down\n2,big dogs sat down\n", ["red cats sat down", "big dogs sat down"]),
        ('id\ttext\n1\t"No," she said\n2\t"Why\n', ['"No," she said', '"Why']),
        ('id,text,n\n"1","so "little\n"2","two"\n', ["so little", "two"]),
        ('id,text\n1,"one\r\ntwo &amp; R&D"\n', ["one\ntwo & R&D"]),
        ("id,text\n1,one<br />two\n", ["one\ntwo"]),
        ("id,text,full_text\n1,on…,one\n", ["one"]),
        ("id,text,is_retweet\n1,RT @ann: one,False\n2,two,True\n3,six,False\n", ["six"]),
        ("ann,good morning all\nben,hello there you\n", ["good morning all", "hello there you"]),
        ("ann,Who sat there?\nann,The red cats sat.\n", ["Who sat there?", "The red cats sat."]),
        (
            "Ann,Is the goat in the hall?\nBen,The goat ate the log.\n",
            ["Is the goat in the hall?", "The goat ate the log."],
        ),
        ("Ann,hi\nBen,the goat ate the log and the map\n", ["hi", "the goat ate the log and the map"]),
        ("Your age?,How was it?\nten,It was very good.\n", ["It was very good."]),
        ("Well, I never.\nOh, go on then.\n", ["Well, I never.", "Oh, go on then."]),
        ("Feedback\nIt was very good.\n", ["It was very good."]),
        ("id,body\n1,[deleted]\n2,one\n", ["one"]),
        ("id;text;is_retweet\n1;one;FALSCH\n2;two;WAHR\n", ["one"]),
        ("id,text\n1," + "a" * 200_000, ["a" * 200_000]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_text_column_is_found_when_it_is_plain(tmp_path, table, expected):
    assert texts(read_file(tmp_path, "a.csv", table)) == expected


def test_an_unclear_text_column_is_asked_for(tmp_path):
    table = "Question,Answer\nwho sat on mats?,the red cats did\n"
    with pytest.raises(BadSource, match="--column: Question, Answer"):
        read_file(tmp_path, "a.csv", table)
    for column in ("ANSWER", "2"):
        assert texts(read_file(tmp_path, "a.csv", table, column=column)) == ["the red cats did"]
    with pytest.raises(BadOption, match="Did you mean 'Answer'"):
        read_file(tmp_path, "a.csv", table, column="Anser")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('id,text\n1,one\n2,"tw', "cut short.*line 3"),
        ("id,text,n\n1,one,1\n2,tw", "cut short.*line 3"),
        ("id,text\n1,one\n2,two, three\n", "3 cells in row 3"),
        ('id,text\n1,"one\n2,two\n3,he said "six" today\n', "quotation mark in row 2"),
        ("id,author\n1,ann\n2,ben\n", "--column"),
    ],
)
def test_a_broken_table_names_the_place(tmp_path, table, cause):
    with pytest.raises(BadSource, match=cause):
        read_file(tmp_path, "a.csv", table)


@pytest.mark.parametrize(
    "content",
    [
        ["one", "two"],
        {"description": "A list of words.", "words": ["one", "two"]},
        [{"id": 1, "Text": "one"}, {"id": 2, "Text": None}, {"id": 3, "Text": "two"}],
        {"tags": ["a"], "page": {"posts": [{"text": "one"}, {"text": "two"}]}},
        [[1, "one"], [2, "two"]],
        [{"full_text": "one"}, {"text": "two"}],
        [{"title": "A thread of ours", "posts": [{"text": "one"}]}, {"posts": [{"text": "two"}]}],
        '{"text": "one", "tags": ["a"]}\n\n{"text": "two\\ud83d"}\n',
    ],
)
def test_json_of_any_shape_is_a_table(tmp_path, content):
    assert texts(read_file(tmp_path, "a.json", content)) == ["one", "two"]


def test_one_line_of_json_lines_is_one_record(tmp_path):
    record = {"text": "one", "tags": ["a"], "user": {"screen_name": "ann"}}
    assert said(read_file(tmp_path, "a.jsonl", record)) == [("ann", "one")]


def test_two_word_lists_need_a_column(tmp_path):
    lists = {"pears": ["bosc"], "plums": ["damson"]}
    with pytest.raises(BadSource, match="--column: pears, plums"):
        read_file(tmp_path, "a.json", lists)
    assert texts(read_file(tmp_path, "a.json", lists, column="Plums")) == ["damson"]


def test_a_visibility_column_is_obeyed(tmp_path):
    table = "text,visibility\none,public\ntwo,Direct\nsix,private\nten,followers-only\n"
    assert texts(read_file(tmp_path, "a.csv", table)) == ["one"]
    assert len(texts(read_file(tmp_path, "a.csv", table, include_private=True))) == 4


def test_a_visibility_key_on_one_record_in_thousands_is_seen(tmp_path):
    records = [{"text": "one"}, {"text": "psst", "visibility": "direct"}] + [{"text": "one"}] * 5000
    assert set(texts(read_file(tmp_path, "a.json", records))) == {"one"}


def test_author_keeps_one_person_in_any_case(tmp_path):
    table = "user,text\nZoë,one\nben,two\nZOË,six\n"
    reading = read_file(tmp_path, "a.csv", table, author="@zoe\u0308")
    assert (texts(reading), reading.left_out) == (["one", "six"], {LeftOut.OTHER_AUTHOR: 1})


def test_an_unknown_author_lists_some_that_exist(tmp_path):
    table = "user,text\n" + "".join(f"u{number},one\n" for number in range(25))
    with pytest.raises(BadOption, match=r"u0 \(1\), u1 \(1\).* and 5 more"):
        read_file(tmp_path, "a.csv", table, author="cal")
    with pytest.raises(BadOption, match="name no authors"):
        read_file(tmp_path, "a.txt", "one", author="cal")


def cleaned(folder, text, **options):
    return texts(read_file(folder, "a.json", [text], **options))[0]


ADDRESSES = [
    *("https://example.org/a_(b)?c=1", "HTTP://EXAMPLE.ORG", "www.example.de", "example.org", "example.de/a"),
    *("ann.b+c@example.co.uk", "@kit@example.org", "ann@www.example.org"),
    *("+44 20 7946 0000", "020 7946 0000", "(555) 010-0123", "555.010.0123", "5550100123", "555-0123"),
    *("06.39.98.12.34", "+7 (555) 010-01-23", "0151/28817386"),
    *("example.org?ref=a", "example.org:8080/a", "Example.COM", "example.de", "münchen.example/a"),
    *("192.0.2.1:8080/a", "zoommtg://example.org/join", "tel:+15550100123", "447700900123"),
    *("555 0123", "612 34 56 78", "22 12 34 56", "98765-43210", "55 1234 5678", "555/010-0123", "22123456"),
    *("555–010–0123", "０９０-１２３４-５６７８", "612 345 678", "9123 4567", "+33\xa06\xa039\xa098\xa012\xa034"),
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_addresses_are_left_out_unless_asked_for(tmp_path, address):
    text = f"try {address}, or ({address}) now {address}"
    assert cleaned(tmp_path, text) == "try, or now"
    assert cleaned(tmp_path, text, keep_links=True) == text


@pytest.mark.parametrize(
    "text",
    [
        "from 1939-1945, on 2024-03-04 10:30 and 01.02.2024 10:30",
        "1,000,000,000 or 1 000 000 000 or 1000000000 or 3.1415926535 or 500-1000",
        "in 2019 2020 2021 we counted 1 2 3 4 5 6 7 8 9",
        "awww.so sweet.and then e.g. and/or",
        "👩‍👩‍👧 🏳️‍🌈 🇬🇧 👍🏽 #hi @ann",
        "it was fun.and/or Node.js/React, 250 000 000 or 2019–2020 or 3000-4000 or 12 345 678 901",
        "@ann's cat",
        "0.123456789 on pages 251-1253, 250-1250 in ASP.NET, 1999-2004 or 2019/2020 at 10.30-11.45",
        "1.250.000 or 12.03.2024-15.03.2024 or 1234567€ or 978-3-16-148410-0 or 10 20 30 40",
    ],
)
def test_numbers_and_emoji_stay_whole(tmp_path, text):
    assert cleaned(tmp_path, text) == text


def test_a_post_needs_words_of_its_own(tmp_path):
    written = ["@ann @ben, \x1b[32mhello\x1b[0m", "@ann https://example.org", "🍐", "見て https://example.org/aこれ"]
    reading = read_file(tmp_path, "a.json", written)
    assert (texts(reading), reading.left_out[LeftOut.NO_WORDS]) == (["hello", "見て これ"], 2)


PIECES = [*"ab1 .:-(@*_猫🍐", "555", "0123", "com", "www", "tel", "&amp;", "\n", "\xa0", "–", ": "]
OPENINGS = ["a", "@ann ", "@a_b_ @www a", "@ann", "@ann's ", "@447700900123 ", "@_a_ ", "@ann.org "]
ENDINGS = ["", ".", " https", "https://a.org", *(f" https://a.org{path}" for path in ("", "/b?c=1", ".", "/?", " b"))]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.booleans())
def test_simple_posts_come_out_as_full_cleaning_leaves_them(words, keep_links):
    file = File(held_in_memory("", b""), Job(ReadOptions(keep_links=keep_links)), None)
    for opening, ending in product(OPENINGS, ENDINGS):
        text = f"{opening}{words}{ending}"
        if posts._SIMPLE.fullmatch(text):
            expected = posts._cleaned(discord.plain(posts.unescape(text), file), file).strip()
            assert posts.post(text, "ann", file) == Document(expected, "", "ann", "post")


@pytest.mark.parametrize("missing", ["NULL", "\\N", "NA", "NaN", "N/A", "#N/A"])
def test_a_missing_value_is_not_learned(tmp_path, missing):
    assert texts(read_file(tmp_path, "a.csv", f"id,text\n1,pears are in\n2,{missing}\n3,Nan\n")) == [
        "pears are in",
        "Nan",
    ]
