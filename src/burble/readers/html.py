"""A web page, or a book as one HTML file."""

import re

from burble.readers.files import File
from burble.readers.gutenberg import any_book
from burble.readers.reasons import Records

_OPENING = (
    r"(?is)<(?:!doctype html|html[\s>]|head>|body[\s>]|\?xml .*<html"
    r"|(?:p|div|h[1-6]|article|section|main|meta|title|ul)[ >].*</)"  # a part of a page
)
_CHAT_CLASSES = ('class="chatlog"', 'class="message default clearfix')  # DiscordChatExporter, Telegram


def recognises(file: File) -> bool:
    head = file.head.rpartition("-->")[2].lstrip() if file.head.startswith("<!--") else file.head
    opens_with_tag = any(re.match(_OPENING, start) for start in (file.head, head))
    return file.suffix in (".html", ".htm", ".xhtml") or (opens_with_tag and file.suffix != ".md")


def read(file: File) -> Records:
    is_chat = any(mark in file.text for mark in _CHAT_CLASSES) or re.fullmatch(r"message_\d+\.html", file.name)
    if is_chat and not file.options.format:
        raise file.error(
            "is a chat exported as HTML, where names and times are mixed with the text. Export it as JSON, "
            "or give --format html to read it as a page."
        )
    return read_page(file.text, file)


def read_page(markup: str, file: File) -> Records:
    from burble.readers.markup import page_text

    text, left_out = page_text(markup, file)
    yield from left_out
    yield from any_book(text, file)
