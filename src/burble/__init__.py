"""burble learns from text and makes new text in its voice, with Markov chains."""

from burble.errors import BadModelFile, BadOption, BadSource, BurbleError, CannotWrite, NoText
from burble.model import Model
from burble.options import Options, ReadOptions
from burble.queries.explanations import Run
from burble.text.documents import Document

__version__ = "0.1.0"

__all__ = [
    "BadModelFile",
    "BadOption",
    "BadSource",
    "BurbleError",
    "CannotWrite",
    "Document",
    "Model",
    "NoText",
    "Options",
    "ReadOptions",
    "Run",
]
