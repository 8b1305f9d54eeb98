"""Reduce a post to the words that are fit to learn: "@kit I love #tea! #monday" becomes "I love tea!"."""

import re

from burble.bots.guards import hazard_in
from burble.bots.messages import MAX_CHARS
from burble.readers.posts import GAP, close_gaps, visible, without_addresses

HANDLE = re.compile(r"@(\w(?:[\w.@-]*\w)?)")


def plain_text(text: str) -> str:
    """The text less its links, addresses, handles and closing hashtags. Other hashtags become words."""
    words = HANDLE.sub(GAP, without_addresses(visible(text[:MAX_CHARS]))).split()
    while words and words[-1].startswith(("#", GAP)):
        words.pop()
    words = close_gaps(" ".join(word.removeprefix("#") for word in words)).split()
    return " ".join(word for word in words if not hazard_in(word))
