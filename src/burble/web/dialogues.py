"""A dialogue for the API, with the authors who have said too little to be in it."""

import warnings
from typing import Any

from burble.errors import NoText
from burble.generation.tuning import MOST_SPEAKERS
from burble.model import Model, snapshot_of
from burble.text.documents import author_key
from burble.web.descriptions import authors_of
from burble.web.schemas import Turns

# The library names them in a warning, which no thread can catch for itself alone. So they are found again here, and
# a visitor's names are kept off the server's terminal.
warnings.filterwarnings("ignore", category=UserWarning, module=__name__)


def dialogue_of(model: Model, count: int, authors: list[str] | str | None, options: dict[str, Any]) -> Turns:
    turns = model.dialogue(count, authors=authors, **options)
    too_quiet = []
    if authors is None and turns:  # one who was asked for by name and cannot speak is an error
        spoke = {author_key(turn.author or "") for turn in turns}
        busiest = [author["name"] for author in authors_of(snapshot_of(model).corpus)[:MOST_SPEAKERS]]
        silent = [name for name in busiest if author_key(name) not in spoke]
        too_quiet = [name for name in silent if not _can_talk(model, [name, turns[0].author or ""], options)]
    return {
        "turns": [{"text": turn.text, "source": turn.source, "author": turn.author or ""} for turn in turns],
        "too_quiet": too_quiet,
    }


def _can_talk(model: Model, authors: list[str], options: dict[str, Any]) -> bool:
    try:
        model.dialogue(0, authors=authors, **options)
    except NoText:
        return False
    return True
