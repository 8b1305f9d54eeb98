"""Markdown, rendered by a CommonMark parser and then read as a page."""

import re

from burble.readers.files import File
from burble.readers.html import read_page
from burble.readers.reasons import Records

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n[\w-]+ ?[:=].*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:?")


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    from markdown_it import MarkdownIt

    text = _FOOTNOTE_MARK.sub("", _FRONT_MATTER.sub("", file.text.replace("\0", "")))
    return read_page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text), file)
