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
    SYMLINK = "links to other files and folders (name one to read it)"
    MODEL = "saved models"
    OUTPUT = "files that burble wrote"
    EXPORT_EXTRA = "other files of an export"
    STRAY_BYTE = "bytes that are not UTF-8"

    PRIVATE = "private messages (--include-private keeps them)"
    REPOST = "reposts and forwards"
    NOTICE = "system lines and placeholders"
    BOT = "messages from bots"
    SPAM = "mail in spam, trash or drafts"
    ENCRYPTED = "encrypted messages"
    PROMPT = "system prompts and tool results"
    NO_WORDS = "records with no words of their own"
    SHORTENED = "shortened copies of long posts"
    COLUMN = "other columns (--column picks them)"
    HEADER_ROW = "rows taken for a table's title or header"

    BOILERPLATE = "licence texts, credits and front matter"
    BLANK_PAGE = "pages with no text"
    HEADING = "headings and contents lists"
    MARGIN = "page headers, footers and numbers"
    ASIDE = "footnotes, comments, and hidden or deleted text"
    NOTE = "notes on pictures and sounds"
    DIRECTION = "stage directions and remarks in brackets"
    LABEL = "section labels, subjects and content warnings"
    TIME = "dates and times of entries"
    CODE = "code blocks"
    KEY = "private keys"
    QUOTE = "quotations of other messages"
    SIGNATURE = "signatures"
    ATTACHMENT = "attachments"
    MENTION = "@names and other mentions"
    ADDRESS = "links, e-mail addresses and phone numbers (--keep-links keeps them)"

    OTHER_AUTHOR = "documents by other authors"
    WITHOUT_AUTHOR = "documents by authors who were left out (--without-author)"
    EXCLUDED = "documents, lines and sentences that match --exclude"
    REPEAT = "repeated passages (--dedupe)"
    UNSAMPLED = "records and passages outside the sample (--sample)"


# What a reader yields: each document, and a reason for each thing that it passes over.
Records = Iterator[Document | LeftOut]
