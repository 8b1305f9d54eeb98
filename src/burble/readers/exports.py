"""Find the files of a service's download that are nobody's writing: settings, likes, contacts, media."""

import re

from burble.readers.formats import FORMATS


def extras_among(paths: list[str]) -> set[str]:
    """The paths that belong to an export and are not wanted from it. Other files beside it are spared."""
    extras = set()
    for export in filter(None, (format.export for format in FORMATS.values())):
        landmark, own, wanted = (re.compile(pattern, re.IGNORECASE) for pattern in export)
        at_root = re.compile(rf"(?:^|(?<=/))(?:{landmark.pattern})$", re.IGNORECASE)
        roots = {path[: found.start()] for path in paths if (found := at_root.search(path))}
        for path in paths if roots else ():
            cuts = [0, *(slash.end() for slash in re.finditer("/", path))]
            below = [path[cut:] for cut in cuts if path[:cut] in roots]
            if any(map(own.fullmatch, below)) and not any(map(wanted.fullmatch, below)):
                extras.add(path)
    return extras
