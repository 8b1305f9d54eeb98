"""EPUB 2 and 3: the chapters in the order of the spine, as one document."""

import posixpath
from urllib.parse import unquote

from burble.readers.containers import EPUB_INDEX
from burble.readers.files import File
from burble.readers.gutenberg import any_book
from burble.readers.parsing import xml_events
from burble.readers.reasons import LeftOut, Records


def recognises(file: File) -> bool:
    return EPUB_INDEX in file.zip.namelist()


def read(file: File) -> Records:
    from burble.readers.markup import page_text

    locked = set()
    if "META-INF/encryption.xml" in file.zip.namelist():  # it lists scrambled fonts too, which do no harm
        encrypted = _attributes(file.member("META-INF/encryption.xml"), "CipherReference")
        locked = {unquote(reference["URI"]) for reference in encrypted}
    texts = []
    for path in _spine(file):
        if path is None:
            yield LeftOut.HEADING
        elif path in locked:
            raise file.error("is locked with DRM, so its text cannot be read.")
        else:
            chapter = file.member(path)
            text, left_out = page_text(chapter.text, chapter)
            texts.append(text)
            yield from left_out
    # Joined before they are cleaned, because a licence can run over several chapters.
    yield from any_book("\n\n".join(filter(None, texts)), file)


def _spine(file: File) -> list[str | None]:
    """The path of each chapter, and None for a table of contents."""
    package_path = _attributes(file.member(EPUB_INDEX), "rootfile")[0]["full-path"]
    package = file.member(package_path)
    items = {item["id"]: item for item in _attributes(package, "item")}
    contents = {it["href"] for it in _attributes(package, "reference") if it.get("type") == "toc"}
    chapters = [items[reference["idref"]] for reference in _attributes(package, "itemref")]
    return [
        None
        if "nav" in item.get("properties", "").split() or item["href"] in contents
        else posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item["href"])))
        for item in chapters
        if "image" not in item.get("media-type", "")
    ]


def _attributes(file: File, name: str) -> list[dict[str, str]]:
    return [element.attrib for opens, tag, element in xml_events(file) if opens and tag == name]
