"""Find the files of a service's download that are nobody's writing: settings, likes, contacts, media."""

import re

from burble.readers.formats import FORMATS


def extras_among(paths: list[str]) -> set[str]:
    """The paths that belong to an export and are not wanted from it. Other files beside it are spared."""
    extras: set[str] = set()
    all_wanted: set[str] = set()
    for export in filter(None, (format.export for format in FORMATS.values())):
        landmark = re.compile(rf"(?:^|(?<=/))(?:{export.landmark})$", re.IGNORECASE)
        roots = {path[: found.start()] for path in paths if (found := landmark.search(path))}
        # A landmark's name may be chance, so a root counts only if there is something to read below it.
        wanted = _matching(paths, roots, export.wanted)
        extras.update(_matching(paths, set(wanted.values()), export.own))
        all_wanted.update(wanted)
    return (extras - all_wanted) | _assets_among(paths)


def _assets_among(paths: list[str]) -> set[str]:
    """What DiscordChatExporter saves beside NAME in NAME_Files, and a browser beside NAME.html in NAME_files."""
    present = set(paths)
    owners = {path: folder[1] for path in paths if (folder := re.match(r"(.*?)_[Ff]iles/", path))}
    return {path for path, owner in owners.items() if not present.isdisjoint((owner, f"{owner}.html", f"{owner}.htm"))}


def _matching(paths: list[str], roots: set[str], pattern: str) -> dict[str, str]:
    """The paths that fit the pattern below one of the roots, each with that root."""
    if not roots:
        return {}
    below = re.compile(pattern, re.IGNORECASE)
    return {
        path: path[:cut]
        for path in paths
        for cut in (0, *(slash.end() for slash in re.finditer("/", path)))
        if path[:cut] in roots and below.fullmatch(path, cut)
    }
