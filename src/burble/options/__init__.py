"""The options of reading and of generating, under the names that every front end uses."""

from burble.options.checks import whole_number
from burble.options.generating import MAX_LENGTH, MAX_ORDER, MAX_PHRASE, Options
from burble.options.reading import ReadOptions, Split, Unit

__all__ = ["MAX_LENGTH", "MAX_ORDER", "MAX_PHRASE", "Options", "ReadOptions", "Split", "Unit", "whole_number"]
