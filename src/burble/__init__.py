"""burble learns from text and makes new text in its voice, with Markov chains."""

from typing import TYPE_CHECKING, Any

from burble.errors import BadModelFile, BadOption, BadSource, BurbleError, CannotWrite, MissingExtra, NoText, OutOfTime
from burble.limits import time_limit
from burble.options import Options, ReadOptions
from burble.text.documents import Document

if TYPE_CHECKING:
    from burble.chain import Chain as Chain  # not in __all__, since it needs an extra
    from burble.model import Model
    from burble.queries.authorship import Attribution
    from burble.queries.explanations import Run
    from burble.queries.scores import Score
    from burble.queries.suggestions import Suggestion
else:

    def __getattr__(name: str) -> Any:
        """These bring in NumPy, which the command line must be the first to import."""
        if name == "Chain":
            from burble.chain import Chain

            return Chain
        if name not in ("Attribution", "Model", "Run", "Score", "Suggestion"):
            raise AttributeError(f"module 'burble' has no attribute {name!r}")
        from burble import model

        return getattr(model, name)


__version__ = "0.1.0"

__all__ = [
    "Attribution",
    "BadModelFile",
    "BadOption",
    "BadSource",
    "BurbleError",
    "CannotWrite",
    "Document",
    "MissingExtra",
    "Model",
    "NoText",
    "Options",
    "OutOfTime",
    "ReadOptions",
    "Run",
    "Score",
    "Suggestion",
    "time_limit",
]
