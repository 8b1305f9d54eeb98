"""Learn an upload in a process of its own, which can be held to a limit on memory and stopped at any moment.

It is given a JSON object on standard input, and writes one to each line of standard output: any number with
a `stage`, and then one with `warnings` or an `error`. A job with no `target` for a model asks only for the names
in the files, which come as `entries`, with the words that are `known` beside them.
"""

import json
import os
import sys
from collections import Counter
from contextlib import suppress
from time import monotonic
from typing import Any

from burble.errors import BadSource, BurbleError, MissingExtra
from burble.model import Model
from burble.options import ReadOptions
from burble.sources import Report
from burble.web.limits import BYTES_PER_CHAR, MAX_JSON_BYTES

_INTERPRETER_BYTES = 300 * 2**20
_SECONDS_BETWEEN_REPORTS = 0.1
_OPTION_BYTES = 10_000  # of a request for names, beside its list
_PARSER = "spacy"
_NO_PARSER = "That model was trained with a parser, which the server does not run. Add text to it with burble train."


def run(folder: str, names: list[str], max_bytes: int, **job: Any) -> None:
    _limit_memory(_INTERPRETER_BYTES + max_bytes)
    os.chdir(folder)  # so that the model and any message call each file by its own name
    sys.modules[_PARSER] = None  # type: ignore[assignment]  # a saved model can name a parser, which no visitor may run
    try:
        if "target" in job:
            _tell(**_learn(names, max_bytes, **job))
        else:
            _tell(**_entries(names))
    except BurbleError as error:
        is_parser = isinstance(error, MissingExtra) and error.name == _PARSER
        _tell(error=type(error).__name__, detail=_NO_PARSER if is_parser else str(error))
    except MemoryError:
        _tell(error="MemoryError")


def _learn(names: list[str], max_bytes: int, reading: dict[str, Any], target: str) -> dict[str, Any]:
    """Save the model as `target`, and return any warnings and the counts of what was left out."""
    reports: list[Report] = []
    next_report = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal next_report
        if stage == "Learning" and total * BYTES_PER_CHAR > max_bytes:
            raise MemoryError
        if monotonic() >= next_report:
            next_report = monotonic() + _SECONDS_BETWEEN_REPORTS
            _tell(stage=stage, done=done, total=total)

    model = Model.from_files(*names, progress=progress, report=reports.append, **reading)
    _tell(stage="Indexing", done=0, total=0)
    model.save(target)
    return {
        "warnings": [warning for report in reports for warning in report.warnings][:20],
        "left_out": sum((report.left_out for report in reports), Counter[str]()),
    }


def _entries(names: list[str]) -> dict[str, list[str]]:
    from burble.forms.naming.entries import read_entries

    entries = read_entries(names, ReadOptions())[0]
    if not entries:
        raise BadSource(f"There are no names in {', '.join(names)}. Try a list with one to a line.")
    room = MAX_JSON_BYTES - _OPTION_BYTES - len(json.dumps(entries))
    if room < 0:  # no request could bring them back
        raise BadSource(f"There are too many names in {', '.join(names)}. Send a part of the list.")
    known = entries.lookalikes()
    while len(json.dumps(known)) > room and known:
        del known[len(known) // 2 :]
    return {"entries": entries, "known": known}


def _limit_memory(max_bytes: int) -> None:
    if sys.platform == "linux":  # elsewhere there is no such limit, or it is not enforced
        import resource

        with suppress(ValueError):  # a lower one is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def _tell(**event: Any) -> None:
    print(json.dumps(event), flush=True)


if __name__ == "__main__":
    run(**json.load(sys.stdin))
