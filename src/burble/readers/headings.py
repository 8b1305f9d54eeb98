"""Find the headings and contents lists of a plain-text book, where only their look shows them."""

import re

_BLANK_LINES = re.compile(r"(\n(?:[ \t]*+\n)+)")
_NUMBER = (
    r"(?:\d+|[IVXLC]+|(?i:(?:the )?(?:(?:twenty|thirty|forty|fifty)-?)?(?:one|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|first|second|third|\w+th|last|premier|primero)))"
)
_DIVISION = (
    "(?i:chapter|book|part|volume|vol\\.|letter|act|scene|canto|stave|section|adventure"
    "|chapitre|livre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|глава|часть)"
)
_NUMBERED = re.compile(
    rf"(?:(?P<division>{_DIVISION}) +{_NUMBER}(?:$|[.:—-]|\s+[^\sa-z]|\s\s)"
    r"|[IVXLC]+(?:\.?$|\.\s+(?!\w\.)[^\sa-z])|\d+\.?$)"
)
_PAGE_NUMBER = re.compile(r"(?:  |\.\.|\. \. )[ .]?(?:\d{1,4}|[ivxl]{1,6}|Page|PAGE)$")
_CONTENTS = re.compile(r"(?i)(?:table of |list of )?(?:contents|illustrations)[.:]?|index\.?|inhalt\.?")
_BYLINE = re.compile(r"(?:(?:WORDS|MUSIC|\w+ED) )?(?:BY|FROM) ")
_MINOR_WORDS = {"with", "from", "into", "upon", "over", "that", "under", "about"}
_QUOTES = "\"'`“‘«»„("
_LINE = 80


def without_headings(text: str) -> tuple[str, int]:
    """The text, and how many headings and contents entries were taken out."""
    parts = _BLANK_LINES.split("\n\n\n" + text)
    has_case = not text.isupper()
    kept = []
    is_heading = True
    contents: set[str] = set()  # the entries so far, while a contents list lasts
    for gap, block in zip(parts[1::2], parts[2::2], strict=True):
        if not (words := block.strip()):
            continue
        opens_contents = len(words) < _LINE and _CONTENTS.fullmatch(words) is not None
        is_heading = (
            opens_contents
            or _is_heading(words, is_heading or gap.count("\n") > 2, has_case)
            or (bool(contents) and all(map(_is_title, words.split("\n"))))
        )
        # The list ends where the book starts, or where one of its entries comes again as a heading.
        if opens_contents or (contents and is_heading and words not in contents):
            contents.add(words)
        elif contents:
            contents.clear()
        kept.append("" if is_heading else gap + block)
    return "".join(kept), kept.count("")


def _is_heading(block: str, stands_apart: bool, has_case: bool) -> bool:
    if block[0] in _QUOTES:
        return False
    first = block.partition("\n")[0].rstrip()
    if first != block and _is_list(block, first):
        return True
    if len(block) > 3 * _LINE:
        return False
    if numbered := _NUMBERED.match(first):
        # A numbered stanza or paragraph runs on in lower case.
        is_labelled = bool(numbered["division"]) and len(block) <= _LINE
        return is_labelled or block.rstrip(".").isdigit() or all(map(_is_title, block.split("\n")))
    if block.isupper() and _is_cased(block):
        is_sentence = not stands_apart and _is_sentence(block, first)
        return has_case and not is_sentence and not block.endswith(("!", "?", *_QUOTES, "”", "’"))
    if not block.strip("*-=. \n"):
        return True
    if first != block:
        return False
    is_closed = block[-1] in ".!?,:—-”’\"'" and not block.lower().startswith(("by ", "or, "))
    return (stands_apart and not is_closed and _is_title(block)) or bool(_PAGE_NUMBER.search(block))


def _is_sentence(block: str, first: str) -> bool:
    """Whether capitals are a telegram or a sign: words with a full stop, wrapped if they are long, and no byline."""
    is_wrapped = first == block or len(first) > _LINE / 2
    return block.endswith(".") and block.count(" ") >= 2 and is_wrapped and not _BYLINE.match(block)


def _is_list(block: str, first: str) -> bool:
    """Whether most lines are contents entries. The first is tested alone, to pass over prose quickly."""
    if not (_NUMBERED.match(first) or _PAGE_NUMBER.search(first[-12:]) or first.lower() == "page"):
        return False
    lines = [line.strip() for line in block.split("\n")]
    entries = sum(bool(_NUMBERED.match(line) or _PAGE_NUMBER.search(line[-12:])) for line in lines)
    return entries > 0.6 * len(lines)


def _is_title(line: str) -> bool:
    """Whether the line is short, with its longer words capitalised."""
    words = line.split()
    return (
        len(line.strip()) <= _LINE
        and not any(len(word) > 3 and word[0].islower() and word not in _MINOR_WORDS for word in words)
        and (len(words) == 1 or any(word[0].isupper() for word in words[1:]))
        and _is_cased(line)
    )


def _is_cased(text: str) -> bool:
    """Whether every letter has a case. For `str.isupper`, one "Q" makes a line of Chinese upper case."""
    return all(letter.isupper() or letter.islower() for letter in filter(str.isalpha, text))
