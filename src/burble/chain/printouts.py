"""Turn a matrix as a program prints it into a plain table, or JSON. This, from R:

> P
     sun rain                    sun rain
[1,] 0.7  0.3         ->         0.7 0.3
[2,] 0.4  0.6                    0.4 0.6
"""

import json
import re
from contextlib import suppress

_PROMPT = re.compile(r"""(?m)^(?:>{1,3} .*|In \[\d+\]:.*|\[1\] ".*)\n|^Out ?\[\d+\]:""")  # and a title that R prints
_BRACKETED = re.compile(r"\s*+(?:\w++ *= *)?(?:[\w.]++\()?(\[[-+\d\s.,;/%eE[\]]++)\)?;?\s*+")
_R_NUMBER = re.compile(r"\[(?:\d+,|,\d+)\]")  # of a row or a column without a name
_HEAD = 4096  # characters in which a table begins
_MAX_NOTES = 12  # lines above it


def as_table_or_json(text: str) -> str:
    """Any other text is left as it is."""
    if _PROMPT.search(text[:_HEAD]):
        text = _PROMPT.sub("", text)
    return _of_columns(text) or _of_brackets(text) or text


def _of_brackets(text: str) -> str | None:
    """As Python, NumPy and MATLAB write it, perhaps under a title."""
    if text.lstrip().startswith("{"):
        return None
    start = text.rfind("\n", 0, text.find("[") + 1) + 1
    if text.count("\n", 0, start) > _MAX_NOTES:
        return None
    found = _BRACKETED.fullmatch(text, start)
    if not found or text.count("[") != text.count("]"):
        return None
    if text[:start].strip() and not re.match(r"\[\s*\[|.*;", found[1]):  # a text that ends in a reference, as [12]
        return None
    with suppress(ValueError, RecursionError):
        json.loads(found[1])
        return found[1]
    rows = found[1].split("]") if text.count("[") > 1 else re.split("[;\n]", found[1])
    return json.dumps([cells for row in rows if (cells := re.findall(r"[^\s,;[\]]+", row))])


def _of_columns(text: str) -> str | None:
    """As R writes it: each header is indented, and what is too wide for the screen goes on under another header."""
    text = " " + text  # a selection often misses the first indent
    if not re.search(r"(?m)^ +\S.*\n *\S+ +[-\d.]", text[:_HEAD]):
        return None
    blocks = _blocks([line for line in text.splitlines() if line.strip()])
    if not blocks or (len(blocks) == 1 and not _R_NUMBER.search(text[:_HEAD])):
        return None
    labels = [row[0] for row in blocks[0][1:]]
    if any([row[0] for row in block[1:]] != labels for block in blocks):
        return None
    header = [name for block in blocks for name in block[0]]
    rows = [[cell for block in blocks for cell in block[place][1:]] for place in range(1, len(labels) + 1)]
    if _R_NUMBER.fullmatch(header[0]) and _R_NUMBER.fullmatch(labels[0]):
        header, labels = ([name.strip("[,]") for name in names] for names in (header, labels))
    elif _R_NUMBER.fullmatch(header[0]) and len(header) == len(labels):
        header = labels
    elif _R_NUMBER.fullmatch(labels[0]) and len(header) == len(labels):
        labels = header
    return "\n".join(map("\t".join, [["", *header], *([label, *row] for label, row in zip(labels, rows, strict=True))]))


def _blocks(lines: list[str]) -> list[list[list[str]]]:
    """Each header with the rows under it, which have a label and then a number for each name."""
    blocks: list[list[list[str]]] = []
    header: list[str] = []
    for line in lines:
        cells = line.split()
        is_row = len(cells) == len(header) + 1 > 1 and all(
            re.fullmatch(r"[-+\d.e]+|NA|NaN", cell) for cell in cells[1:]
        )
        if not is_row:
            header = cells if line.startswith(" ") else []
        elif blocks and blocks[-1][0] is header:
            blocks[-1].append(cells)
        else:
            blocks.append([header, cells])
    return blocks
