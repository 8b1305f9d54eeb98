"""Find where a text has a word or phrase, whatever its letter case and punctuation."""

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Ints
from burble.errors import BadOption, near_spellings
from burble.text.lexicon import keys_of


def phrase_ends(snapshot: Snapshot, phrase: object) -> tuple[Ints, int]:
    """The places at which the phrase ends, never none; and how many tokens it has."""
    corpus = snapshot.corpus
    if not isinstance(phrase, str) or not phrase:
        raise BadOption(f"A word is needed, not {phrase!r:.60}.")
    # The tokenizer drops a lone space, which is a state of a model of characters.
    tokens = corpus.tokens_of(phrase) or [phrase]
    places = None
    for token in tokens:
        is_meant = np.zeros(len(corpus.vocabulary), np.bool_)
        is_meant[_forms(snapshot, token)] = True
        if places is None:
            places = np.flatnonzero(is_meant[corpus.tokens])
        else:
            places = places[is_meant[corpus.tokens.take(places + 1, mode="wrap")]] + 1
        if not len(places):
            raise BadOption(f"The text has each word of {phrase!r:.60}, but never in that order. Try fewer.")
    assert places is not None
    return places, len(tokens)


def _forms(snapshot: Snapshot, token: str) -> list[int]:
    corpus = snapshot.corpus
    # Tokens of the user's own, such as "C#" and "C", are words just as they are; so is a dash.
    if corpus.tokenizer.unit != "token" and (forms := snapshot.lexicon.tokens.get(keys_of([token])[0])):
        return forms
    if token in corpus.vocabulary.numbers:
        return [corpus.vocabulary.numbers[token]]
    hint = near_spellings(token[:60], corpus.vocabulary.spellings) or " Choose a word that it has."
    raise BadOption(f"The text does not have {token!r:.60}.{hint}")
