import gzip
import sys

import pyarrow.parquet
import pytest
from readers.reader_helpers import json_lines, parquet, pdf, read, read_file, said, texts, write, zipped

from burble.errors import BadSource, MissingExtra
from burble.readers.reasons import LeftOut

TURNS = [("system", "Be brief."), ("user", "Are they ripe?"), ("assistant", "They **are**.")]
SPOKEN = [("user", "Are they ripe?"), ("assistant", "They are.")]


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"role": role, "content": text} for role, text in TURNS]},
        {"messages": [{"role": role, "content": [{"type": "text", "text": text}]} for role, text in TURNS]},
        {"id": "QWJh_0", "conversations": [{"from": role, "value": text} for role, text in TURNS]},
    ],
)
@pytest.mark.parametrize(("name", "save"), [("a.jsonl", json_lines), ("a.json", list), ("a.parquet", parquet)])
@pytest.mark.parametrize("count", [1, 2])
def test_conversations_give_their_turns_by_role(tmp_path, record, name, save, count):
    reading = read_file(tmp_path, name, save([record] * count))
    assert (said(reading), reading.left_out[LeftOut.PROMPT]) == (SPOKEN * count, count)


def test_chatgpts_export_gives_its_turns_and_not_its_titles(tmp_path):
    nodes = {role: {"message": {"author": {"role": role}, "content": {"parts": [text]}}} for role, text in TURNS}
    export = [{"title": "A talk about pears", "current_node": "a", "mapping": {"root": {"message": None}, **nodes}}]
    assert said(read_file(tmp_path, "conversations.json", export)) == SPOKEN


def test_a_role_column_of_jobs_is_no_conversation(tmp_path):
    assert texts(read_file(tmp_path, "a.csv", "role,comment\ndeveloper,one\ncook,two\n")) == ["one", "two"]


def test_ids_are_never_taken_for_the_text(tmp_path):
    listed = json_lines([{"id": "QWJh", "utterances": ["are they ripe yet"]}])
    assert texts(read_file(tmp_path, "a.jsonl", listed)) == ["are they ripe yet"]
    with pytest.raises(BadSource, match="--column: id"):
        read_file(tmp_path, "a.jsonl", json_lines([{"id": "QWJh", "scores": [1]}] * 2))


@pytest.mark.parametrize(
    ("body", "plain"),
    [
        ("&gt; theirs\nstill theirs\n\nmine", "mine"),
        ("# **a** *b* ~~c~~ &gt;!d!&lt; ^(e f) ^g", "a b c d e f g"),
        ("see [the map](https://example.org/a_(b)) ![gif](giphy|abc)", "see the map"),
        ("/u/ann_1, ask u/ben about r/pears", "ask about r/pears"),
        ("try\n\n    print(1)\n\n* pears &amp;amp; plums\\!", "try\n\n\npears & plums!"),
        ("2^8 is &gt; 200 and/or less", "2^8 is > 200 and/or less"),
    ],
)
def test_reddit_loses_its_markdown(tmp_path, body, plain):
    assert texts(read_file(tmp_path, "RC", json_lines([{"subreddit": "a", "body": body}]))) == [plain]


def test_reddit_gives_posts_and_comments_without_bots_or_what_is_gone(tmp_path):
    records = [
        {"author": "ann", "title": "Ripe?", "selftext": "I think so."},
        {"author": "[deleted]", "title": "Late", "selftext": "[removed]"},
        {"author": "AutoModerator", "body": "Mind the rules."},
        {"author": "ben", "body": "^(I am a bot)"},
        {"author": "Talbot", "body": "Yes."},
        {"author": "cy", "body": "psst", "subreddit_type": "private"},
    ]
    reading = read_file(tmp_path, "RS", json_lines(record | {"subreddit": "a"} for record in records))
    assert said(reading) == [("ann", "Ripe?"), ("ann", "I think so."), (None, "Late"), ("Talbot", "Yes.")]
    assert reading.left_out == {LeftOut.BOT: 2, LeftOut.NOTICE: 1, LeftOut.PRIVATE: 1}


def test_a_reddit_export_gives_only_comments_and_posts(tmp_path):
    export = {
        "comments.csv": "id,permalink,date,ip,subreddit,link,parent,body\n1,a,2024,192.0.2.1,pears,b,c,*Yes.*\n",
        "posts.csv": "id,permalink,date,ip,subreddit,title,url,body\n2,a,2024,192.0.2.1,pears,Ripe?,b,\n",
        "comment_votes.csv": "id,permalink,direction\n",
        "messages.csv": "id,permalink,thread_id,from,to,subject,body\n3,a,b,ann,ben,hello,psst\n",
    }
    assert texts(read_file(tmp_path, "a.zip", zipped(export))) == ["Yes.", "Ripe?"]
    assert ("ann", "psst") in said(read(tmp_path / "a.zip", include_private=True))


def test_parquet_is_read_as_the_same_records_in_json_are(tmp_path):
    records = [
        {"id": 1, "user": {"name": "ann"}, "text": "one &amp; two", "visibility": "public", "tags": ["a"]},
        {"id": 2, "user": None, "text": None, "visibility": "public", "tags": []},
        {"id": 3, "user": {"name": "ben"}, "text": "psst", "visibility": "direct", "tags": None},
    ]
    for name, content in (("a.json", records), ("a.parquet", parquet(records)), ("b", gzip.compress(parquet(records)))):
        assert said(read_file(tmp_path, name, content)) == [("ann", "one & two")]


def test_parquet_reads_only_the_columns_that_it_needs(tmp_path):
    path = write(tmp_path, {"a.parquet": parquet([{"picture": b"abc" * 99, "text": "one"}])}) / "a.parquet"
    picture = pyarrow.parquet.read_metadata(path).row_group(0).column(0)
    content = bytearray(path.read_bytes())
    content[4 : 4 + picture.total_compressed_size] = bytes(picture.total_compressed_size)
    assert texts(read_file(tmp_path, "a.parquet", bytes(content))) == ["one"]
    with pytest.raises(BadSource, match="damaged"):
        read(path, column="picture")


FULL = "It was a wet year, and the pears were late, so we sat in the mill and"
WELL = "waited, as the well-known saying goes, for the rain to stop on the old"


def page(number, *lines):
    body = [(90 if line[0] == "\t" else 72, 700 - 14 * row, line.strip()) for row, line in enumerate(lines)]
    return [(72, 760, f"The Orchard, part {number}"), *body, (300, 40, f"- {number} -")]


def test_a_pdf_gives_paragraphs_across_lines_and_pages(tmp_path):
    first = page(
        1,
        FULL,
        WELL,
        "roof.",
        f"\t{FULL[:-4]} wai-",
        f"ted for the well-known rain, and {FULL[:30]} well-",
        f"known {FULL[:-9]} pa-",
    )
    second = [*page(2, "tiently too."), (72, 80, "1 A footnote on mills.", 8)]
    reading = read_file(
        tmp_path, "a.pdf", pdf([(72, 728, "Wet Years", 18), (72, 714, "Mills . . . . . . 2"), *first], second)
    )
    assert texts(reading)[0].split("\n\n") == [
        f"{FULL} {WELL} roof.",
        f"{FULL[:-4]} waited for the well-known rain, and {FULL[:30]} well-known {FULL[:-9]} patiently too.",
    ]
    assert reading.left_out == {LeftOut.MARGIN: 4, LeftOut.HEADING: 2, LeftOut.ASIDE: 1}


def test_verse_in_a_pdf_keeps_its_lines_and_stanzas(tmp_path):
    lines = [
        (700, "The wind is in the tree,"),
        (686, "The rain is on the wall,"),
        (658, "And none will come"),
        (644, "Until they fall."),
    ]
    (text,) = texts(read_file(tmp_path, "a.pdf", pdf([(72, *line) for line in lines])))
    assert text == "The wind is in the tree,\nThe rain is on the wall,\n\nAnd none will come\nUntil they fall."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf([], []), "no text.*scan"),
        ("a.pdf", pdf(page(1, FULL), encrypt="sesame"), "locked with a password"),
        ("a.pdf", pdf(page(1, FULL))[:600], "cut short or damaged"),
        ("a.parquet", parquet([{"text": "one"}])[:-20], "cut short or damaged"),
        ("a.parquet", b"PARE\0\0PARE", "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(BadSource, match=f"{name} .*{cause}"):
        read_file(tmp_path, name, content)


@pytest.mark.parametrize(("name", "library"), [("a.pdf", "pypdfium2"), ("a.parquet", "pyarrow.parquet")])
def test_without_its_library_a_file_names_the_extra(tmp_path, monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MissingExtra, match=r"\[formats\]") as caught:
        read_file(tmp_path, name, "anything")
    assert caught.value.name.startswith(library)
    assert "[formats]" in read(write(tmp_path, {"b.txt": "one"})).warnings[0]
