"""Word documents: the paragraphs of the body, without headings, deleted text, comments or footnotes."""

import posixpath
import re
from typing import TYPE_CHECKING

from burble.readers.containers import is_word
from burble.readers.files import File
from burble.readers.gutenberg import any_book
from burble.readers.parsing import xml_events
from burble.readers.reasons import LeftOut, Records
from burble.text.layout import join_paragraphs

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_HEADING_STYLE = re.compile(r"(?i)heading ?\d|title|subtitle|toc ?(?:\d|heading)|caption|author|date")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Text that is there a second time: before it was moved, for older programs, or as a reading aid.
_REPEATS = ("moveFrom", "Fallback", "rt")
_ASIDES = {
    **dict.fromkeys(("delText", "footnoteReference", "endnoteReference", "commentReference"), LeftOut.ASIDE),
    **dict.fromkeys(("headerReference", "footerReference"), LeftOut.MARGIN),
}


def recognises(file: File) -> bool:
    return is_word(file.source, file.zip.namelist())


def read(file: File) -> Records:
    body = _related(file, "", "officeDocument") or "word/document.xml"
    heading_styles = _heading_styles(file, _related(file, body, "styles") or "word/styles.xml")
    paragraphs = []
    unfinished: list[list[str]] = []  # a text box puts paragraphs inside a paragraph
    unwanted: dict[int, LeftOut] = {}  # by depth in `unfinished`
    repeats = 0
    for opens, tag, element in xml_events(file.member(body)):
        if tag in _REPEATS:
            repeats += 1 if opens else -1
        elif repeats or (opens and tag != "p"):
            continue
        elif opens:
            unfinished.append([])
        elif tag == "p":
            if reason := unwanted.pop(len(unfinished), None):
                unfinished[-1].clear()
                yield reason
            paragraphs.append("".join(unfinished.pop()).strip())
            element.clear()
        elif tag == "t" and unfinished:
            unfinished[-1].append(element.text or "")
        elif tag in _CHARACTERS and unfinished:
            unfinished[-1].append(_CHARACTERS[tag])
        elif tag in _ASIDES:
            yield _ASIDES[tag]
        elif tag == "pStyle":
            style = _attribute(element, "val")
            if style in heading_styles or _HEADING_STYLE.fullmatch(style):
                unwanted[len(unfinished)] = LeftOut.HEADING
            elif style == "SourceCode":
                unwanted[len(unfinished)] = LeftOut.CODE
    yield from any_book(join_paragraphs(paragraphs), file)


def _related(file: File, part: str, kind: str) -> str | None:
    """The name of the part of this kind that another refers to. Word on the web calls the body document2.xml."""
    folder, name = posixpath.split(part)
    relations = posixpath.join(folder, "_rels", f"{name}.rels")
    if relations not in file.zip.namelist():
        return None
    for _, _, relation in xml_events(file.member(relations)):
        if relation.get("Type", "").endswith(f"/{kind}"):
            return posixpath.normpath(posixpath.join(folder, relation.attrib["Target"])).lstrip("/")
    return None


def _heading_styles(file: File, styles: str) -> set[str]:
    """A style's id is in the writer's language, but its name is always in English."""
    if styles not in file.zip.namelist():
        return set()
    return {
        _attribute(style, "styleId")
        for opens, tag, style in xml_events(file.member(styles))
        if tag == "style" and not opens
        for name in style.findall("{*}name")
        if _HEADING_STYLE.fullmatch(_attribute(name, "val"))
    }


def _attribute(element: "Element", name: str) -> str:
    # The namespace differs between the transitional and strict forms of the format.
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
