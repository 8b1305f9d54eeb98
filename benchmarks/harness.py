"""What every area of the benchmark shares: a figure, and the ways to time one."""

import re
import subprocess
import sysconfig
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

BURBLE = Path(sysconfig.get_path("scripts"), "burble")


class Figure(NamedTuple):
    """Two costs of one job, where less is better. It passes if the peer's is at least `target` times burble's."""

    job: str
    interface: str  # library, command, drop-in, web or bot
    input: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None
    unit: str = "s"  # or "MB"

    @property
    def ratio(self):
        return self.theirs / self.ours


def once(work):
    began = time.perf_counter()
    result = work()  # kept until the clock has stopped, so that freeing it is not counted
    return (time.perf_counter() - began, result)[0]


def median_of(work, runs):
    return median(once(work) for _ in range(runs))


def each(work, seconds=1.0):
    """The cost of one unit, where `work` returns how many it delivered. A first call is not counted."""
    work()
    began, units = time.perf_counter(), 0
    while time.perf_counter() - began < seconds:
        units += work()
    return (time.perf_counter() - began) / units


def whole_process(command, runs=5):
    return median_of(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), runs)


def megabytes(field, process="self"):
    """Of this process or another, by Linux's name for the figure."""
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024
