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
from burble.grammar.arcs import UNSURE, Doc, first_tokens, for_parser, labels_of, numbered
from burble.limits import check_time
from burble.text.scripts import has_unspaced

_LONGEST = 400  # tokens. A longer passage is no sentence, and would only cost the parser time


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
    """As for English, the next word's part of speech is part of a label, and there is none before a conjunction."""
    following = [token.pos_ if token else "" for token in first_tokens(doc, words, gap)[1:]] + [""]
    owed = labels_of(doc, words, gap)
    labels = numbered([f"{arcs}|{kind}" for arcs, kind in zip(owed, following, strict=True)])
    # Where nothing is owed in mid-sentence, the parser has lost its way.
    is_lost = [
        not arcs.strip("?") and not word.endswith((".", "!", "?")) for arcs, word in zip(owed, words, strict=True)
    ]
    labels[np.array(is_lost) | np.isin(following, ["CCONJ", ""])] = UNSURE
    return labels
