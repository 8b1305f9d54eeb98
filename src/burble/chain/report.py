"""The main facts about a chain, as data and as a page to read."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from typing import Any

import numpy as np

from burble.chain.chain import Chain
from burble.chain.errors import NoAnswer, NotConverged
from burble.chain.matrices import State
from burble.engine.arrays import Floats
from burble.errors import counted

Facts = dict[str, Any]

_MAX_SPECTRAL = 500  # states; the library goes further, but takes seconds
_MAX_ENDINGS = 100  # recurrent classes to give absorption probabilities for
_MAX_ROWS = 20
_MAX_NAMES = 6


def facts(chain: Chain, walk: tuple[State, int] | None, targets: list[State]) -> Facts:
    """`walk` is a start and a number of steps. Vectors follow `states`, and None is what the chain does not have."""
    classes = chain.classes
    endings = sum(each.is_closed for each in classes)
    is_small = len(chain) <= _MAX_SPECTRAL
    return_times = chain.return_times()
    found: Facts = {
        "states": chain.states,
        "transitions": int(chain.sparse.nnz),
        "classes": [{"states": each.states, "recurrent": each.is_closed, "period": each.period} for each in classes],
        "period": chain.period,
        "reversible": chain.is_reversible,
        "entropy_rate": chain.entropy_rate() if endings == 1 else None,
        "spectral_gap": _if_found(chain.spectral_gap) if is_small else None,
        "mixing_time": _if_found(chain.mixing_time) if is_small else None,
        "stationary": chain.stationary() if endings == 1 else None,
        "return_times": return_times,
        "no_limit": _why_no_limit(chain),
    }
    if endings < len(classes):
        found["absorption_times"] = chain.absorption_times()
        found["absorption_probabilities"] = chain.absorption_probabilities() if endings <= _MAX_ENDINGS else None
    if walk:
        found |= {"from": walk[0], "steps": walk[1], "distribution": chain.distribution(*walk)}
        found["time_shares"] = chain.time_shares(walk[0])
    if targets:
        found |= {"to": targets, "hitting_times": chain.hitting_times(targets)}
        found["hitting_probabilities"] = chain.hitting_probabilities(targets)
    return found


def for_json(found: Facts) -> Facts:
    """JSON has no infinity, so that is null."""
    return {
        name: np.where(np.isfinite(value), value, np.array(None)).tolist()
        if isinstance(value, np.ndarray | float)
        else value
        for name, value in found.items()
    }


def lines(found: Facts) -> Iterator[str]:
    states = found["states"]
    yield from (f"{name + ':':<15}{value}" for name, value in _summary(found))
    if len(classes := found["classes"]) > 1:
        rows = [
            [_names(each["states"]), "recurrent" if each["recurrent"] else "transient", str(each["period"] or "none")]
            for each in sorted(classes, key=lambda each: not each["recurrent"])[:_MAX_ROWS]
        ]
        yield from _table("Classes", [["States", "Kind", "Period"], *rows], len(classes))
    shares = 1 / found["return_times"]
    title = "In the long run" + ("" if found["stationary"] is not None else ", within each recurrent class")
    yield from _by_state(title, states, {"Stationary": shares, "Return time": found["return_times"]}, shares)
    if "absorption_times" in found:
        columns = {"Steps": found["absorption_times"]}
        endings = [each["states"] for each in classes if each["recurrent"]]
        if 1 < len(endings) <= _MAX_NAMES:
            headings = (f"Ends in {_names(ending, 1)}" for ending in endings)
            columns |= zip(headings, found["absorption_probabilities"].T, strict=True)
        yield from _by_state("Until absorption", states, columns, np.where(found["absorption_times"] > 0, 1.0, 0.0))
    if "from" in found:
        after = f"After {counted(found['steps'], 'step')}"
        columns = {after: found["distribution"], "Long run": found["time_shares"]}
        interest = np.ones(len(states)) if len(states) <= _MAX_ROWS else found["distribution"]
        yield from _by_state(f"From {_name(found['from'])}", states, columns, interest)
    if "to" in found:
        columns = {"Steps": found["hitting_times"], "Chance": found["hitting_probabilities"]}
        interest = 1 + shares
        interest[states.index(found.get("from", states[0]))] += 2  # the start is always listed
        yield from _by_state(f"Until {_names(found['to'])}", states, columns, interest)


def _if_found(quantity: Callable[[], float]) -> float | None:
    try:
        return quantity()
    except (NoAnswer, NotConverged):
        return None


def _why_no_limit(chain: Chain) -> str | None:
    try:
        chain.limiting_distribution()
    except NoAnswer as error:
        return str(error).partition(": ")[2].rpartition(". ")[0]  # without the advice for programmers
    return None


def _summary(found: Facts) -> Iterator[tuple[str, str]]:
    classes = found["classes"]
    endings = sum(each["recurrent"] for each in classes)
    yield "States", f"{len(found['states']):,}"
    yield "Transitions", f"{found['transitions']:,}"
    kinds = f"{endings:,} recurrent, {len(classes) - endings:,} transient"
    yield "Classes", "1 (irreducible)" if len(classes) == 1 else kinds
    yield "Period", "1 (aperiodic)" if found["period"] == 1 else f"{found['period']:,}"
    yield "Limit", f"none: {found['no_limit']}" if found["no_limit"] else "the stationary distribution, from any start"
    yield "Reversible", "yes" if found["reversible"] else "no"
    if found["entropy_rate"] is not None:
        yield "Entropy rate", f"{_number(found['entropy_rate'])} bits a step"
    if len(found["states"]) > _MAX_SPECTRAL:
        yield "Spectral gap", f"not shown above {_MAX_SPECTRAL} states, nor is the mixing time"
    elif found["spectral_gap"] is None:
        yield "Spectral gap", "lost in rounding"
    elif found["spectral_gap"]:
        yield "Spectral gap", _number(found["spectral_gap"])
    if (steps := found["mixing_time"]) is not None and isfinite(steps):
        duration = "1 step" if steps == 1 else f"{_number(steps)} steps"
        yield "Mixing time", f"{duration}, to within 0.25 of the limit"


def _by_state(title: str, states: Sequence[State], columns: dict[str, Floats], interest: Floats) -> Iterator[str]:
    """The states of any interest: all in their order if they are few, and otherwise those of the most."""
    shown = np.flatnonzero(interest)
    total = len(shown)
    if total > _MAX_ROWS:
        shown = np.argsort(-interest, kind="stable")[:_MAX_ROWS]
    rows = [[_name(states[int(place)]), *(_number(column[place]) for column in columns.values())] for place in shown]
    return _table(title, [["State", *columns], *rows], total)


def _table(title: str, rows: list[list[str]], total: int) -> Iterator[str]:
    yield from ("", f"{title}:")
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join(["", row[0] + gaps[0], *(gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))])
    if total > _MAX_ROWS:
        yield f"  and {total - _MAX_ROWS:,} more, which --json lists"


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two columns and an accent none."""
    return sum((unicodedata.east_asian_width(char) in "WF") + (unicodedata.category(char) != "Mn") for char in text)


def _names(states: Sequence[State], most: int = _MAX_NAMES) -> str:
    shown = ", ".join(map(_name, states[:most]))
    return f"{shown} and {len(states) - most:,} more" if len(states) > most else shown


def _name(state: State) -> str:
    """In quotes, if it could not be seen otherwise."""
    name = str(state)
    return name if name and name.isprintable() and name == name.strip() else repr(name)


def _number(value: float) -> str:
    if not isfinite(value):
        return "infinite"
    return f"{value:,.0f}" if 999.9 < value < 1e12 else f"{value:.4g}"
