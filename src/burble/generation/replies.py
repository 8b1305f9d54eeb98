"""Answer a message with a passage built around its rarest known word."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.search import one_off, passages
from burble.options import MAX_PHRASE, Options
from burble.text.lexicon import keys_of
from burble.text.passages import normalise
from burble.text.tokens import Tokenizer

_MAX_KEYWORDS = 6


def reply_to(message: str, snapshot: Snapshot, options: Options, rng: np.random.Generator) -> str:
    said = _keys(message)

    def is_answer(text: str) -> bool:
        is_echo = _keys(text) == said if said else text == message.strip()
        return not is_echo and (options.accept is None or bool(options.accept(text)))

    request = replace(options, accept=is_answer)
    for keyword in _rarest_first(said, snapshot.by_word)[:_MAX_KEYWORDS]:
        with suppress(NoText):
            return one_off(snapshot, replace(request, contains=(*options.contains, keyword)), rng)
    try:
        return next(passages(snapshot, request, rng))
    except NoText as error:
        if error.option != "accept" or options.accept:
            raise
        verdict = str(error).partition(":")[0]
        raise NoText(
            f"{verdict}: the only answer is the message itself. Try fewer options.", error.impossible
        ) from None


def _keys(text: str) -> list[str]:
    return [key for key in keys_of(Tokenizer().tokens([normalise(text)])[0]) if key]


def _rarest_first(keys: list[str], snapshot: Snapshot) -> list[str]:
    tokens, counts = snapshot.lexicon.tokens, snapshot.corpus.counts
    known = [key for key in dict.fromkeys(keys) if key in tokens and len(key) <= MAX_PHRASE]
    return sorted(known, key=lambda key: (int(counts[tokens[key]].sum()), -len(key)))
