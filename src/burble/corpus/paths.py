"""Tell which of a model's sources a path means. With the sources notes/d.txt, old/notes/d.txt and old/e.txt:

notes, ./notes/d.txt     notes/d.txt alone, since its name begins that way
/home/ann/old/e.txt      old/e.txt: a model knows no folder above the one that it was given
e.txt                    old/e.txt, the only one of that name
d.txt                    either of two, which is an error
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from burble.errors import BadOption
from burble.text.documents import source_label

Parts = tuple[str, ...]

_SHOWN = 10


def sources_meant(sources: Iterable[str], path: str) -> set[str]:
    """The source that the path names, or those in the folder or archive that it names."""
    if not path:
        return set()
    known = {source: _parts(source) for source in sources if source}
    for parts in (_parts(path), _absolute_parts(path)):
        if parts and (exact := {source for source, whole in known.items() if whole[: len(parts)] == parts}):
            return exact
    places = _ending(known, path) or _holding(known, path)
    if len(places) > 1:
        listed = ", ".join(repr(str(Path(*place))) for place in sorted(places)[:_SHOWN])
        more = f" and {len(places) - _SHOWN:,} more" if len(places) > _SHOWN else ""
        raise BadOption(f"source {path!r} could mean {listed}{more}. Name one of those. Nothing was forgotten.")
    return set().union(*places.values())


def _ending(known: dict[str, Parts], path: str) -> dict[Parts, set[str]]:
    """The sources that begin as the path ends, by the longest such overlap."""
    parts = _absolute_parts(path)
    for start in range(1, len(parts)):
        tail = parts[start:]
        found = {source for source, whole in known.items() if whole[: len(tail)] == tail}
        if found and not _are_different_files(path, Path(*tail)):
            return {tail: found}
    return {}


def _holding(known: dict[str, Parts], path: str) -> dict[Parts, set[str]]:
    """Each file or folder whose name ends with the path, and the sources that it stands for."""
    parts, places = _parts(path), defaultdict(set)
    for source, whole in known.items():
        for end in range(len(parts) + 1, len(whole) + 1):
            if parts and whole[end - len(parts) : end] == parts:
                places[whole[:end]].add(source)
    if Path(path).name == path:  # a bare name need not be that of a file here
        return places
    return {place: found for place, found in places.items() if not _are_different_files(path, Path(*place))}


def _are_different_files(path: str, other: Path) -> bool:
    try:
        return not other.samefile(path)
    except (OSError, ValueError):  # a source need not exist any more
        return False


def _parts(path: str) -> Parts:
    """As a model keeps them, which is without the whole of a phone number."""
    return Path(os.path.normpath(source_label(path))).parts


def _absolute_parts(path: str) -> Parts:
    return _parts(os.path.abspath(path))  # noqa: PTH100 (unlike resolve, it follows no link)
