"""markovify's API and rules, on burble's engine. `from burble import markovify` is all that a program needs."""

from burble.markovify import chain, splitters, text, utils
from burble.markovify.chain import Chain
from burble.markovify.splitters import split_into_sentences
from burble.markovify.text import NewlineText, Text
from burble.markovify.utils import combine

__version__ = "0.9.4"  # of the API

__all__ = ["Chain", "NewlineText", "Text", "chain", "combine", "split_into_sentences", "splitters", "text", "utils"]
