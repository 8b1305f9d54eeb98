"""Japanese books from Aozora Bunko, without their readings, typesetting notes, legend and credits."""

import re

from burble.readers.files import File
from burble.readers.reasons import LeftOut, Records
from burble.readers.text import whole_document

_LEGEND = re.compile(r"\A(?:.*\n){1,12}?-{20,} *\n(?:.*\n){1,40}?-{20,} *\n")
_HEADING = re.compile(r"^.*見出し(?:終わり)?］.*\n?", re.MULTILINE)
_MARKUP = re.compile(r"《[^《》\n]*》|｜|※?［＃(?:[^［］\n]|［[^［］\n]*］)*+］")


def recognises(file: File) -> bool:
    return "［＃" in file.text or ("\n底本：" in file.text and "青空文庫" in file.text)


def read(file: File) -> Records:
    text, has_credits, _ = file.text.partition("\n底本：")
    text, legends = _LEGEND.subn("", text)
    text, headings = _HEADING.subn("", text) if "見出し" in text else (text, 0)
    yield from [LeftOut.BOILERPLATE] * (legends + bool(has_credits)) + [LeftOut.HEADING] * headings
    text, notes = _MARKUP.subn("", text)
    file.count(LeftOut.ASIDE, notes)
    yield from whole_document(text, file)
