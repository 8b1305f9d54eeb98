"""The list of formats.

Each has a module of its name with `recognises(file)` and `read(file)`. The list holds only a cheap
first test, so that a module and its libraries are imported when a file may need them.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from burble.readers.containers import is_car, is_zip
from burble.readers.files import File
from burble.readers.reasons import Records

_CLOCK_TIME = re.compile(r"[:.h](?:(?<=\d[:.])|(?<=\d h) )\d\d")  # a set of marks is quicker to look for than \d


class Reader(Protocol):
    def recognises(self, file: File) -> bool: ...
    def read(self, file: File) -> Records: ...


class Export(NamedTuple):
    """How a service lays out its download, as patterns for the paths below the download's root."""

    landmark: str  # a file that shows where the root is
    own: str  # the files that the service put there
    wanted: str  # those among them that hold what people wrote


class Format(NamedTuple):
    might_be: Callable[[File], bool]
    also_called: tuple[str, ...] = ()
    export: Export | None = None


def _is_zip(file: File) -> bool:
    return is_zip(file.start)


def _is_pdf(file: File) -> bool:
    return file.start.lstrip().startswith(b"%PDF-") or file.suffix == ".pdf"


def _is_parquet(file: File) -> bool:
    return (file.start.startswith((b"PAR1", b"PARE")) and 0 in file.start) or file.suffix == ".parquet"


def is_binary(file: File) -> bool:
    """Whether it is of a format that is read without being decoded as text."""
    return _is_zip(file) or is_car(file.start) or _is_pdf(file) or _is_parquet(file)


def looks_like_mail(file: File) -> bool:
    """By its bytes, since each message has an encoding of its own."""
    first, _, rest = file.start[:400].translate(None, b"\0\xef\xbb\xbf\xff\xfe").lstrip().partition(b" ")
    is_header = first[:1].isalpha() and first.endswith(b":")
    return is_header or (first == b"From" and b":" in rest) or file.suffix in (".eml", ".emlx", ".mbox")


def looks_like_json(file: File) -> bool:
    is_markovify_chain = file.head.startswith('[[["___BEGIN__"')
    return (
        is_markovify_chain
        or file.suffix in (".json", ".jsonl", ".ndjson")
        or (
            file.head.startswith(("{", "["))
            and re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*(,\s*"|\]\s*$)', file.head) is not None
        )
    )


def looks_like_table(file: File) -> bool:
    return file.view(_looks_like_table)  # several formats ask


def _looks_like_table(file: File) -> bool:
    """By its name, by a first line of bare column names with a usual one among them, or by numbered rows."""
    if file.suffix in (".csv", ".tsv"):
        return True
    line, _, rest = file.head.partition("\n")
    cells = [cell.strip('"') for cell in line.lower().replace(";", ",").replace("\t", ",").split(",")]
    names = {"id", "text", "full_text", "content", "contents", "tweet", "message", "body", "review", "comment"}
    names.update(map(str.lower, file.options.columns), ("lyrics", "speaker"))
    if len(cells) > 1 and ", " not in line and "; " not in line and not names.isdisjoint(cells):
        return re.search(r"\t|[,;]\S", rest) is not None  # in verse and prose, a space or a line end follows a comma
    return line.partition("\t")[0].isdigit() and "\t" in line and _has_numbered_sentences(file.head)


def _has_numbered_sentences(head: str) -> bool:
    rows = [line.split("\t") for line in head.split("\n")[:-1] if line]
    is_even = len(rows) > 2 and all(len(row) == len(rows[0]) and row[0].isdigit() for row in rows)
    return is_even and head.count(" ") >= 3 * len(rows)


def _has_clock_time(file: File) -> bool:
    return _CLOCK_TIME.search(file.head, 0, 400) is not None


def _might_be_lyrics(file: File) -> bool:
    has_brackets = "\n[" in file.head or file.head.startswith("[")
    has_words = "Lyrics" in file.head or "erse 1" in file.head or "VERSE 1" in file.head
    return has_brackets or has_words or file.suffix == ".lrc" or looks_like_json(file)


def _has_labels(file: File) -> bool:
    """Whether a fair share of the lines have a colon or an equals sign near their start."""
    starts = [line[:50] for line in file.head.split("\n") if line]
    labelled = [start for start in starts if ":" in start or "=" in start or "：" in start]
    if len(labelled) >= max(2, len(starts) / 10):
        return True
    return any(start.partition(":")[0].isupper() for start in labelled)  # a speech can fill the rest of the head


def might_be_structured(file: File) -> bool:
    """Whether text that no format has claimed could be a log, records or markup."""
    openings = ("<", "[", "{", "\\", "%", "@", "--", "/*", "CREATE ", "INSERT ", "DROP ", "PRAGMA ", "SET ", "0:")
    return file.head.startswith(openings) or file.view(_has_labels)


# The first format that recognises a file reads it. Binary ones lead, since the others decode the file.
FORMATS = {
    "epub": Format(lambda file: _is_zip(file) or file.suffix == ".epub"),
    "docx": Format(lambda file: _is_zip(file) or file.suffix == ".docx", ("word",)),
    "bluesky": Format(lambda file: is_car(file.start) or file.suffix == ".car", ("car",)),
    "pdf": Format(_is_pdf),
    "parquet": Format(_is_parquet),
    "mail": Format(
        looks_like_mail,
        ("mbox", "eml", "maildir"),
        Export(
            landmark=r"(cur|new)/\d+\.[^/]+|Mail/[^/]+\.mbox",  # a Maildir, or a Google Takeout
            own=r"tmp/.*|(dovecot|courier|maildir|subscriptions).*|archive_browser\.html|Mail/.*",
            wanted=r"(cur|new)/[^/]+|Mail/[^/]+\.mbox",
        ),
    ),
    "x": Format(
        lambda file: file.head.startswith(("window.YTD.", "Grailbird.")) or looks_like_json(file),
        ("twitter",),
        Export(
            landmark=r"(data/)?(account|manifest)\.js|data/js/tweet_index\.js",
            own=r"(data|assets|css|img|js|lib|\w+_media)/.*|[^/]*\.js|README\.txt|tweets\.csv"
            r"|(Your archive|index)\.html",
            wanted=r"(data/)?((community-|note-)?tweets?|direct-messages?(-group)?)(-part\d+)?\.js"
            r"|data/js/tweets/[^/]*\.js",
        ),
    ),
    "mastodon": Format(
        looks_like_json,
        export=Export(r"outbox\.json", r"(actor|likes|bookmarks)\.json|media_attachments/.*", r"outbox\.json"),
    ),
    "discord": Format(lambda file: looks_like_json(file) or looks_like_table(file) or file.head.startswith("=====")),
    "discord-package": Format(
        lambda file: looks_like_json(file) or looks_like_table(file),
        export=Export(
            landmark=r"([^/]+/)?c?\d+/channel\.json",
            own=r"README\.txt|[^/]+/.*\.json|[^/]+/\d+/.*\.csv|index\.json",
            wanted=r"([^/]+/)?c?\d+/messages\.(json|csv)",
        ),
    ),
    "telegram": Format(
        looks_like_json,
        export=Export(r"result\.json", r"(chats/chat_\d+|files|contacts|lists|stickers)/.*", r"result\.json"),
    ),
    "slack": Format(
        looks_like_json, export=Export(r"channels\.json", r".*\.json|__uploads/.*", r"[^/]+/\d{4}-\d\d-\d\d\.json")
    ),
    "messenger": Format(
        looks_like_json,
        ("instagram",),
        Export(
            landmark=r"(your_\w+/)?messages/\w+/[^/]+/message_\d+\.json",
            own=r"[^/]+/.*\.json|.*no-data\.txt|(your_\w+|messages)/.*",
            wanted=r".*/message_\d+\.json",
        ),
    ),
    "reddit": Format(
        lambda file: looks_like_json(file) or looks_like_table(file),
        export=Export(
            r"(comment|post)_(headers|votes)\.csv|subscribed_subreddits\.csv",
            r"[^/]*\.csv",
            r"(comments|posts|messages|messages_archive|chat_history)\.csv",
        ),
    ),
    "json": Format(looks_like_json, ("jsonl",)),
    "csv": Format(looks_like_table, ("tsv",)),
    "subtitles": Format(lambda file: "-->" in file.head or file.head.startswith("WEBVTT"), ("srt", "vtt")),
    "whatsapp": Format(
        _has_clock_time,
        export=Export(
            landmark=r"_chat\.txt|(?<=\.zip/)[^/]*WhatsApp[^/]*\.txt",
            own=r"[^/]*",  # what people attached
            wanted=r"_chat\.txt|[^/]*WhatsApp[^/]*\.txt",
        ),
    ),
    "irc": Format(lambda file: _has_clock_time(file) or file.head.startswith("<")),
    "html": Format(lambda file: file.head.startswith("<") or "htm" in file.suffix),
    "markdown": Format(lambda file: file.suffix in (".md", ".markdown", ".mdown"), ("md",)),
    "aozora": Format(lambda file: "底本：" in file.text or "［＃" in file.text),
    "gutenberg": Format(lambda file: "Project Gutenberg" in file.text or "PROJECT GUTENBERG" in file.text),
    "lyrics": Format(_might_be_lyrics, ("lrc", "genius")),
    "script": Format(lambda file: file.view(_has_labels), ("transcript",)),
    "text": Format(lambda file: True, ("txt",)),
}


@cache
def reader_of(name: str) -> Reader:
    return cast(Reader, import_module(f"burble.readers.{name.replace('-', '_')}"))


def table_reader(file: File) -> Reader | None:
    """For lyrics or a script that was saved as a table."""
    if looks_like_json(file):
        return reader_of("json")
    return reader_of("csv") if looks_like_table(file) else None


def format_of(file: File) -> str:
    return next(name for name, it in FORMATS.items() if it.might_be(file) and reader_of(name).recognises(file))
