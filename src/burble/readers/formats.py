"""The list of formats.

Each has a module of its name with `recognises(file)` and `read(file)`. The list holds only a cheap
first test, so that a module and its libraries are imported when a file may need them.
"""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from burble.readers.containers import is_car, is_zip
from burble.readers.files import File
from burble.readers.reasons import Records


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
    return is_zip(file.data)


def _is_json(file: File) -> bool:
    is_markovify_chain = file.head.startswith('[[["___BEGIN__"')
    return (
        is_markovify_chain
        or file.suffix in (".json", ".jsonl", ".ndjson")
        or (
            file.head.startswith(("{", "["))
            and re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*(,\s*"|\]\s*$)', file.head) is not None
        )
    )


def _is_table(file: File) -> bool:
    """By its name, or by a first line of bare column names, one of which is plainly the text."""
    line, _, rest = file.head.lower().partition("\n")
    cells = [cell.strip('"') for cell in line.replace(";", ",").replace("\t", ",").split(",")]
    names = {"text", "full_text", "content", "contents", "tweet", "message", "body"}
    names.add((file.options.column or "text").lower())
    is_header = len(cells) > 1 and ", " not in line and "; " not in line and not names.isdisjoint(cells)
    # In verse and prose, a space or a line end follows every comma.
    return file.suffix in (".csv", ".tsv") or (is_header and re.search(r"\t|[,;]\S", rest) is not None)


def _has_clock_time(file: File) -> bool:
    return re.search(r"\d(?:[:.]| h )\d\d", file.head[:400]) is not None


# The first format that recognises a file reads it. Binary ones lead, since the others decode the file.
FORMATS = {
    "epub": Format(lambda file: _is_zip(file) or file.suffix == ".epub"),
    "docx": Format(lambda file: _is_zip(file) or file.suffix == ".docx", ("word",)),
    "bluesky": Format(lambda file: is_car(file.data) or file.suffix == ".car", ("car",)),
    "x": Format(
        lambda file: file.head.startswith(("window.YTD.", "Grailbird.")) or _is_json(file),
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
        _is_json, export=Export(r"outbox\.json", r"(actor|likes|bookmarks)\.json|media_attachments/.*", r"outbox\.json")
    ),
    "discord": Format(lambda file: _is_json(file) or _is_table(file) or file.head.startswith("=====")),
    "discord-package": Format(
        lambda file: _is_json(file) or _is_table(file),
        export=Export(
            landmark=r"([^/]+/)?c?\d+/channel\.json",
            own=r"README\.txt|[^/]+/.*\.json|[^/]+/\d+/.*\.csv|index\.json",
            wanted=r"([^/]+/)?c?\d+/messages\.(json|csv)",
        ),
    ),
    "telegram": Format(
        _is_json, export=Export(r"result\.json", r"(chats/chat_\d+|files|contacts|lists|stickers)/.*", r"result\.json")
    ),
    "slack": Format(
        _is_json, export=Export(r"channels\.json", r".*\.json|__uploads/.*", r"[^/]+/\d{4}-\d\d-\d\d\.json")
    ),
    "messenger": Format(
        _is_json,
        ("instagram",),
        Export(
            landmark=r"(your_\w+/)?messages/\w+/[^/]+/message_\d+\.json",
            own=r"[^/]+/.*\.json|.*no-data\.txt|(your_\w+|messages)/.*",
            wanted=r".*/message_\d+\.json",
        ),
    ),
    "json": Format(_is_json, ("jsonl",)),
    "csv": Format(_is_table, ("tsv",)),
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
    "text": Format(lambda file: True, ("txt",)),
}


def reader_of(name: str) -> Reader:
    return cast(Reader, import_module(f"burble.readers.{name.replace('-', '_')}"))


def format_of(file: File) -> str:
    return next(name for name, it in FORMATS.items() if it.might_be(file) and reader_of(name).recognises(file))
