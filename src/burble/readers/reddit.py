"""Reddit: comments and posts from a dump in JSON Lines, or from the CSV files of one's own export."""

import re
from itertools import repeat
from typing import Any

from burble.readers.chat_marks import unmark
from burble.readers.files import File
from burble.readers.json import table_of
from burble.readers.parsing import first_of, has_keys, parse_json
from burble.readers.posts import cut, labelled_link, post, unescape, without
from burble.readers.reasons import LeftOut, Records
from burble.readers.tables import Table, is_json, named_columns, parse_csv

_GONE = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
_BOT_NAME = re.compile(r"AutoModerator|.*(?:[a-z\d]Bot|[_-](?i:bot)|-ModTeam)[_\d]*")
_BOT_NOTICE = re.compile(r"(?<!think )(?<!if )(?<!like )I(?: am|['’]m) a bot\b(?!\?)")
_QUOTE = re.compile(r"^ {0,3}>(?!!| ?\d|[:._<]).*(?:\n(?!\s*$).*)*", re.MULTILINE)  # it runs to a blank line
_CODE = re.compile(r"(?:\A|\n\n)(?: {4}.*\n?)+")
_TABLE = re.compile(r"^[^|\n]*+\|.*+\n[ |:]*+-[ |:-]*+$(?:\n.*\|.*)*", re.MULTILINE)
_PICTURE = re.compile(r"!\[\w{0,10}\]\([^()\s]*\)")
_LINK = re.compile(r"\[([^\[\]\n]*)\] ?\(((?:https?:|/|#|www\.)(?:[^()\n]|\([^()\n]*\))*+)\)")
_USER = re.compile(r"(?<![\w/])/?u/[\w\\-]{2,24}(?:[,:](?= )|['’]s\b)?")
_LINE_MARK = re.compile(r"^ {0,3}(?:#{1,6}(?= |[A-Z])|[*+-] |[*_-]{3,} *$) *", re.MULTILINE)
_RAISED = re.compile(r"(?<![\\^\d])(?!(?<=\w)\^\d)\^+(?:\(([^()\n]*)\)|(?=[^\W_]))")
_SPOILER = re.compile(r">!(.{0,1000}?)!<")
_ESCAPE = re.compile(r"\\(?<!¯.)(?=[^\w\s]|_)")  # but not the arm of a shrug


def recognises(file: File) -> bool:
    if not is_json(file):
        table = file.view(parse_csv)
        return _is_private(table) or table.has("subreddit", "body") or table.has("subreddit", "selftext")
    record = first_of(_records(file))
    return has_keys(record, "subreddit", "body") or has_keys(record, "subreddit", "selftext")


def read(file: File) -> Records:
    table = table_of(_records(file)) if is_json(file) else file.view(parse_csv)
    if not table.has("subreddit") and not _is_private(table):
        raise KeyError("subreddit")
    found = (table.find(name) for name in ("title", "selftext", "body", "message"))
    positions = named_columns(table, file) or [position for position in found if position is not None]
    authors = _optional(table, "author", "from", "username")
    kinds = repeat("private") if _is_private(table) else _optional(table, "subreddit_type")
    for texts, author, kind in zip(zip(*map(table.cells, positions), strict=True), authors, kinds, strict=False):
        if kind == "private" and not file.options.include_private:
            yield LeftOut.PRIVATE
        elif author and _BOT_NAME.fullmatch(author):
            yield LeftOut.BOT
        else:
            for text in filter(None, texts):
                if text in _GONE:
                    yield LeftOut.NOTICE
                elif " a bot" in text and _BOT_NOTICE.search(text):
                    yield LeftOut.BOT
                else:
                    yield post(text, None if author == "[deleted]" else author or None, file, _plain)


def _records(file: File) -> list[Any]:
    value = file.view(parse_json)
    return value if isinstance(value, list) else [value]


def _is_private(table: Table) -> bool:
    """Whether these are the messages or the chats of an export."""
    return table.has("permalink", "thread_id", "from", "body") or table.has("channel_url", "username", "message")


def _optional(table: Table, *names: str) -> Any:
    position = table.find(*names)
    return repeat(None) if position is None else table.cells(position)


def _plain(text: str, file: File) -> str:
    """Reddit's Markdown, by patterns: a Markdown parser takes twenty times as long as parsing the record."""
    text = unescape(unescape(text))  # dumps escape the entities that people typed once more
    if ">" in text:
        text = without(_QUOTE, _SPOILER.sub(r"\1", text), LeftOut.QUOTE, file, "")
    if "    " in text:
        text = without(_CODE, text, LeftOut.CODE, file, "\n\n")
    if "|" in text:
        text = without(_TABLE, text, LeftOut.CODE, file, "")
    if "](" in text or "] (" in text:
        text = without(_PICTURE, text, LeftOut.NOTE, file)
        text = _LINK.sub(lambda link: labelled_link(link[1], link[2], file), text)
    if "u/" in text:
        text = _USER.sub(lambda _: cut(LeftOut.MENTION, file), text)
    if "^" in text:
        text = _RAISED.sub(r"\1", text)
    text = unmark(_LINE_MARK.sub("", text), file)
    return _ESCAPE.sub("", text) if "\\" in text else text
