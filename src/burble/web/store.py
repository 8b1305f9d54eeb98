"""The models that a server holds: its own, and visitors' uploads within a limit on memory."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from time import monotonic
from typing import Any

from burble.errors import BadOption, near_spellings
from burble.limits import time_limit
from burble.model import Model
from burble.text.documents import author_key
from burble.web.descriptions import described, fingerprint
from burble.web.limits import BYTES_PER_CHAR, MEGABYTE, Busy, Limits, NoModel, too_much_text
from burble.web.schemas import Description
from burble.web.workers import Workers

DEFAULT = "default"
IDLE_SECONDS = 600  # unused for so long, an upload gives way to a new one

_WORKING_BYTES_PER_TOKEN = 130  # the chains and suggestions that ordinary use derives
_AUTHORS_KEPT = 8


class StoredModel:
    """A model, and the models of single authors that were last made from it."""

    def __init__(self, model: Model, description: Description) -> None:
        self.model, self.description = model, description
        self.used = monotonic()
        self.reserved = self.size = 0  # bytes: what it was admitted with, and what it has grown to
        self._by_author: dict[str, Model] = {}

    def of_author(self, author: str | None) -> Model:
        if author is None:
            return self.model
        part = self._by_author.get(author) or _author_model(self.model, author)
        self._by_author = dict([*self._by_author.items(), (author, part)][-_AUTHORS_KEPT:])
        return part

    def measure(self) -> None:
        self.size = max(self.reserved, sum(model.nbytes for model in [self.model, *self._by_author.values()]))

    def shrink(self) -> None:
        """A copy holds the text alone. The rest is derived again when it is needed."""
        self.model, self._by_author, self.size = copy(self.model), {}, self.reserved


class ModelStore:
    def __init__(self, default: StoredModel, limits: Limits) -> None:
        self.limits, self.workers = limits, Workers()
        self._default = default
        self.fingerprint = fingerprint(default.model, default.description)
        self._max_bytes = limits.max_memory * MEGABYTE
        self._uploads: dict[str, StoredModel] = {}
        self._in_requests = 0  # bytes
        self._lock = Lock()

    def is_default(self, key: str | None) -> bool:
        return key in (None, DEFAULT, self.fingerprint)

    def find(self, key: str | None) -> StoredModel:
        stored = self._default if self.is_default(key) else self._uploads.get(key or "")
        if stored is None:
            raise NoModel("There is no model with that id. It may have made room for others: upload it again.")
        stored.used = monotonic()
        return stored

    @contextmanager
    def using(self, key: str | None, author: str | None, text: str | None = None) -> Iterator[Model]:
        """The model that a request names or brings, for as long as the request may take."""
        if text is not None and (key is not None or author is not None):
            raise BadOption("text takes the place of a model, so give it without `model` and `author`.")
        stored = self.find(key)
        try:
            with self.reserving(len(text or "")), time_limit(self.limits.max_seconds):
                # In a list, or the library would tell the visitor whether the text is the path of a file here.
                yield stored.of_author(author) if text is None else Model.from_text([text])
        finally:
            if stored is not self._default:
                stored.measure()
                with self._lock:
                    self._shrink_to(self._max_bytes)

    @contextmanager
    def reserving(self, chars: int) -> Iterator[None]:
        """Room for what a request brings to learn, while it runs."""
        needed = chars * BYTES_PER_CHAR
        if needed:
            with self._lock:
                self._make_room(needed)
                self._in_requests += needed
        try:
            yield
        finally:
            with self._lock:
                self._in_requests -= needed

    def add(
        self, model: Model, sources: list[str], reading: dict[str, Any], warnings: list[str], left_out: dict[str, int]
    ) -> Description:
        key = secrets.token_urlsafe(24)
        stored = StoredModel(model, described(model, key, sources, reading, warnings, left_out))
        derived = _WORKING_BYTES_PER_TOKEN * stored.description["tokens"]
        stored.reserved = stored.size = MEGABYTE + model.nbytes + derived
        with self._lock:
            self._make_room(stored.reserved)
            self._uploads[key] = stored
        return stored.description

    def remove(self, key: str) -> None:
        with self._lock:
            if self._uploads.pop(key, None) is None:
                raise NoModel("There is no uploaded model with that id.")

    def _make_room(self, needed: int) -> None:
        if needed > self._max_bytes:
            raise too_much_text(self.limits)
        taken = self._in_requests + sum(stored.reserved for stored in self._uploads.values())
        excess = needed + taken - self._max_bytes
        leaving = []
        for stored in self._oldest_first():
            if excess > 0 and monotonic() - stored.used > IDLE_SECONDS:
                leaving.append(stored.description["id"])
                excess -= stored.reserved
        if excess > 0:
            raise Busy(
                f"The {self.limits.max_memory:,} MB of memory for uploads is taken by models in use. "
                "Try again later, or start the server with a higher --max-memory."
            )
        for key in leaving:
            del self._uploads[key]
        self._shrink_to(self._max_bytes - needed)

    def _shrink_to(self, max_bytes: int) -> None:
        excess = self._in_requests + sum(stored.size for stored in self._uploads.values()) - max_bytes
        for stored in self._oldest_first() if excess > 0 else ():
            if excess > 0 and stored.size > stored.reserved:
                excess -= stored.size - stored.reserved
                stored.shrink()

    def _oldest_first(self) -> list[StoredModel]:
        return sorted(self._uploads.values(), key=lambda stored: stored.used)


@contextmanager
def saved(model: Model) -> Iterator[Path]:
    with TemporaryDirectory(prefix="burble-") as folder:
        model.save(path := Path(folder, "model.burble"))
        yield path


def _author_model(model: Model, author: str) -> Model:
    authors = model.info().authors
    if author_key(author) not in map(author_key, authors):
        raise BadOption(f"author {author!r:.80} wrote nothing in this text.{near_spellings(author[:80], authors)}")
    with saved(model) as path:
        return Model.from_files(path, author=author)
