"""Work out how taking a suggestion changes the text around the caret, with the source's own spacing and capitals.

text          suggestion             removes   inserts
"ate an"      anchor                           " anchor "
"ate an anc"  anchor, completing     "anc"     "anchor "
"It is. “"    the                              "The "
"""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from burble.model import Model, snapshot_of
from burble.text.lexicon import without_punctuation
from burble.text.punctuation import is_final
from burble.text.scripts import has_unspaced
from burble.text.tokens import Tokenizer
from burble.web.schemas import Suggestion, Suggestions

_OPENING, _CLOSING = "([{“‘„«¿¡\"'", ".,;:!?…)]}”»،؟।"
_PASSAGES_SAMPLED = 1_000
_WORD_END = re.compile(r"\w*(?:['’-]\w+)*")


class _Conventions(NamedTuple):
    """How a source is written. French, for one, has a space inside « and » and before a question mark."""

    opening_marks: str  # that have no space after them
    closing_marks: str  # that have none before them
    has_capitals: bool


def suggested_edits(model: Model, text: str, after: str, count: int, order: int) -> Suggestions:
    conventions = snapshot_of(model).cache.get("conventions", lambda: _conventions(model))
    found = model.suggest(text, count, order=order)
    rest = _rest_of_word(text, after)
    if rest:  # the letters before the caret are no word, so nothing follows them
        found = [each for each in found if each.completes]
        found = found or model.suggest(f"{text}{rest} ", count, order=order)
    suggestions = [_edit(*each, each.completes, text, rest, after[len(rest) :], conventions) for each in found]
    return {"suggestions": suggestions, "closing_marks": conventions.closing_marks}


def _edit(
    word: str, probability: float, completes: bool, text: str, rest: str, after: str, conventions: _Conventions
) -> Suggestion:
    """`rest` is the part of a word that stands after the caret, and `after` what follows that."""
    is_mark = not word.strip(conventions.closing_marks)
    removes = ""
    if completes:
        removes = _begun(text, word)
        if not word[-1].isalnum() and after.startswith(word[-1]):  # as the stop of "Mr." may be there already
            rest, after = rest + after[0], after[1:]
    elif is_mark:
        removes = text[len(text.rstrip(" ")) :]
    kept = "" if completes else rest
    before = text.removesuffix(removes) + kept
    is_capital = removes[:1].isupper() or (conventions.has_capitals and _opens_sentence(before))
    spelt = word[0].upper() + word[1:] if is_capital and word.islower() else word
    is_unspaced = has_unspaced(before[-1:] + word)
    has_lead = not (completes or is_mark or is_unspaced or _opens_word(before, conventions))
    has_trail = not (is_unspaced or after.startswith((" ", *conventions.closing_marks)))
    return {
        "text": word,
        "probability": probability,
        "completes": completes,
        "removes": removes,
        "removes_after": rest,
        "inserts": kept + (" " if has_lead else "") + spelt + (" " if has_trail else ""),
    }


def _last_token(text: str) -> str:
    """Nothing, after a space."""
    return Tokenizer().tokens([text[-200:]])[0][-1] if text[-1:].strip() else ""


def _begun(text: str, word: str) -> str:
    """The end of the text that a completion takes the place of. A quote before it stays."""
    token = _last_token(text)
    opening = token[: token.index(without_punctuation([token])[0])]
    return token.removeprefix(opening.removesuffix(word[0]))  # the mark of "#tag" is the word's own


def _rest_of_word(text: str, after: str) -> str:
    match = _WORD_END.match(after)
    is_inside = match and text[-1:].isalnum() and not has_unspaced(text[-1:] + match[0])
    return match[0] if match and is_inside else ""


def _opens_word(before: str, conventions: _Conventions) -> bool:
    """Whether a word can follow with no space. A quote that touches the word before it is a closing one."""
    return not _last_token(before).strip(conventions.opening_marks) or before.endswith(("(", "[", "—"))


def _opens_sentence(before: str) -> bool:
    line = before.rpartition("\n")[2].rstrip(_OPENING + " ")
    return not line or is_final(_last_token(line))


def _conventions(model: Model) -> _Conventions:
    texts = [passage.text[:1_000] for passage in islice(model.passages(), _PASSAGES_SAMPLED)]
    words = " ".join(texts).split()
    alone = Counter(word for word in words if len(word) == 1)
    first = Counter(word[0] for word in words if len(word) > 1)
    last = Counter(word[-1] for word in words if len(word) > 1)
    initials = [text.lstrip(_OPENING + " ")[:1] for text in texts]
    return _Conventions(
        "".join(mark for mark in _OPENING if first[mark] >= alone[mark]),
        "".join(mark for mark in _CLOSING if last[mark] >= alone[mark]),
        sum(map(str.isupper, initials)) > sum(map(str.islower, initials)),
    )
