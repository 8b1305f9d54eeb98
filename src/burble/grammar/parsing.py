"""Label a corpus with a spaCy pipeline, for `parser=NAME`. The labels are saved with the model.

`parsed(corpus, "de_core_news_sm")` gives each gap of a German text its label from `arcs`, which holds the case, number
and gender of what is owed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from burble.corpus.corpus import Corpus
from burble.engine.arrays import Ints
from burble.errors import BadOption, MissingExtra
from burble.extras import needing
from burble.grammar.arcs import DOUBTFUL, UNSURE, Doc, Token, first_tokens, for_parser, labels_of, numbered
from burble.limits import check_time
from burble.text.scripts import has_unspaced

_LONGEST = 400  # tokens. A longer passage is no sentence, and would only cost the parser time
_SAFE_AFTER = ("DET", "ADJ", "ADP", "SCONJ", "CCONJ")
_MAIN = ("ROOT", "conj", "aux", "cop", "cj", "cd")  # the last two are the German pipelines' for "conj"


def parsed(corpus: Corpus, name: str | None, progress: Callable[[str, int, int], None] | None = None) -> Corpus:
    """The corpus with labels for every passage, from this pipeline or else from the one that it has had so far."""
    if (name := name or corpus.parser) is None:
        return corpus
    if corpus.tokenizer.unit != "word" or corpus.tokenizer.split == "document" or not corpus.has_text:
        raise BadOption("parser labels sentences of words, so it does not go with unit='char' or split='document'.")
    is_known = corpus.labels is not None and corpus.parser == name
    labels = np.array(corpus.labels) if is_known else np.zeros(len(corpus.tokens), np.uint32)
    passages = corpus.passages[labels[corpus.passages.starts] == 0]
    if is_known and not len(passages):
        return corpus
    spellings = corpus.vocabulary.spellings
    words = [for_parser([spellings[token] for token in tokens[:_LONGEST]]) for tokens in passages.lists()]
    gaps = ["" if has_unspaced("".join(each)) else " " for each in words]
    docs = pipeline(name).pipe(map(str.join, gaps, words))
    for number, (doc, start, length) in enumerate(zip(docs, passages.starts, passages.lengths, strict=True)):
        check_time()
        labels[start : start + length] = _labels(doc, words[number], gaps[number]) if length <= _LONGEST else UNSURE
        if progress:
            progress("Parsing", number + 1, len(passages))
    return replace(corpus, parser=name, labels=labels)


@lru_cache(maxsize=2)
def pipeline(name: str) -> Any:
    with needing("parser"):
        import spacy
    # spaCy would import any package of this name, and the name may come from a model file that a stranger made.
    if name not in spacy.util.get_installed_models():
        raise MissingExtra(f"The spaCy pipeline {name!r} is not installed. Run: python -m spacy download {name}")
    found = spacy.load(name, exclude=["ner", "lemmatizer"])
    if "parser" not in found.pipe_names:
        raise BadOption(f"parser: the spaCy pipeline {name!r} has no dependency parser. Choose a 'core' or 'dep' one.")
    return found


def _labels(doc: Doc, words: list[str], gap: str) -> Ints:
    """A parser is never unsure, and often wrong. So the words on both sides of a gap must play the same roles too."""
    tokens, owed = first_tokens(doc, words, gap), labels_of(doc, words, gap)
    roles = [f"{token.tag_} {token.dep_} {token.morph} {token.head.tag_}" if token else "" for token in tokens]
    labels = numbered(list(map("|".join, zip(owed, roles, [*roles[1:], ""], _latest_verbs(tokens), strict=True))))
    # After a verb or an adverb, what may follow depends on that word's own habits, which no label shows.
    is_safe = np.array([bool(each) and (each.pos_ in _SAFE_AFTER or each.dep_ in ("sb", "nsubj")) for each in tokens])
    is_safe &= ~np.roll([bool(token) and token.pos_ == "CCONJ" for token in tokens], -1)
    # Where nothing is owed in mid-sentence, the parser has lost its way.
    is_safe &= np.array([bool(arcs.strip("?")) for arcs in owed])
    labels[~is_safe] |= DOUBTFUL
    return labels


def _latest_verbs(tokens: list[Token]) -> list[str]:
    """For each word, the number, person and mood of the last finite verb so far, and if it is a main one.

    In "er ging zur | Tür und sah", the rest must agree with "ging", though no arc that crosses the gap says so.
    """
    forms, form = [], ""
    for token in tokens:
        if token and "Fin" in token.morph.get("VerbForm"):
            is_main = all(each.dep_ in _MAIN for each in (token, *token.ancestors))
            form = str([*map(token.morph.get, ("Number", "Person", "Mood")), is_main])
        forms.append(form)
    return forms
