"""The options of reading."""

from dataclasses import dataclass
from typing import Literal, get_args

from burble.errors import BadOption
from burble.options.checks import Checked, check_switches

Unit = Literal["word", "char"]
Split = Literal["auto", "sentence", "line", "document"]


@dataclass(frozen=True)
class ReadOptions(Checked):
    """How sources become passages and tokens."""

    unit: Unit = "word"
    split: Split = "auto"
    fold: bool = False
    format: str | None = None
    encoding: str | None = None
    author: str | None = None
    column: str | None = None
    include_private: bool = False
    keep_links: bool = False
    parser: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("unit", get_args(Unit)), ("split", get_args(Split))):
            if getattr(self, name) not in choices:
                raise BadOption(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        for name in ("format", "encoding", "author", "column", "parser"):
            if not isinstance(getattr(self, name), str | None):
                raise BadOption(f"{name} must be a string, not {getattr(self, name)!r}.")
        check_switches(self)
