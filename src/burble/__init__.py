"""burble learns from text and makes new text in its voice, with Markov chains."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from burble.errors import BadModelFile, BadOption, BadSource, BurbleError, CannotWrite, MissingExtra, NoText, OutOfTime
from burble.limits import time_limit
from burble.options import Options, ReadOptions
from burble.options.keywords import OptionKeywords, ReadKeywords
from burble.text.documents import Document

# These bring in NumPy, which the command line must be the first to import.
_HOMES = {
    "Attribution": "queries.authorship",
    "Model": "model",
    "Report": "sources",
    "Run": "queries.explanations",
    "Score": "queries.scores",
    "Suggestion": "queries.suggestions",
    "Summary": "queries.summary",
}
_OF_CHAINS = ("Chain", "StateClass")  # not in __all__, since they need an extra

if TYPE_CHECKING:
    from burble.chain.chain import Chain as Chain
    from burble.chain.chain import StateClass as StateClass
    from burble.model import Model
    from burble.queries.authorship import Attribution
    from burble.queries.explanations import Run
    from burble.queries.scores import Score
    from burble.queries.suggestions import Suggestion
    from burble.queries.summary import Summary
    from burble.sources import Report
else:

    def __getattr__(name: str) -> Any:
        if name in _HOMES:
            return getattr(import_module(f"burble.{_HOMES[name]}"), name)
        if name in _OF_CHAINS:
            from burble.extras import needing

            with needing("chain"):
                return getattr(import_module("burble.chain.chain"), name)
        raise AttributeError(f"module 'burble' has no attribute {name!r}")

    def __dir__() -> list[str]:
        """Only names that can be fetched, since `help` fetches them all."""
        from importlib.util import find_spec

        names = [*__all__, *(name for name in globals() if name.startswith("__"))]
        if find_spec("scipy"):
            names += _OF_CHAINS
        return names


__version__ = "0.2.0"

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
    "OptionKeywords",
    "Options",
    "OutOfTime",
    "ReadKeywords",
    "ReadOptions",
    "Report",
    "Run",
    "Score",
    "Suggestion",
    "Summary",
    "time_limit",
]
