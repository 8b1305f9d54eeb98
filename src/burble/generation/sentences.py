"""See a model of whole documents as the sentences in them, which is what the labels of `grammar` describe.

A model read with split="document" has "It rained.\\nThe goat\\nslept." as one passage, with its line breaks as tokens.
Here that is two passages, and the hard wrap is gone.
"""

from dataclasses import replace

import numpy as np

from burble.corpus.learning import corpus_of_documents
from burble.corpus.snapshot import Snapshot
from burble.generation.settings import uses_grammar
from burble.options import Options
from burble.text.documents import Document


def for_passages(snapshot: Snapshot, options: Options) -> Snapshot:
    """The snapshot to draw single passages from."""
    if snapshot.has_long_documents and (options.mix or uses_grammar(snapshot, options)):
        return by_sentence(snapshot)
    return snapshot


def by_sentence(snapshot: Snapshot) -> Snapshot:
    return snapshot.cache.get("sentences", lambda: _by_sentence(snapshot))


def _by_sentence(snapshot: Snapshot) -> Snapshot:
    whole = snapshot.corpus
    numbered = (Document(text, str(number)) for number, text in enumerate(whole.spell(whole.passages)))
    corpus = corpus_of_documents(numbered, replace(whole.tokenizer, split="sentence", fold=False))
    documents = np.array([int(origin.source) for origin in corpus.origins])[corpus.origin_numbers]
    weights = None
    if whole.weights is not None:  # a document's weight is its share of the voice, however many sentences it has
        weights = (whole.weights / np.maximum(np.bincount(documents, minlength=len(whole)), 1))[documents]
    parts = None if whole.parts is None else whole.parts[documents]
    numbers = whole.origin_numbers[documents]
    return Snapshot(replace(corpus, origins=whole.origins, origin_numbers=numbers, weights=weights, parts=parts))
