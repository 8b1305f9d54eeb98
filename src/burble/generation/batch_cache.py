"""Serve unseeded calls from what the last batch left, so that a loop of calls costs little more than one.

The first `model.sentence()` draws a batch and returns its first output. The next hundred calls only take theirs from
it.
"""

import os
from collections.abc import Iterator
from itertools import islice
from threading import Lock

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.generation.search import passages, repeating
from burble.options import Options

_MAX_STREAMS = 16
_MAX_SHARED = 100  # outputs. More than this would be likely to hold a repeat, which only a search of their own avoids


class BatchCache:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._streams: dict[tuple[int, Options], tuple[Lock, Iterator[str]]] = {}

    def take(self, count: int, options: Options) -> list[str]:
        if _can_share(options) and (count <= _MAX_SHARED or not options.is_automatic):
            # With the process in the key, a forked child never repeats its parent.
            key = (os.getpid(), options)
            lock, stream = self._streams.get(key) or self._open(key, options)
            # A thread that finds the stream busy draws its own batch rather than wait.
            if lock.acquire(blocking=False):
                try:
                    texts = list(islice(stream, count))
                    if len(texts) < count:  # it ended with an error in another thread
                        self._streams.pop(key, None)
                    elif count == 1 or not options.is_automatic or len(set(texts)) == count:
                        return texts
                except BaseException:
                    self._streams.pop(key, None)
                    raise
                finally:
                    lock.release()
        return list(islice(passages(self.snapshot, options, np.random.default_rng(options.seed)), count))

    def _open(self, key: tuple[int, Options], options: Options) -> tuple[Lock, Iterator[str]]:
        for oldest in list(self._streams)[: 1 - _MAX_STREAMS]:
            self._streams.pop(oldest, None)
        return self._streams.setdefault(key, (Lock(), repeating(self.snapshot, options, np.random.default_rng())))


def _can_share(options: Options) -> bool:
    return options.seed is None and not options.unique and not options.accept
