"""Order one line of mixed left-to-right and right-to-left text.

These are the implicit rules of Unicode's bidirectional algorithm (UAX #9), less bracket pairs. The libraries
that have the whole of it are under the LGPL.
"""

import re
from itertools import groupby
from typing import TypeVar
from unicodedata import bidirectional

Item = TypeVar("Item")

# One letter for each class, so that the rules can be patterns. Any other class is neutral: "_".
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "1", "AN": "٣", "ES": "+", "ET": "%", "CS": ","}


def levels_of(graphemes: list[str]) -> list[int]:
    """How deeply each is nested. Odd levels run from right to left."""
    kinds = "".join(_CLASSES.get(bidirectional(grapheme[0]), "_") for grapheme in graphemes)
    base = "R" if re.match("[^LRA]*[RA]", kinds) else "L"
    kinds = re.sub("A[^LR]*", lambda arabic: arabic[0].replace("1", "٣").replace("A", "R"), kinds)
    kinds = re.sub("(?<=٣),(?=٣)", "٣", re.sub("(?<=1)[+,](?=1)", "1", kinds))
    kinds = re.sub("[%1]+", lambda number: "1" * len(number[0]) if "1" in number[0] else number[0], kinds)
    kinds = re.sub("L[^R]*", lambda latin: latin[0].replace("1", "L"), base + kinds + base)
    kinds = re.sub(
        "(?<=(.))[_+%,]+(?=(.))",
        lambda gap: ("L" if gap[1] == gap[2] == "L" else base if "L" in gap.groups() else "R") * len(gap[0]),
        kinds,
    )
    return [1 if kind == "R" else 0 if kind == base else 2 for kind in kinds[1:-1]]


def left_to_right(runs: list[tuple[int, Item]]) -> list[tuple[int, Item]]:
    """Runs of text, each after its level, in the order in which they are seen."""
    for level in (2, 1):
        groups = groupby(runs, lambda run: run[0] >= level)  # noqa: B023 (used up within the round)
        runs = [run for is_nested, group in groups for run in list(group)[:: -1 if is_nested else 1]]
    return runs
