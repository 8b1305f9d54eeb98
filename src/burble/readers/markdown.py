"""Markdown, rendered by a CommonMark parser and then read as a page."""

import re
from html import escape
from typing import TYPE_CHECKING

from burble.readers.files import File
from burble.readers.html import read_page
from burble.readers.reasons import LeftOut, Records

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?:#[^\n]*\n)*+[\w-]+ ?[:=].*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE
)
# What note-taking programs and site builders add to CommonMark. The group is what a reader would see.
_EXTENSIONS = re.compile(
    r"""(?=[!\[{=]) (?:
      \[\^[\w-]{1,40}\]:? | \[![A-Za-z]{1,20}\][+-]? | (?<=[-*+][ ])\[[ xX]\](?=[ ])  # footnote, alert, task
    | !\[\[[^\[\]\n]*\]\] | \[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\](?!\()              # embed, wiki link
    | \{\{[<%][^{}\n]*\}\} | \{%[^{}\n]*%\} | ==(\w[^=\n]{0,200})(?<=\S)== )          # template, highlight
    """,
    re.VERBOSE,
)
_PAUSE = re.compile(r"\w[,.!?][\"”’]?\s|[、。，]")
_CODE_SIGN = re.compile(r"[={}<>$#\\/]|\w[(_.]\w|\w\(\)| --?\w")
_LONE_TAGS = ("br", "img", "hr", "wbr", "input", "p")
_VERSE_LINE = 60  # characters: editors wrap prose wider than this


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    from markdown_it import MarkdownIt

    text, front_matters = _FRONT_MATTER.subn("", file.text.replace("\0", ""))
    file.count(LeftOut.BOILERPLATE, front_matters)
    text = _EXTENSIONS.sub(r"\1\2", text)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = parser.parse(text)
    tags = {*_LONE_TAGS, *re.findall(r"</(\w+)", text.lower())}
    for block in blocks:
        _keep_as_typed(block, tags)
    return read_page(parser.renderer.render(blocks, parser.options, {}), file)


def _keep_as_typed(block: "Token", tags: set[str]) -> None:
    """Keep indented writing, the line ends of verse, and a word such as <title> that hides what follows."""
    if block.type == "code_block" and _PAUSE.search(block.content) and not _CODE_SIGN.search(block.content):
        block.type, block.content = "html_block", f"<pre>{escape(block.content)}</pre>"
    is_verse = all(len(line) <= _VERSE_LINE for line in block.content.split("\n"))
    for token in block.children or ():
        if token.type == "softbreak" and is_verse:
            token.type = "hardbreak"
        elif token.type == "html_inline" and (word := re.fullmatch(r"<(\w+)>", token.content)):
            token.type = "html_inline" if word[1].lower() in tags else "text"
