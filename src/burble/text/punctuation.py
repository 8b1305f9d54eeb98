"""Judge a text by its punctuation: whether its marks balance, and whether it is shaped like a sentence."""

import re
from functools import lru_cache

from burble.text.documents import Document
from burble.text.passages import split_passages
from burble.text.scripts import has_unspaced
from burble.text.sentences import ends_sentence

__all__ = ["ends_sentence", "is_balanced", "is_final", "leaves_one_open", "starts_sentence"]

_MARK = re.compile("[][(){}\"'`“”„‘’‚«»‹›「」『』（）［］【】《》〈〉〔〕]")
_ELISION = re.compile(
    r"(?i)\d|(?:t(?:is|was|were|will|would|wixt|ween|il|ill)|em|n|cause|cos|bout|round|gainst|neath|mid|midst"
    r"|mongst|fore|ere|scap\w*)\b"
)
_EYES = re.compile(r"[:;=]['-]?[()]{0,8}\Z")

# Marks whose direction shows only in their place are rewritten as these, which no text can hold as marks.
_DOUBLE_OPEN, _DOUBLE_CLOSE, _SINGLE_OPEN, _SINGLE_CLOSE = "dDsS"
_MAYBE_OPEN, _MAYBE_CLOSE = "mM"  # 'tis and dogs' may be apostrophes
_REVERSED = {"”": "“", "»": "g", "›": "h"}  # as Swedish and German open a quotation
_OPENERS = '([{“„‚«‹「『（［【《〈〔"gh' + _DOUBLE_OPEN + _SINGLE_OPEN
_OPENED_BY = dict(zip(")]}»›«‹」』）］】》〉〕“‘", "([{«‹gh「『（［【《〈〔„‚", strict=True)) | {
    "”": '“„"' + _DOUBLE_OPEN,
    '"': '"' + _DOUBLE_OPEN,
    _DOUBLE_CLOSE: '"“„' + _DOUBLE_OPEN,
    _SINGLE_CLOSE: _SINGLE_OPEN,
    _MAYBE_CLOSE: _SINGLE_OPEN,
}
_MAX_READINGS = 16


def is_balanced(text: str) -> bool:
    """Whether every quote and bracket that opens also closes, properly nested. Apostrophes do not count."""
    return "" in _readings(_roles(text))


def leaves_one_open(text: str) -> bool:
    """Whether one more closing mark could balance the text."""
    return 1 in map(len, _readings(_roles(text)))


def is_final(token: str) -> bool:
    """Whether a sentence ends with this token, as it does not with "Mr."."""
    if not ends_sentence(token):
        return False
    return len(token) > 6 or len(split_passages(Document(f"Go and ask {token} Smith will come."), "sentence")[0]) > 1


def starts_sentence(text: str) -> bool:
    first = text.lstrip("\"'`“‘„«([_*—–- ")[:1]
    return not first.islower() and first not in ",;:)"


def _roles(text: str) -> str:
    return "".join([_role(text, mark.start()) for mark in _MARK.finditer(text)])


def _role(text: str, place: int) -> str:
    """What the mark at this place does, as one character; nothing for an apostrophe or a smiley's mouth."""
    mark, before, after = text[place], text[place - 1 : place] or " ", text[place + 1 : place + 2] or " "
    leads = not after.isspace() and (before.isspace() or before in "([{“‘")
    leads_word = leads or (after.isalnum() and not before.isalnum())
    if mark in "'’‘`":
        if before.isalnum() and after.isalnum():
            return {"‘": _SINGLE_OPEN, "’": _SINGLE_CLOSE}.get(mark, "") if has_unspaced(before) else ""
        if leads_word and mark != "’":
            return _MAYBE_OPEN if mark == "`" or _ELISION.match(text, place + 1) else _SINGLE_OPEN
        if mark in "‘`":
            return mark.strip("`")
        return _MAYBE_CLOSE if leads_word or before.isalnum() or after in "()" else _SINGLE_CLOSE
    if mark == '"' and not has_unspaced(before + after):
        if leads_word:
            return _DOUBLE_OPEN
        return mark if before.isspace() or after.isalnum() else _DOUBLE_CLOSE
    if mark in "()[]" and not after.isalnum() and _EYES.search(text, max(0, place - 10), place):
        return ""
    return _REVERSED[mark] if mark in _REVERSED and leads and after.isalnum() else mark


@lru_cache(maxsize=4096)
def _readings(roles: str) -> frozenset[str]:
    """The marks that are left open, for each way to read the doubtful ones in which all nest."""
    readings = {""}
    for role in roles:
        closed = {stack[:-1] for stack in readings if stack and stack[-1] in _OPENED_BY.get(role, "")}
        if role == _MAYBE_OPEN:
            readings |= {stack + _SINGLE_OPEN for stack in readings}
        elif role == _MAYBE_CLOSE:
            readings |= closed
        else:
            readings = closed or {stack + role for stack in readings if role in _OPENERS}
        readings = set(sorted(readings, key=lambda stack: (len(stack), stack))[:_MAX_READINGS])
    return frozenset(readings)
