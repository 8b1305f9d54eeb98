"""Learn an upload in a process of its own, which can be held to a limit on memory and stopped at any moment.

It is given a JSON object on standard input, and writes one to each line of standard output: any number with
a `stage`, and then one with either `warnings` or an `error`.
"""

import json
import os
import sys
from contextlib import suppress
from time import monotonic
from typing import Any

from burble.errors import BurbleError
from burble.model import Model
from burble.sources import Report
from burble.web.limits import BYTES_PER_CHAR

_INTERPRETER_BYTES = 300 * 2**20
_SECONDS_BETWEEN_REPORTS = 0.1


def learn(folder: str, names: list[str], reading: dict[str, Any], target: str, max_bytes: int) -> None:
    _limit_memory(_INTERPRETER_BYTES + max_bytes)
    os.chdir(folder)  # so that the model and any message call each file by its own name
    reports: list[Report] = []
    next_report = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal next_report
        if stage == "Learning" and total * BYTES_PER_CHAR > max_bytes:
            raise MemoryError
        if monotonic() >= next_report:
            next_report = monotonic() + _SECONDS_BETWEEN_REPORTS
            _tell(stage=stage, done=done, total=total)

    try:
        model = Model.from_files(*names, progress=progress, report=reports.append, **reading)
        _tell(stage="Indexing", done=0, total=0)
        model.save(target)
    except BurbleError as error:
        _tell(error=type(error).__name__, detail=str(error))
    except MemoryError:
        _tell(error="MemoryError")
    else:
        _tell(warnings=[warning for report in reports for warning in report.warnings][:20])


def _limit_memory(max_bytes: int) -> None:
    if sys.platform == "linux":  # elsewhere there is no such limit, or it is not enforced
        import resource

        with suppress(ValueError):  # a lower one is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def _tell(**event: Any) -> None:
    print(json.dumps(event), flush=True)


if __name__ == "__main__":
    learn(**json.load(sys.stdin))
