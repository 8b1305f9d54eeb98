"""Three rules that hold for every reader. A new format fails here until it has a case."""

import json
from dataclasses import fields

import pytest
from readers.reader_helpers import car, docx, json_lines, parquet, pdf, read, read_file, texts, write, zipped

from burble import BadModelFile, BadOption, BadSource, Model, ReadOptions
from burble.readers import format_names
from burble.readers.reasons import LeftOut

FIRST, SECOND = "Red cats sat on the warm mats.", "Big dogs sat on the cold logs."
BOTH = f"{FIRST}\n\n{SECOND}\n\n{FIRST}\n"
PARAGRAPHS = f"<p>{FIRST}</p><p>{SECOND}</p><p>{FIRST}</p>"
LINK = "https://example.org/zebra"
POSTS = [("ann", FIRST), ("ben", f"{SECOND} {LINK}"), ("ann", FIRST)]
RECORDS = [{"user": name, "text": text} for name, text in POSTS]

# In each file the word "zebra" is in something that the reader leaves out, for the reason beside it.
CASES = {
    "text": ("a.txt", BOTH + "\n[Illustration: zebra]\n", LeftOut.NOTE),
    "gutenberg": ("a.txt", f"*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n\nZEBRA\n\n{BOTH}", LeftOut.HEADING),
    "aozora": ("a.txt", BOTH + "［＃zebra］", LeftOut.ASIDE),
    "markdown": ("a.md", f"---\ntitle: zebra\n---\n{BOTH}", LeftOut.BOILERPLATE),
    "html": ("a.html", PARAGRAPHS + "<footer>zebra</footer>", LeftOut.MARGIN),
    "epub": (
        "a.epub",
        zipped(
            {
                "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
                "a.opf": '<package><item id="a" href="b"/><itemref idref="a"/></package>',
                "b": PARAGRAPHS + "<p hidden>zebra</p>",
            }
        ),
        LeftOut.ASIDE,
    ),
    "docx": (
        "a.docx",
        docx("".join(f"<w:p><w:t>{it}</w:t><w:delText>zebra</w:delText></w:p>" for it in (FIRST, SECOND, FIRST))),
        LeftOut.ASIDE,
    ),
    "pdf": (
        "a.pdf",
        pdf([(72, 740, "Zebra", 20), (72, 700, FIRST), (84, 686, SECOND), (96, 672, FIRST)]),
        LeftOut.HEADING,
    ),
    "subtitles": (
        "a.vtt",
        "WEBVTT\n\n" + "".join(f"0:01.0 --> 0:02.0\n<v {name}>{text[:30]} (zebra)\n\n" for name, text in POSTS),
        LeftOut.DIRECTION,
    ),
    "lyrics": ("a.txt", f"[Verse 1: zebra]\n{BOTH}", LeftOut.LABEL),
    "script": ("a.txt", "".join(f"{name.upper()}: (zebra) {text}\n" for name, text in POSTS), LeftOut.DIRECTION),
    "mail": (
        "a.mbox",
        "".join(f"From - Mon Mar 4 10:00:00\nFrom: {who}@example.org\nTo: c\n\n{it}\n> zebra\n\n" for who, it in POSTS),
        LeftOut.QUOTE,
    ),
    "csv": ("a.csv", "user,text,pet\n" + "".join(f"{name},{text},zebra\n" for name, text in POSTS), LeftOut.COLUMN),
    "json": ("a.json", RECORDS, LeftOut.ADDRESS),
    "parquet": ("a.parquet", parquet([record | {"pet": "zebra"} for record in RECORDS]), LeftOut.COLUMN),
    "reddit": (
        "a.jsonl",
        json_lines({"subreddit": "a", "author": name, "body": f"&gt; zebra\n\n{text}"} for name, text in POSTS),
        LeftOut.QUOTE,
    ),
    "x": (
        "tweets.js",
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {"full_text": f"@zebra {text}"}} for _, text in POSTS]),
        LeftOut.MENTION,
    ),
    "mastodon": (
        "outbox.json",
        {
            "orderedItems": [
                {"type": "Create", "to": "Public", "actor": name, "object": {"content": text, "summary": "zebra"}}
                for name, text in POSTS
            ]
        },
        LeftOut.LABEL,
    ),
    "bluesky": ("a.car", car(*({"$type": "app.bsky.feed.post", "text": text} for _, text in POSTS)), LeftOut.ADDRESS),
    "discord": (
        "a.json",
        {
            "guild": {},
            "channel": {},
            "messages": [{"type": "Reply", "content": f"> zebra\n{it}", "author": {"name": who}} for who, it in POSTS],
        },
        LeftOut.QUOTE,
    ),
    "discord-package": (
        "messages.json",
        [{"ID": 1, "Timestamp": "", "Contents": f"{text} ```zebra```"} for _, text in POSTS],
        LeftOut.CODE,
    ),
    "telegram": (
        "result.json",
        {
            "messages": [
                {
                    "type": "message",
                    "date_unixtime": "1",
                    "from": name,
                    "text": [text, {"type": "pre", "text": "zebra"}],
                }
                for name, text in POSTS
            ]
        },
        LeftOut.CODE,
    ),
    "slack": (
        "a.json",
        [{"type": "message", "ts": "1", "user": name, "text": f"<@U1|zebra> {text}"} for name, text in POSTS],
        LeftOut.MENTION,
    ),
    "messenger": (
        "a.json",
        {"participants": [], "messages": [{"sender_name": name, "content": text} for name, text in POSTS]},
        LeftOut.ADDRESS,
    ),
    "whatsapp": (
        "a.txt",
        "".join(f"4/3/24, 09:06 - {name}: {text}\n[4/3, 09:01] Cy: zebra\n" for name, text in POSTS),
        LeftOut.QUOTE,
    ),
    "irc": (
        "a.log",
        "".join(f"09:06 <{name}> {text}\n09:07  * {name} zebra\n" for name, text in POSTS),
        LeftOut.NOTICE,
    ),
}


def learned(path, **options):
    """The passages, and the report on them."""
    reports = []
    model = Model.from_files(path, report=reports.append, **options)
    return [passage.text for passage in model.passages()], reports[0]


def saved(folder, format):
    name, content, _ = CASES[format]
    return write(folder, {name: content}) / name


@pytest.mark.parametrize("format", format_names())
def test_whatever_is_dropped_is_counted_with_its_reason(tmp_path, format):
    passages, report = learned(saved(tmp_path, format))
    assert (list(report.formats), sorted(passages)) == ([format], [SECOND, FIRST, FIRST])
    assert report.left_out[CASES[format][2]] > 0


NOT_PROSE = {
    "app.log": "2024-03-04 09:06:01,120 INFO started\n2024-03-04 09:06:02,007 WARN disk is full\n",
    "levels.log": "2024-03-04 09:06:01 - INFO: started\n2024-03-04 09:06:02 - ERROR: disk is full\n",
    "syslog": "Mar  4 09:06:01 mill cron[12]: started\nMar  4 09:06:02 mill cron[12]: done\n",
    "access.txt": '192.0.2.1 - - [04/Mar/2024:09:06:01 +0000] "GET / HTTP/1.1" 200 12\n' * 3,
    "chat.txt": "[3/4/2024 9:06 AM] ann\npears are in\n[3/4/2024 9:07 AM] ben\nsave one\n[3/4/2024 9:08 AM] ann\nyes\n",
    "captions.txt": "00:00:01 the pears are in\n00:00:04 and the plums are late\n",
    "feed.xml": '<?xml version="1.0"?>\n<rss><channel><item><title>Pears</title></item></channel></rss>',
    "sms.txt": '<smses count="1">\n  <sms address="5550100123" body="pears are in"/>\n</smses>',
    "dates.txt": "BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n",
    "film.ass": "[Script Info]\nTitle: Pears\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Hello\n",
    "film.sbv": "0:00:01.000,0:00:02.000\nthe pears are in\n",
    "paper.tex": "% a draft\n\\documentclass{article}\n\\begin{document}\nPears.\n\\end{document}\n",
    "dump.sql": "-- a dump\nINSERT INTO posts VALUES (1, 'pears are in');\n",
    "printed.txt": "{'id': 1, 'text': 'pears are in'}\n{'id': 2, 'text': 'save me one'}\n",
    "reviews.txt": "Name: Ann\nRating: 5\nReview: They were ripe.\n\nName: Ben\nRating: 2\nReview: Mine were not.\n",
    "history.txt": "Began: 4 March\nRan: the mill\nEnded: 5 March\n\n" * 2,
    "settings.txt": "width=80\nheight=24\ncolour=green\nfont=serif\n",
}


@pytest.mark.parametrize("name", NOT_PROSE)
def test_a_structured_file_is_never_learned_as_prose_in_silence(tmp_path, name):
    with pytest.raises(BadSource, match=rf"{name} (is|holds) .* (Save|give)"):
        read_file(tmp_path, name, NOT_PROSE[name])
    assert texts(read(tmp_path / name, format="text")) == [NOT_PROSE[name]]
    in_folder = read(write(tmp_path, {"prose.txt": FIRST}))
    assert (texts(in_folder), in_folder.left_out) == ([FIRST], {LeftOut.UNSUPPORTED: 1})
    assert name in in_folder.warnings[0]


@pytest.mark.parametrize("format", format_names())
def test_a_structured_file_is_read_as_its_format_under_any_name(tmp_path, format):
    assert list(read_file(tmp_path, "a.md" if format == "markdown" else "b", CASES[format][1]).formats) == [format]


# A value of each option that must change what any of the cases gives, unless it is refused.
CHANGING = {
    "unit": "char",
    "split": "document",
    "fold": True,
    "format": "irc",
    "encoding": "utf-32",
    "author": "ben",
    "without_author": "ben",
    "column": "user",
    "exclude": "dogs",
    "dedupe": True,
    "sample": 5,
}
PERMITTING = {"include_private": True, "keep_links": True}  # a file with nothing private in it obeys these as it is


def outcome(path, **options):
    model = Model.from_files(path, report=lambda report: None, **options)
    return model.info(), list(model.passages())


@pytest.mark.parametrize("format", [*format_names(), "burble model", "markovify model"])
def test_no_option_is_ignored(tmp_path, format):
    assert {*CHANGING, *PERMITTING, "parser"} == {field.name for field in fields(ReadOptions)}
    path = tmp_path / "model"
    if format == "burble model":
        Model.from_files(saved(tmp_path, "json")).save(path)
    elif format == "markovify model":
        path.write_text(json.dumps([[["___BEGIN__"], {"dogs": 2}], [["dogs"], {"___END__": 2}]]))
    else:
        path = saved(tmp_path, format)
    options = CHANGING | (PERMITTING if "model" in format else {}) | ({"format": "text"} if format == "irc" else {})
    plain, ignored = outcome(path), []
    for name, value in options.items():
        try:
            if outcome(path, **{name: value}) == plain:
                ignored.append(name)
        except (BadOption, BadSource, BadModelFile):
            pass
    assert ignored == []


@pytest.mark.parametrize("format", format_names())
def test_leaving_out_works_on_every_format(tmp_path, format):
    path = saved(tmp_path, format)
    passages, report = learned(path, exclude=["zebras", r"\bdogs\b"], dedupe=True)
    assert (passages, report.left_out[LeftOut.EXCLUDED], report.left_out[LeftOut.REPEAT]) == ([FIRST], 1, 1)
    assert sorted(learned(path, sample=1000)[0]) == [SECOND, FIRST, FIRST]
