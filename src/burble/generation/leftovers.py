"""Serve unseeded calls from what the last batch left, so that a loop of calls costs little more than one."""

import os
from collections.abc import Iterator
from itertools import islice
from threading import Lock

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.generation.search import passages
from burble.options import Options

_MAX_STREAMS = 16


class Leftovers:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._streams: dict[tuple[int, Options], tuple[Lock, Iterator[str]]] = {}

    def take(self, count: int, options: Options) -> list[str]:
        if _can_share(options):
            # With the process in the key, a forked child never repeats its parent.
            key = (os.getpid(), options)
            lock, stream = self._streams.get(key) or self._open(key, options)
            # A thread that finds the stream busy draws its own batch rather than wait.
            if lock.acquire(blocking=False):
                try:
                    if len(texts := list(islice(stream, count))) == count:
                        return texts
                    self._streams.pop(key, None)  # it ended with an error in another thread
                except BaseException:
                    self._streams.pop(key, None)
                    raise
                finally:
                    lock.release()
        return list(islice(passages(self.snapshot, options, np.random.default_rng(options.seed)), count))

    def passages(self, options: Options, rng: np.random.Generator) -> Iterator[str]:
        if not _can_share(options):
            yield from passages(self.snapshot, options, rng)
        while True:
            yield from self.take(1, options)

    def _open(self, key: tuple[int, Options], options: Options) -> tuple[Lock, Iterator[str]]:
        for oldest in list(self._streams)[: 1 - _MAX_STREAMS]:
            self._streams.pop(oldest, None)
        return self._streams.setdefault(key, (Lock(), passages(self.snapshot, options, np.random.default_rng())))


def _can_share(options: Options) -> bool:
    return options.seed is None and not options.unique and not options.accept
