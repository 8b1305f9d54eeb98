"""Join the options that a call gives as an object with those that it gives by name. The named ones win."""

from collections.abc import Mapping
from dataclasses import fields
from functools import lru_cache
from typing import Any

from burble.errors import BadOption
from burble.options.generating import Options
from burble.options.reading import ReadOptions


def for_text(options: Options | None, named: Mapping[str, Any]) -> Options:
    if options is None:
        try:
            return _remembered(**named)
        except TypeError:  # a list among them cannot be a key
            return Options.of(**named)
    if isinstance(options, Options):
        return Options.of(**{**vars(options), **named}) if named else options
    if isinstance(options, str):
        raise BadOption(f"Options are given by name, as in start={options!r}.")
    raise BadOption(f"Options are given by name, as in max_words=20, or as an Options object; not as {options!r:.60}.")


def for_passages(options: Options | None, named: Mapping[str, Any]) -> Options:
    options = for_text(options, named)
    if options.no_reuse:
        raise BadOption("no_reuse is for running text. For passages that never repeat, use unique=True.")
    return options


def for_reading(options: ReadOptions | None, named: Mapping[str, Any]) -> dict[str, Any]:
    """Just those that were chosen, since a saved model supplies its own `unit`, `split` and `fold` for the rest."""
    if options is None:
        return dict(named)
    if not isinstance(options, ReadOptions):
        raise BadOption(f"options must be a ReadOptions, not {options!r:.60}.")
    defaults = {field.name: field.default for field in fields(options)}
    return {name: value for name, value in vars(options).items() if value != defaults[name]} | dict(named)


@lru_cache(maxsize=64, typed=True)
def _remembered(**named: Any) -> Options:
    """Checking the options takes longer than serving a sentence from the last batch."""
    if not all(isinstance(value, str | int | float | None) for value in named.values()):
        raise TypeError
    return Options.of(**named)
