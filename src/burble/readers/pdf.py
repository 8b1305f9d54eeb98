"""PDF with a text layer. PDFium gives each page's lines with their places, and `pages` makes paragraphs of them."""

import re
from collections.abc import Iterator
from threading import Lock
from typing import Any

from burble.errors import counted
from burble.extras import needing
from burble.limits import check_time
from burble.readers.files import File, NotRead
from burble.readers.gutenberg import any_book
from burble.readers.pages import Line, paragraphs_of
from burble.readers.reasons import LeftOut, Records
from burble.text.layout import join_paragraphs

_ONE_AT_A_TIME = Lock()  # PDFium is not safe to call from two threads, even on different files
# PDFium joins a word that is broken at a line's end, and leaves a mark where the hyphen was.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*\ufffe|[^\r\n]*\S)?")


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    with needing("formats"):
        import pypdfium2

    try:
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(file.data) as document:
            pages = [list(_lines(page, file)) for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise NotRead(file.label, "is locked with a password. Save a copy without one.") from None
        raise NotRead(file.label, "is cut short or damaged, or is not a PDF. Download it again.") from None
    if not any(pages):
        raise NotRead(file.label, "has no text in it, so it may be a scan. Run OCR on it first.")
    if blank := pages.count([]):
        file.count(LeftOut.BLANK_PAGE, blank)
        if blank > len(pages) / 2:
            file.job.warnings.append(f"{file.label} has no text on {counted(blank, 'page')}, which may be scans.")
    yield from any_book(join_paragraphs(paragraphs_of(pages, file)), file)


def _lines(page: Any, file: File) -> Iterator[Line]:
    from pypdfium2 import raw

    check_time()
    layer = page.get_textpage()
    text = layer.get_text_range(errors="replace")
    file.job.spend(file.source, len(text))
    pairs = 0  # PDFium counts a character beyond U+FFFF as two
    for line in _LINE.finditer(text):
        start = line.start() + pairs
        if not line[0].isascii():
            pairs += len(line[0].encode("utf-16-le")) // 2 - len(line[0])
        first, last = (
            max(raw.FPDFText_GetCharIndexFromTextIndex(layer, place), 0) for place in (start, line.end() + pairs - 1)
        )
        left, bottom, _, top = layer.get_charbox(first, loose=True)
        yield Line(
            line[0].replace("\ufffe", "\xad"), left, layer.get_charbox(last, loose=True)[2], bottom, top - bottom
        )
    page.close()
