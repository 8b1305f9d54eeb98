"""HTML to text: a paragraph to a line, blank lines between them, and a single line end for each <br>."""

import re
from collections import Counter
from html.parser import HTMLParser

from burble.readers.files import File
from burble.readers.reasons import LeftOut
from burble.text.layout import join_paragraphs

_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "blockquote", "pre", "hr", "h1", "ul", "ol", "dl", "table", "caption"),
    *("section", "article", "aside", "header", "main", "figure", "address", "details", "summary", "center"),
}
_EMPTY = {"br", "hr", "img", "meta", "link", "input", "area", "base", "col", "embed", "source", "track", "wbr"}
# An open element that is ended by the start of another, with no end tag of its own.
_ENDED_BY = {
    "p": _BLOCKS,
    "h1": {"p", "h1"},
    "li": {"li"},
    "td": {"td", "tr"},
    "tr": {"tr"},
    "rt": {"rt", "rp"},
    "rp": {"rt", "rp"},
}
_ALIASES = {**dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), "h1"), "th": "td"}
_UNWRITTEN = {"script", "style", "template", "svg", "math", "iframe", "object", "rt", "rp"}
_ASIDES = {"title", "noscript", "footer", "button", "select", "textarea", "label", "del"}
_PAGE_PARTS = {
    **dict.fromkeys(("h1", "nav", "header", "title"), LeftOut.HEADING),
    "figcaption": LeftOut.NOTE,
    "aside": LeftOut.ASIDE,
    "footer": LeftOut.MARGIN,
}
_ASIDE_ROLES = {
    *("pagenum", "pageno", "pagebreak", "doc-pagebreak", "noteref", "doc-noteref", "fnanchor", "linenum"),
    *("toc", "doc-toc", "navigation", "titlepage", "copyright-page", "mw-editsection", "quote-inline"),
    *("footnote-ref", "footnote-back", "doc-backlink", "[hidden]"),
}
_VERSE_LINE = re.compile(r"line|verse|i\d+|indent\d+")
_NOT_SHOWN = re.compile(r"display\s*:\s*none")


def page_text(markup: str, file: File) -> tuple[str, list[LeftOut]]:
    """What a page says, and what was left out of it: headings, navigation, captions and code."""
    parser = _Parser(is_page=True)
    text = parser.text_of(markup)
    if parser.rawdata.strip():
        raise file.error(f"is cut short inside a tag or comment that opens at line {parser.getpos()[0]:,}.")
    return text, parser.left_out


def fragment_text(markup: str, file: File | None = None) -> str:
    """What a post says. Its headings and links are part of that."""
    parser = _Parser(is_page=False)
    text = parser.text_of(markup) + parser.rawdata
    if file:
        for reason in parser.left_out:
            file.count(reason)
    return text


class _Parser(HTMLParser):
    def __init__(self, is_page: bool) -> None:
        super().__init__()
        self.is_page = is_page
        self.left_out: list[LeftOut] = []
        self.paragraphs: list[str] = []
        self.pieces: list[str] = []  # of the paragraph that is being read
        self.linked = 0  # how many of its characters are in links or time stamps
        self.in_link = False
        self.open_tags: list[str] = []
        self.verse_lines: set[int] = set()  # depths of the open elements that are one line each
        self.inside: Counter[str] = Counter()
        self.skipped_depth: int | None = None

    def text_of(self, markup: str) -> str:
        # A last tag flushes the text. close() would too, but takes quadratic time over unclosed tags.
        self.feed(markup + "\n")
        if not self.rawdata.startswith("<"):
            self.feed("<br>")
        self._end_paragraph()
        return join_paragraphs(self.paragraphs) if self.is_page else "\n\n".join(filter(None, self.paragraphs))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = _ALIASES.get(tag, tag)
        while self.open_tags and tag in _ENDED_BY.get(self.open_tags[-1], ()):
            self._close_innermost()
        depth = len(self.open_tags)
        if tag in ("main", "article") and self._is_in_wrapper(tag):
            self.skipped_depth = None
        if self.skipped_depth is None:
            roles = _roles(attrs) if attrs else []
            if tag not in _EMPTY and self._skips(tag, roles):
                self.skipped_depth = depth
            if roles and tag in ("div", "span") and any(map(_VERSE_LINE.fullmatch, roles)):
                self.verse_lines.add(depth)
            elif tag in _BLOCKS:
                self._end_paragraph()
            elif tag in ("br", "td"):
                self.pieces.append("\n" if tag == "br" else " ")
        if tag not in _EMPTY:
            self.open_tags.append(tag)
            self.inside[tag] += 1
        if tag == "a":
            self.in_link = any(name == "href" for name, _ in attrs)

    def handle_endtag(self, tag: str) -> None:
        tag = _ALIASES.get(tag, tag)
        if self.inside[tag]:
            while self._close_innermost() != tag:
                pass

    def handle_data(self, data: str) -> None:
        if self.skipped_depth is None:
            self.pieces.append(data if self.inside["pre"] else data.replace("\n", " "))
            if self.in_link or "time" in self.open_tags[-1:]:
                self.linked += len(data.strip())

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Treat "<![...>" as a comment, as browsers do. Some versions of Python raise on it."""
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def _is_in_wrapper(self, tag: str) -> bool:
        """Whether what is being skipped turns out to hold the page's text, as <div class="toc"> can."""
        return self.skipped_depth is not None and (tag == "main" or self.open_tags[self.skipped_depth] == "div")

    def _skips(self, tag: str, roles: list[str]) -> bool:
        if self.is_page and tag in _PAGE_PARTS:
            self.left_out.append(_PAGE_PARTS[tag])
        elif tag == "code" and self.inside["pre"]:
            self.left_out.append(LeftOut.CODE)
        elif tag in _ASIDES or (roles and _has_role_of_aside(tag, roles)):
            self.left_out.append(LeftOut.ASIDE)
        else:
            return tag in _UNWRITTEN
        return True

    def _close_innermost(self) -> str:
        tag = self.open_tags.pop()
        depth = len(self.open_tags)
        self.inside[tag] -= 1
        self.in_link &= tag != "a"
        if depth in self.verse_lines:
            self.verse_lines.remove(depth)
            self.pieces.append("\v")
        elif tag in _BLOCKS and self.skipped_depth is None:
            self._end_paragraph()
        if depth == self.skipped_depth:
            self.skipped_depth = None
        return tag

    def _end_paragraph(self) -> None:
        if not self.pieces:
            return
        # A verse line ends once, whether or not a <br> ends it too.
        written = "".join(self.pieces)
        verses = [verse.strip() for verse in written.split("\v")]
        text = "\n".join([" ".join(line.split()) for verse in verses for line in verse.split("\n")]).strip()
        if self.is_page and text and self.linked > 0.8 * len(text):
            self.left_out.append(LeftOut.HEADING)
        elif text or "\n" in written or "\xa0" in written:  # editors write an empty line in these ways
            self.paragraphs.append(text)
        self.pieces, self.linked = [], 0


def _has_role_of_aside(tag: str, roles: list[str]) -> bool:
    if tag in ("html", "body", "main"):  # their classes describe the site's layout
        return False
    return not _ASIDE_ROLES.isdisjoint(roles) or (tag == "sup" and "reference" in roles)


def _roles(attrs: list[tuple[str, str | None]]) -> list[str]:
    """The words that say what an element is for."""
    words = []
    for name, value in attrs:
        if name in ("class", "epub:type", "role"):
            words += (value or "").split()
        elif name == "hidden" or (name == "style" and _NOT_SHOWN.search(value or "")):
            words.append("[hidden]")
    return words
