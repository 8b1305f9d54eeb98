"""Turn files, folders and archives into documents."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from burble.errors import BadOption, near_spellings
from burble.options import ReadOptions
from burble.readers.formats import FORMATS
from burble.readers.reading import Reading, SourceWalk
from burble.readers.reasons import LeftOut
from burble.text.decoding import check_encoding
from burble.text.documents import author_key

__all__ = ["Reading", "format_names", "read_sources"]

_AUTHORS_LISTED = 20


def format_names() -> list[str]:
    """The values that the `format` option takes."""
    return sorted(FORMATS)


def read_sources(
    sources: Sequence[str | os.PathLike[str]], options: ReadOptions, progress: Callable[[int, int], None] | None = None
) -> Reading:
    """The documents of each source in turn.

    `progress` is told how many files are done, of how many. The total grows as folders and archives open.
    """
    options = _checked(options)
    done, total = 0, len(sources)

    def step(more_done: int, more_found: int) -> None:
        nonlocal done, total
        done, total = done + more_done, total + more_found
        if progress:
            progress(done, total)

    whole = Reading()
    for source in sources:
        part = SourceWalk(options, step).read(os.fspath(source))
        whole.documents += part.documents
        whole.formats += part.formats
        whole.left_out += part.left_out
        whole.warnings += part.warnings
        step(1, 0)
    if options.author is not None:
        _keep_author(whole, options.author)
    return whole


def _checked(options: ReadOptions) -> ReadOptions:
    if options.encoding is not None:
        check_encoding(options.encoding)
    if options.format is None:
        return options
    for name, format in FORMATS.items():
        if options.format.lower() in (name, *format.also_called):
            return replace(options, format=name)
    raise BadOption(f"--format must be one of {', '.join(format_names())}, not {options.format!r}.")


def _keep_author(reading: Reading, author: str) -> None:
    counts = Counter(document.author for document in reading.documents if document.author)
    names = {name for name in counts if author_key(name) == author_key(author)}
    if not counts:
        raise BadOption(f"--author {author!r} cannot be picked out: these sources name no authors.")
    if not names:
        listed = ", ".join(f"{name} ({count:,})" for name, count in counts.most_common(_AUTHORS_LISTED))
        more = f" and {len(counts) - _AUTHORS_LISTED:,} more" if len(counts) > _AUTHORS_LISTED else ""
        raise BadOption(f"Nothing is by {author!r}.{near_spellings(author, counts)} The authors are {listed}{more}.")
    kept = [document for document in reading.documents if document.author in names]
    reading.left_out += Counter({LeftOut.OTHER_AUTHOR.value: len(reading.documents) - len(kept)})
    reading.documents = kept
