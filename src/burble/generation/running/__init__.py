"""Running text: many passages that are read as one.

`composing` lays passages end to end to an exact size. They come from `flow` in prose, from `no_reuse` under that
option, and else one at a time. A model of whole documents takes one long walk instead, in `classic`.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.filters import keeps_to
from burble.generation.refusals import nothing_learned
from burble.generation.running.classic import classic_text, is_classic
from burble.generation.running.composing import Composer
from burble.generation.running.size import Size
from burble.generation.sentences import by_sentence, for_passages
from burble.options import Options

_TRIES = 20


def running_text(
    snapshot: Snapshot, options: Options, size: Size, progress: Callable[[str, int, int], None] | None
) -> str:
    if not len(snapshot.corpus):
        raise nothing_learned()
    if size.amount and size.of(options.start or "") > size.amount:
        raise NoText(f"Impossible: `start` is longer than {size.amount:,} {size.noun}. Ask for more.", True, "start")
    size, rng = replace(size, progress=progress), np.random.default_rng(options.seed)
    if is_classic(snapshot, options) and not size.paragraphs:
        return classic_text(snapshot, options, size, rng)
    sentences = snapshot if options.no_reuse else for_passages(snapshot, options)
    if size.paragraphs and snapshot.corpus.tokenizer.split == "document":  # or its own blank lines would add to them
        sentences = by_sentence(snapshot)
    if sentences is snapshot:
        return Composer(snapshot, options, size, rng).compose()
    # In a whole document, a copied run can reach across the end of a sentence, where the sentences cannot see it.
    # The blank line beside a sentence is a token of that run too.
    stricter = replace(options, max_copy_words=options.max_copy_words and max(options.max_copy_words - 1, 1))
    for _ in range(_TRIES):
        text = Composer(sentences, stricter, size, rng).compose()
        if keeps_to(snapshot, text, 1, options.max_copy_words):
            return text
    message = "every text copied more than `max_copy_words` across the end of a sentence. Try a higher limit"
    raise NoText(f"The search ran out of budget: {message}.", option="max_copy_words")
