"""Say what a model calls each of its sources.

named              file                      in the model
notes              notes/a.txt               notes/a.txt
/home/ann/notes    /home/ann/notes/a.txt     notes/a.txt
"""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePath

from burble.text.documents import source_label


def shortener(named: Sequence[str]) -> Callable[[str], str]:
    """A function from the path of a file that was read to its name in a model."""
    names = _short_names(named)

    def shortened(source: str) -> str:
        end = len(source)
        while end > 0 and source[:end] not in names:  # back to the folder or archive that was named
            end = max(source.rfind("/", 0, end), source.rfind(os.sep, 0, end))
        return source_label(names[source[:end]] + source[end:] if end > 0 else source)

    return shortened


def _short_names(named: Sequence[str]) -> dict[str, str]:
    """A path from the working folder down stays as it is. Any other keeps its last part, or as many as set it apart."""
    parts = {}
    alike = defaultdict(set)  # by their last part
    for path in named:
        whole = PurePath(os.path.abspath(path)).parts  # noqa: PTH100 (unlike resolve, it follows no link)
        alike[whole[-1]].add(whole)
        if PurePath(path).anchor or ".." in PurePath(path).parts:
            parts[path.rstrip("/" + os.sep)] = whole
    names = {}
    for path, whole in parts.items():
        others = alike[whole[-1]] - {whole}
        length = next(n for n in range(1, len(whole) + 1) if all(other[-n:] != whole[-n:] for other in others))
        names[path] = os.sep.join(whole[-length:])  # noqa: PTH118
    return names
