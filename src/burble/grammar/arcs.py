"""Label the gaps of a sentence from a spaCy parse.

A gap's label lists the dependency arcs that cross it. In "When she came into the room, he left":

    after "When"     a conjunction waits for its verb, and that clause waits for a main verb
    after "into"     a preposition waits for its object, and the clause still waits for a main verb
    after "room,"    only the main verb is owed

Two gaps with one label can be spliced: what follows either one pays what the other owes.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, TypeAlias
from zlib import crc32

import numpy as np

from burble.engine.arrays import Ints

UNSURE = 2  # for a gap that has no label. Labels are odd numbers
DOUBTFUL = np.uint32(2**31)  # is added to a label that is only a guess
# spaCy's types, which the core does not import.
Doc: TypeAlias = Any
Token: TypeAlias = Any

_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "_": None, "*": None, "—": " - "})
# Relations that owe the same thing share a name, so that more gaps are alike. "sb" is from the German pipelines.
_RELATIONS = {
    **dict.fromkeys(["nsubj", "nsubjpass", "csubj", "expl", "sb"], "subject"),
    **dict.fromkeys(["det", "poss", "amod", "compound", "nummod", "nmod", "predet"], "modifier"),
    **{"acomp": "attr", "agent": "prep", "npadvmod": "advmod", "neg": "advmod", "intj": "advmod"},
}
_AGREEMENT = ("Case", "Gender", "Number", "Person")


def numbered(labels: Sequence[str]) -> Ints:
    """uint32: numbers that depend on nothing but the labels, so that models can be joined without renumbering."""
    return np.array([crc32(label.encode("utf-8", "surrogatepass")) >> 1 | 1 for label in labels], np.uint32)


def for_parser(words: Sequence[str]) -> list[str]:
    """The words with the plain punctuation that parsers are trained on."""
    return [" ".join(word.translate(_PLAIN_MARKS).replace("--", " - ").split()) or "-" for word in words]


def first_tokens(doc: Doc, words: Sequence[str], gap: str = " ") -> list[Token]:
    """For each word, the first of the parser's tokens in it that is not punctuation, if it has one."""
    word_at = _word_at(words, gap)
    found = {word_at[token.idx]: token for token in sorted(doc, key=lambda token: (not token.is_punct, -token.i))}
    return list(
        accumulate(
            (found.get(number) for number in range(len(words))), lambda before, own: before if own is None else own
        )
    )


def _word_at(words: Sequence[str], gap: str) -> list[int]:
    """For each character."""
    return [number for number, word in enumerate(words) for _ in word + gap]


def labels_of(doc: Doc, words: Sequence[str], gap: str = " ") -> list[str]:
    """The label after each word, given the parse of these words joined by `gap`."""
    crossing: list[set[str]] = [set() for _ in words]
    word_at = _word_at(words, gap)
    for token in doc:
        for arc, first, last in () if token.is_punct or token.is_space else _arcs_of(token):
            for place in range(word_at[first.idx], word_at[last.idx]):
                crossing[place].add(arc)
    # A question must go on as a question.
    labels, is_question = [], False
    for word, arcs in zip(reversed(words), reversed(crossing), strict=True):
        if (mark := word.rstrip("\"')]»")[-1:]) in ("?", "？", ".", "!", "。"):
            is_question = mark in ("?", "？")
        labels.append(" ".join(sorted(arcs)) + ("?" if is_question else ""))
    return labels[::-1]


def _arcs_of(token: Token) -> list[tuple[str, Token, Token]]:
    """What ties a word to its head: descriptions, each with the words that it runs from and to."""
    head, relation = token.head, _RELATIONS.get(token.dep_, token.dep_)
    if head.i <= token.i:
        # The head has been read. Only a second verb or noun must match the first in form.
        form = _form(head) if relation == "conj" else {"AUX": "VERB", "PROPN": "NOUN"}.get(head.pos_, head.pos_)
        case = "".join(token.morph.get("Case")) if token.pos_ != "PRON" else ""
        return [(f"{form}>{relation}{case}", head, token)]
    if relation.startswith("aux"):
        owed = next((verb for verb in _verbs(head) if verb.i > token.i), head)
        return [(f"{relation}<{owed.tag_}", token, owed)]
    if relation == "subject":
        finite = _verbs(head)[0]
        rest = ("subject<", max(token, finite, key=lambda each: each.i), head)
        return [(f"subject<{finite.tag_}{_agreement(finite)}", token, finite), rest]
    if head.pos_ in ("VERB", "AUX"):
        return [(f"{relation}<{_form(head)}", token, head)]
    return [(f"{relation}<{head.tag_}{_agreement(head)}", token, head)]


def _form(head: Token) -> str:
    """For a verb, the form of its whole clause: "had gone" and "went" are both in the past."""
    tag: str = _verbs(head)[0].tag_
    return {"VBZ": "VBP", "NNS": "NN", "NNP": "NN", "NNPS": "NN"}.get(tag, tag)


def _verbs(head: Token) -> list[Token]:
    """The auxiliaries that lead up to a verb, and the verb."""
    return [*(child for child in head.lefts if child.dep_.startswith("aux")), head]


def _agreement(token: Token) -> str:
    if token.lower_ in ("am", "were", "are"):  # the English pipelines give these no person or number
        return f"={token.lower_}"
    return "".join(value for name in _AGREEMENT for value in token.morph.get(name))
