"""Turn files, folders and archives into documents."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from burble.errors import BadOption, BadSource
from burble.options import ReadOptions
from burble.readers.formats import FORMATS
from burble.readers.reading import Reading, SourceWalk, listed_reasons
from burble.readers.reasons import LeftOut
from burble.readers.selecting import Selection
from burble.text.decoding import check_encoding

__all__ = ["Reading", "format_names", "read_sources"]

Paths = Sequence[str | os.PathLike[str]]
Progress = Callable[[int, int], None]

_STEPS = 1000  # of progress for each file, so that a huge one can show how far it has got


def format_names() -> list[str]:
    """The values that the `format` option takes."""
    return sorted(FORMATS)


def read_sources(sources: Paths, options: ReadOptions, progress: Progress | None = None) -> Reading:
    """The documents of each source in turn. `dedupe` is left to whoever cuts them into passages.

    `progress` is told how much is done, of how much. The total grows as folders and archives open.
    """
    selection = selection_for(options)
    reading = read_selected(sources, selection, options.sample, progress)
    selection.check()
    if not reading.documents:
        raise nothing_left(sources, reading.left_out)
    return reading


def selection_for(options: ReadOptions) -> Selection:
    """Also refuses a format, an encoding or a pattern that does not exist."""
    if options.encoding is not None:
        check_encoding(options.encoding)
    if options.format is None:
        return Selection(options)
    for name, format in FORMATS.items():
        if options.format.lower() in (name, *format.also_called):
            return Selection(replace(options, format=name))
    raise BadOption(f"--format must be one of {', '.join(format_names())}, not {options.format!r}.")


def read_selected(sources: Paths, selection: Selection, words: int | None, progress: Progress | None) -> Reading:
    """What the selection keeps of these sources, which may be nothing; or a sample of so many `words` of that."""
    done, total = 0, len(sources)

    def step(more_done: int, more_found: int, share_of_next: float) -> None:
        nonlocal done, total
        done, total = done + more_done, total + more_found
        if progress:
            progress(int(_STEPS * (done + share_of_next)), _STEPS * total)

    sample = None
    if words:
        from burble.readers.sampling import Sample

        sample = Sample(words, selection.options.split)
    whole = Reading()
    for source in sources:
        part = SourceWalk(selection, sample, step).read(os.fspath(source))
        whole.documents += part.documents
        whole.formats += part.formats
        whole.left_out += part.left_out
        whole.warnings += dict.fromkeys(part.warnings)
        step(1, 0, 0)
    if sample:
        whole.documents = sample.documents()
        whole.left_out += Counter({LeftOut.UNSAMPLED: sample.dropped})
    whole.left_out = Counter({str(reason): count for reason, count in whole.left_out.items()})
    return whole


def nothing_left(sources: Paths, left_out: Counter[str]) -> BadSource:
    names = ", ".join(map(str, sources))
    return BadSource(f"{names}: there are no words to learn in it{listed_reasons(left_out)}.")
