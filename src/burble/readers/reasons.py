"""Why something in a source is not learned."""

from collections.abc import Iterator
from enum import StrEnum

from burble.text.documents import Document


class LeftOut(StrEnum):
    """Each reads well after a count: "3 reposts and forwards"."""

    NOT_TEXT = "pictures and other files that hold no text"
    UNSUPPORTED = "files of a kind that burble does not read"
    EMPTY_FILE = "empty files"
    HIDDEN = "hidden files and folders"
    SETTINGS = "files of settings and keys"
    MODEL = "saved models"
    EXPORT_EXTRA = "other files of an export"
    PRIVATE = "private messages (--include-private keeps them)"
    REPOST = "reposts and forwards"
    NOTICE = "system lines and placeholders"
    BOT = "messages from bots"
    NO_WORDS = "records with no words of their own"
    SHORTENED = "shortened copies of long posts"
    OTHER_AUTHOR = "documents by other authors"
    BOILERPLATE = "licence texts and credits"
    HEADING = "headings and contents lists"
    NOTE = "notes on pictures and sounds"
    CODE = "code blocks"


# What a reader yields: each document, and a reason for each thing that it passes over.
Records = Iterator[Document | LeftOut]
