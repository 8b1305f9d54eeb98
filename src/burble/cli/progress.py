"""A progress bar for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import click

_QUIET_SECONDS = 0.4


class Progress(ExitStack):
    """Call it with a stage, the amount done and the total. It draws only on a terminal."""

    def __init__(self) -> None:
        super().__init__()
        self._visible_from = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._stage = ""
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self._visible_from or (stage != self._stage and done >= total):
            return
        if stage != self._stage:
            self.close()
            self._stage = stage
            self._bar = self.enter_context(click.progressbar(length=total, label=stage, file=sys.stderr))
            self.callback(self._finish)
        if total != self._bar.length or 200 * (done - self._bar.pos) >= total:
            self._bar.length = total
            self._bar.update(done - self._bar.pos)

    def counting(self, stage: str, items: Iterable[str], total: int) -> Iterator[str]:
        for done, item in enumerate(items):
            if not done % 1000:
                self(stage, done, total)
            yield item

    def _finish(self) -> None:
        if sys.exc_info()[0] is None:
            self._bar.update(self._bar.length - self._bar.pos)
