"""A made-up file of each format for the reader benchmark, with the parser that its reader stands on.

Records have the fields that real exports have, since those decide how long the parser takes.
"""

import csv
import email
import io
import json
import random
import re
import zipfile
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

WORDS = (
    "the a of and to in we it is was on for not with pear ladder orchard wasp rain gate kettle basket "
    "morning river meadow carried found counted waited ripe cold early never again tomorrow neighbour"
)
NAMES = ("ann", "ben", "cal", "dee")
ID = "1216000000000000005"
DATE = "2024-03-04T07:10:00.000Z"


class Sample(NamedTuple):
    name: str
    records: int  # in a file of the usual size
    write: Callable[[int], str | bytes]
    parse: Callable[[Path], object]


def sentences(count, length=12):
    rng, words = random.Random(1), WORDS.split()
    return [" ".join(rng.choices(words, k=length)).capitalize() + "." for _ in range(count)]


def posts(count):
    """(author, text) pairs. One in ten has a link, one in ten a mention and one in ten an emoji."""
    extras = {0: "{} https://example.org/a1b2c3", 3: "@ann {}", 6: "{} 🍐"}
    return [(NAMES[n % 4], extras.get(n % 10, "{}").format(text)) for n, text in enumerate(sentences(count))]


def paragraphs(count):
    return sentences(count, 72)


def wrapped(count):
    return "\n\n".join(re.sub(r"(.{60,72}) ", "\\1\n", paragraph) for paragraph in paragraphs(count))


def gutenberg(count):
    body = wrapped(count).replace(" never ", " _never_ ")
    return f"*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n{body}\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n"


def aozora(count):
    return "［＃３字下げ］\n" + ("猫《ねこ》が広い庭の隅でいつまでも寝ている。" * 6 + "\n") * count


def page(count):
    body = "\n".join(f"<p>{text}</p>" for text in paragraphs(count)).replace(" never ", " <i>never</i> ")
    return f"<html><body>{body}</body></html>"


def zipped(members):
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return held.getvalue()


def epub(count):
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": '<package><item id="a" href="text"/><itemref idref="a"/></package>',
            "text": page(count),
        }
    )


def docx(count):
    run = '<w:r><w:rPr><w:lang w:val="en-GB"/></w:rPr><w:t>{}</w:t></w:r>'
    body = "".join(f"<w:p>{run.format(it[:99])}{run.format(it[99:])}</w:p>" for it in paragraphs(count))
    return zipped({"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def subtitles(count):
    cues = enumerate(sentences(count, 7))
    return "".join(f"{number}\n00:01:02,000 --> 00:01:04,000\n{text}\n\n" for number, text in cues)


def table(count):
    held = io.StringIO()
    rows = [(ID, DATE, name, text, 12, 3, "web") for name, text in posts(count)]
    csv.writer(held).writerows([("id", "date", "user", "text", "likes", "replies", "source"), *rows])
    return held.getvalue()


def json_lines(count):
    records = ({"id": ID, "date": DATE, "user": name, "text": text, "likes": 12} for name, text in posts(count))
    return "\n".join(map(json.dumps, records))


def x(count):
    edits = {"editTweetIds": [ID], "editableUntil": DATE, "editsRemaining": "5", "isEditEligible": True}
    fields = {
        "edit_info": {"initial": edits},
        "entities": {"hashtags": [], "symbols": [], "user_mentions": [], "urls": []},
        "source": '<a href="https://example.org" rel="nofollow">Web App</a>',
        "display_text_range": ["0", "55"],
        **dict.fromkeys(("retweeted", "truncated", "favorited"), False),
        **dict.fromkeys(("id", "id_str", "favorite_count", "retweet_count", "created_at", "lang"), ID),
    }
    tweets = [{"tweet": {**fields, "full_text": text}} for _, text in posts(count)]
    return "window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2)


def mastodon(count):
    url = f"https://example.org/users/ann/statuses/{ID}"
    common = {"id": url, "published": DATE, "to": ["as:Public"], "cc": [url]}
    note = {
        **common,
        **dict.fromkeys(("url", "attributedTo", "atomUri", "conversation"), url),
        "replies": {"id": url, "type": "Collection", "first": {"next": url, "partOf": url, "items": []}},
    }
    items = [
        {**common, "type": "Create", "actor": url, "object": {**note, "content": it, "contentMap": {"en": it}}}
        for it in (f"<p>{text}</p>" for _, text in posts(count))
    ]
    return json.dumps({"orderedItems": items})


def bluesky(count):
    import hashlib

    import libipld

    def cid(data):
        return b"\x01\x71\x12\x20" + hashlib.sha256(data).digest()

    def framed(data):
        size = len(data)
        return (bytes([size]) if size < 128 else bytes([size & 127 | 128, size >> 7])) + data

    kind = {"$type": "app.bsky.feed.post", "createdAt": DATE, "langs": ["en"]}
    blocks = [libipld.encode_dag_cbor({**kind, "text": text}) for _, text in posts(count)]
    unlisted, subtree = blocks[:], None
    while unlisted:  # a real repository's tree has about four records to a node
        entries = [{"k": b"oxanv7cyc2a", "p": 21, "t": None, "v": cid(it)} for it in unlisted[-4:]]
        del unlisted[-4:]
        blocks.append(libipld.encode_dag_cbor({"e": entries, "l": subtree}))
        subtree = cid(blocks[-1])
    blocks.insert(0, libipld.encode_dag_cbor({"did": "did:example:ann", "data": subtree}))
    header = b"\xa2eroots\x81\xd8\x2a\x58\x25\0" + cid(blocks[0]) + b"gversion\x01"
    return framed(header) + b"".join(framed(cid(block) + block) for block in blocks)


def discord(count):
    person = {"id": ID, "discriminator": "0000", "color": None, "isBot": False, "roles": [], "avatarUrl": ID}
    fields = {
        **{"id": ID, "type": "Default", "timestamp": DATE, "timestampEdited": None, "isPinned": False},
        **{key: [] for key in ("attachments", "embeds", "stickers", "reactions", "mentions")},
    }
    messages = [{**fields, "content": text, "author": {**person, "name": name}} for name, text in posts(count)]
    return json.dumps({"guild": {}, "channel": {}, "messages": messages}, indent=2)


def discord_package(count):
    return json.dumps([{"ID": 5, "Timestamp": DATE, "Contents": it, "Attachments": ""} for _, it in posts(count)])


def telegram(count):
    fields = {"id": 5, "type": "message", "date": DATE, "date_unixtime": "1709546460", "from_id": "user1"}
    messages = [
        {**fields, "from": name, "text": text, "text_entities": [{"type": "plain", "text": text}]}
        for name, text in posts(count)
    ]
    return json.dumps({"messages": messages}, indent=1, ensure_ascii=False)


def slack(count):
    def message(name, text):
        section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
        profile = dict.fromkeys(("avatar_hash", "image_72", "first_name", "real_name", "team", "name"), name)
        blocks = [{"type": "rich_text", "block_id": "a1", "elements": [section]}]
        return {"type": "message", "ts": ID, "user": name, "text": text, "user_profile": profile, "blocks": blocks}

    return json.dumps([message(name, text) for name, text in posts(count)], indent=4)


def messenger(count):
    messages = [
        {"sender_name": name, "timestamp_ms": -n, "content": text, "is_geoblocked_for_viewer": False}
        for n, (name, text) in enumerate(posts(count))
    ]
    return json.dumps({"participants": [], "messages": messages}, indent=2)


def whatsapp(count):
    return "".join(f"04/03/2024, 09:06 - {name}: {text}\n" for name, text in posts(count))


def irc(count):
    return "".join(f"[09:06:00] <{name}> {text}\n" for name, text in posts(count))


def lyrics(count):
    lines = sentences(count, 7)
    stanzas = ("\n".join([f"[Verse {at // 6 + 1}]", *lines[at : at + 6]]) for at in range(0, count, 6))
    return "3 ContributorsPears Lyrics" + "\n\n".join(stanzas) + "12Embed"


def script(count):
    turns = enumerate(sentences(count))
    return "".join(f"{NAMES[n % 4].upper()}: {'' if n % 10 else '(sighing) '}{text}\n" for n, text in turns)


def mail(count):
    headers = (
        f"From - Mon Mar 04 07:10:00 2024\nReceived: by example.org with SMTP id {ID};\n Mon, 4 Mar 2024 07:10:00\n"
        f"MIME-Version: 1.0\nDate: Mon, 4 Mar 2024 07:10:00 +0000\nMessage-ID: <{ID}@example.org>\nSubject: Pears\n"
        "From: Ann <ann@example.org>\nTo: ben@example.org\nContent-Type: text/plain; charset=utf-8\n\n"
    )
    quoted = "\n\nOn Mon, 4 Mar 2024 at 07:00, Ben <ben@example.org> wrote:\n> Are they ripe?\n\n-- \nAnn\n\n"
    return "".join(headers + body + quoted for body in wrapped(count).split("\n\n"))


def reddit(count):
    fields = {
        **dict.fromkeys(("id", "link_id", "parent_id", "subreddit_id", "author_fullname", "permalink"), ID),
        **dict.fromkeys(("author_flair_css_class", "author_flair_text", "distinguished", "removal_reason")),
        **dict.fromkeys(("edited", "stickied", "is_submitter", "collapsed", "can_gild", "no_follow"), False),
        **{"score": 3, "gilded": 0, "controversiality": 0, "created_utc": 1709536200, "retrieved_on": 1709536200},
        **{"subreddit": "orchards", "subreddit_type": "public"},
    }
    return "\n".join(json.dumps({**fields, "author": name, "body": text}) for name, text in posts(count))


def pdf(count):
    from reportlab.pdfgen.canvas import Canvas

    held = io.BytesIO()
    canvas, lines = Canvas(held), wrapped(count).split("\n")
    for number, start in enumerate(range(0, len(lines), 45), 1):
        canvas.drawString(72, 790, "The Orchard")
        for row, line in enumerate(lines[start : start + 45]):
            canvas.drawString(72, 750 - 15 * row, line)
        canvas.drawString(290, 40, str(number))
        canvas.showPage()
    canvas.save()
    return held.getvalue()


def parquet(count):
    import pyarrow.parquet

    held = io.BytesIO()
    records = [{"id": ID, "date": DATE, "user": name, "text": text, "likes": 12} for name, text in posts(count)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), held)
    return held.getvalue()


def text_of(path):
    return path.read_text("utf-8")


def by_pattern(pattern):
    compiled = re.compile(pattern, re.MULTILINE)
    return lambda path: compiled.findall(text_of(path))


def parse_json(path):
    return json.loads(text_of(path).removeprefix("window.YTD.tweets.part0 = "))


def parse_html(markup):
    HTMLParser().feed(markup)


def parse_markdown(path):
    from markdown_it import MarkdownIt

    return MarkdownIt().render(text_of(path))


def parse_outbox(path):
    for item in parse_json(path)["orderedItems"]:
        parse_html(item["object"]["content"])


def parse_car(path):
    import libipld

    return libipld.decode_car(path.read_bytes())


def parse_json_lines(path):
    return list(map(json.loads, text_of(path).split("\n")))


def parse_mbox(path):
    return [
        email.message_from_bytes(raw).get_payload(decode=True) for raw in re.split(rb"\n(?=From )", path.read_bytes())
    ]


def parse_pdf(path):
    import pypdfium2

    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


def parse_parquet(path):
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(path).read(use_threads=False).to_pylist()


def member(path, name):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name).decode()


LINES = by_pattern(r"^.+$")
SAMPLES = {
    "text": Sample("a.txt", 2000, wrapped, LINES),
    "gutenberg": Sample("a.txt", 2000, gutenberg, LINES),
    "aozora": Sample("a.txt", 1000, aozora, by_pattern(r"《[^》]*》|［＃[^］]*］")),
    "markdown": Sample("a.md", 500, wrapped, parse_markdown),
    "html": Sample("a.html", 2000, page, lambda path: parse_html(text_of(path))),
    "epub": Sample("a.epub", 2000, epub, lambda path: parse_html(member(path, "text"))),
    "docx": Sample("a.docx", 2000, docx, lambda path: ElementTree.fromstring(member(path, "word/document.xml"))),
    "subtitles": Sample("a.srt", 1500, subtitles, by_pattern(r"^([\d:,]+) --> ([\d:,]+)\n((?:.+\n)+)")),
    "csv": Sample("a.csv", 10_000, table, lambda path: list(csv.reader(io.StringIO(text_of(path))))),
    "json": Sample("a.jsonl", 10_000, json_lines, parse_json_lines),
    "parquet": Sample("a.parquet", 20_000, parquet, parse_parquet),
    "pdf": Sample("a.pdf", 300, pdf, parse_pdf),
    "lyrics": Sample("a.txt", 10_000, lyrics, by_pattern(r"^\[(.*)\]$|^(.+)$")),
    "script": Sample("a.txt", 10_000, script, by_pattern(r"^([A-Z ]+): (?:\((.*?)\) )?(.*)")),
    "mail": Sample("a.mbox", 1000, mail, parse_mbox),
    "reddit": Sample("RC.jsonl", 10_000, reddit, parse_json_lines),
    "x": Sample("tweets.js", 10_000, x, parse_json),
    "mastodon": Sample("outbox.json", 3000, mastodon, parse_outbox),
    "bluesky": Sample("a.car", 5000, bluesky, parse_car),
    "discord": Sample("a.json", 10_000, discord, parse_json),
    "discord-package": Sample("messages.json", 10_000, discord_package, parse_json),
    "telegram": Sample("result.json", 10_000, telegram, parse_json),
    "slack": Sample("2024-03-04.json", 5000, slack, parse_json),
    "messenger": Sample("message_1.json", 10_000, messenger, parse_json),
    "whatsapp": Sample("a.txt", 10_000, whatsapp, by_pattern(r"^(\d+/\d+/\d+), (\d+:\d+) - ([^:\n]+): (.*)")),
    "irc": Sample("a.log", 10_000, irc, by_pattern(r"^\[([\d:]+)\] <([^>\n]+)> (.*)")),
}
