"""Cut a text into words, and each word into the parts that were copied from one run of the source.

With the runs "red cats sat on" and "sat on cold logs", the text "red cats sat on cold logs" has its first four
words in run 0 and its last two in run 1. Only a model of characters has words of several parts.
"""

from itertools import groupby

from burble.errors import BadOption
from burble.limits import check_time
from burble.model import Model
from burble.queries.explanations import Run
from burble.text.lexicon import without_punctuation
from burble.text.tokens import Tokenizer
from burble.web.schemas import Part, Segment, SegmentedText


def segmented(model: Model, text: str) -> SegmentedText:
    check_time()
    try:
        found = model.explain(text)
    except BadOption:  # the text is too long to trace, or the model was saved without its source
        found = []
    runs, owners = _cover(text, found)
    tokens = [token for token in Tokenizer().tokens([text])[0] if not token.isspace()]
    segments: list[Segment] = []
    at = 0
    for token, bare in zip(tokens, without_punctuation(tokens), strict=True):
        start = text.index(token, at)
        if start > at:
            segments.append({"word": None, "parts": _parts(text, owners, at, start)})
        at = start + len(token)
        segments.append({"word": bare or token, "parts": _parts(text, owners, start, at)})
    if at < len(text):
        segments.append({"word": None, "parts": _parts(text, owners, at, len(text))})
    return {"text": text, "runs": [run._asdict() for run in runs], "segments": segments}  # type: ignore[misc]


def _cover(text: str, runs: list[Run]) -> tuple[list[Run], list[int | None]]:
    """The fewest runs that cover the text, and each character's number among them. Of two, the earlier wins."""
    chosen: list[Run] = []
    owners: list[int | None] = [None] * len(text)
    start, end = -1, 0
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        found = text.find(run.text, max(start + 1, end + 1 - len(run.text)))
        if found < 0:
            continue
        start, end = found, found + len(run.text)
        if following and following.start <= (chosen[-1].end if chosen else 0):
            continue
        first = next((at for at in range(start, end) if owners[at] is None and not text[at].isspace()), end)
        owners[first:end] = [len(chosen)] * (end - first)
        chosen.append(run)
    return chosen, owners


def _parts(text: str, owners: list[int | None], start: int, end: int) -> list[Part]:
    groups = groupby(range(start, end), owners.__getitem__)
    return [{"text": "".join(text[at] for at in places), "run": run} for run, places in groups]
