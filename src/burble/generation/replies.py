"""Answer a message with a passage on its subject.

"Who is the bishop?" is answered as `about="bishop"` would be. If that gives nothing, the next likeliest word is tried.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.search import one_off, passages
from burble.generation.subjects import subject_of
from burble.options import Options
from burble.text.lexicon import keys_of
from burble.text.passages import normalise
from burble.text.tokens import Tokenizer

_MAX_TOPICS = 6


def reply_to(message: str, snapshot: Snapshot, options: Options, rng: np.random.Generator) -> str:
    said = _keys(message)

    def is_answer(text: str) -> bool:
        is_echo = _keys(text) == said if said else text == message.strip()
        return not is_echo and options.accepts(text)

    request = replace(options, accept=is_answer)
    topics = subject_of(snapshot, message, or_frames=True)[:_MAX_TOPICS] if len(snapshot.corpus) else []
    for number, topic in enumerate(topics):
        if number == 1:  # if the options themselves cannot be met, no other topic need be tried
            _unprompted(snapshot, request, options, rng)
        with suppress(NoText):
            if options.about:
                return one_off(snapshot, replace(request, contains=(*options.contains, topic.forms[0])), rng)
            return one_off(snapshot, replace(request, about=topic.forms[0]), rng)
    return _unprompted(snapshot, request, options, rng)


def _unprompted(snapshot: Snapshot, request: Options, options: Options, rng: np.random.Generator) -> str:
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
