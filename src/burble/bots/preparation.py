"""Label a large source while the bot has nothing else to do.

The library labels a passage when a draft first touches it, which suits one short job. Each mention touches new ones,
so a bot would pay for that in every answer, for hundreds of answers.
"""

from collections.abc import Iterator

from burble.engine.arrays import in_chunks
from burble.generation.sentences import for_passages
from burble.generation.settings import uses_grammar
from burble.grammar.labels import labels_of
from burble.model import Model, snapshot_of
from burble.options import Options

_STEP = 3_000  # tokens: a few hundredths of a second, which is the most that a live mention waits


def preparation(model: Model, options: Options) -> Iterator[None]:
    """Each step does a little. None of them changes what the model writes."""
    snapshot = for_passages(snapshot_of(model), options)
    if not len(snapshot.corpus) or not uses_grammar(snapshot, options):
        return
    starts = snapshot.corpus.passages.starts
    for places in in_chunks(starts, starts, _STEP):
        labels_of(snapshot).at(places)
        yield
