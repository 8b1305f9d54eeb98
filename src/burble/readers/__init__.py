"""Turn files, folders and archives into documents."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from burble.options import ReadOptions
from burble.text.documents import Document


@dataclass
class Reading:
    """What some sources hold."""

    documents: list[Document] = field(default_factory=list)
    formats: Counter[str] = field(default_factory=Counter)  # files read, by format
    left_out: Counter[str] = field(default_factory=Counter)  # records and files, by reason
    warnings: list[str] = field(default_factory=list)


def read_sources(
    sources: Sequence[str | os.PathLike[str]],
    options: ReadOptions,
    progress: Callable[[int, int], None] | None = None,
) -> Reading:
    """The documents of each source in turn. `progress` is told how many files are done, of how many."""
    return Reading([Document(Path(source).read_text("utf-8-sig"), os.fspath(source)) for source in sources])
