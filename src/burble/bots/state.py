"""All that a bot must remember, in one SQLite file. Each change is saved before the bot acts on it."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout

from burble.bots.clock import DAY
from burble.bots.errors import BotError
from burble.bots.guards import normalised
from burble.bots.messages import Draft, Mention

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"brbl")
_MENTIONS_KEPT = 10_000  # besides the last day's. A service shows a mention again only while it is among the latest
_SCHEMA = f"""
    BEGIN;
    -- The account, cursors, the schedule, pauses, the day's paid calls and Bluesky's tokens, as JSON.
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    -- The latest mentions seen. `waiting` holds one until it is dealt with.
    CREATE TABLE mentions (id TEXT PRIMARY KEY, author TEXT, seen REAL, failures INTEGER DEFAULT 0, waiting TEXT);
    CREATE INDEX inbox ON mentions (seen) WHERE waiting IS NOT NULL;
    -- Every post written. `unsent` holds it until it is settled, and `id` is the service's.
    CREATE TABLE posts (digest BLOB PRIMARY KEY, key TEXT UNIQUE, answered TEXT, at REAL, id TEXT, unsent TEXT);
    CREATE INDEX outbox ON posts (at) WHERE unsent IS NOT NULL;
    CREATE INDEX replies ON posts (at) WHERE answered IS NOT NULL;
    CREATE TABLE opt_outs (person TEXT, scope TEXT, PRIMARY KEY (person, scope));
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""

Scope = Literal["replies", "learning"]


class State:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Self]:
        """The state at this path, for this process alone."""
        real = path.resolve()
        with _reporting(path), ExitStack() as stack:
            try:
                if not real.exists():
                    real.touch(0o600)
                stack.enter_context(FileLock(f"{real}.lock", timeout=0, mode=0o600))
            except Timeout:
                raise BotError(f"{path}: another copy of this bot is running. Stop that one first.") from None
            except OSError as error:
                raise BotError(f"{path}: cannot keep the bot's state there: {error.strerror}. Set `state`.") from None
            database = stack.enter_context(closing(sqlite3.connect(real, isolation_level=None)))
            is_new = _is_new(database, path)
            for file in filter(Path.exists, (real, Path(f"{real}-wal"), Path(f"{real}-shm"))):
                file.chmod(0o600)  # journals made from now on take the mode of the database
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
            if is_new:
                database.executescript(_SCHEMA)
            yield cls(database)

    @classmethod
    @contextmanager
    def in_memory(cls, path: Path | None = None) -> Iterator[Self]:
        """A state in memory. It knows only what has been posted, if there is a state at the path."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            database.executescript(_SCHEMA)
            if path and path.exists():
                with _reporting(path), closing(sqlite3.connect(path)) as saved:
                    if not _is_new(saved, path):
                        digests = saved.execute("SELECT digest FROM posts")
                        database.executemany("INSERT INTO posts (digest) VALUES (?)", digests)
            yield cls(database)

    @contextmanager
    def transaction(self, synced: bool = True) -> Iterator[None]:
        """The changes made in the block are saved all at once, or not at all.

        Every change survives a kill. `synced` makes these, and all before them, survive a power cut too.
        """
        self._db.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
        self._db.execute("BEGIN")
        with self._db:
            yield
        self._db.execute("PRAGMA synchronous = NORMAL")

    def get(self, name: str, default: Any = None) -> Any:
        value = self._one("SELECT value FROM facts WHERE name = ?", name)
        return default if value is None else json.loads(value)

    def set(self, name: str, value: object) -> None:
        if value != self.get(name):
            self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    def receive(self, mention: Mention, now: float) -> None:
        """Put a mention in the inbox, unless it has been there before."""
        self._db.execute(
            "INSERT OR IGNORE INTO mentions (id, author, seen, waiting) VALUES (?, ?, ?, ?)",
            (mention.id, mention.author, now, mention.model_dump_json()),
        )
        self._db.execute(
            "DELETE FROM mentions"
            " WHERE rowid <= (SELECT max(rowid) FROM mentions) - ? AND seen < ? AND waiting IS NULL",
            (_MENTIONS_KEPT, now - DAY),
        )

    def count_waiting(self) -> int:
        return int(self._one("SELECT count(*) FROM mentions WHERE waiting IS NOT NULL"))

    def next_mention(self, commands_only: bool = False) -> Mention | None:
        waiting = self._one(
            "SELECT waiting FROM mentions WHERE waiting IS NOT NULL AND json_extract(waiting, '$.is_command') >= ?"
            " ORDER BY seen, rowid",
            commands_only,
        )
        return Mention.model_validate_json(waiting) if waiting else None

    def count_failure(self, mention: Mention) -> int:
        self._db.execute("UPDATE mentions SET failures = failures + 1 WHERE id = ?", (mention.id,))
        return int(self._one("SELECT failures FROM mentions WHERE id = ?", mention.id))

    def dismiss(self, mention: Mention) -> None:
        self._db.execute("UPDATE mentions SET waiting = NULL WHERE id = ?", (mention.id,))

    def dismiss_before(self, time: float) -> int:
        query = "UPDATE mentions SET waiting = NULL WHERE waiting IS NOT NULL AND seen < ?"
        return self._db.execute(query, (time,)).rowcount

    def has_written(self, text: str) -> bool:
        return bool(self._one("SELECT 1 FROM posts WHERE digest = ?", _digest(text)))

    def count_written(self) -> int:
        return int(self._one("SELECT max(rowid) FROM posts") or 0)

    def count_replies(self, since: float, person: str | None = None) -> int:
        query = "SELECT count(*) FROM posts WHERE answered IS NOT NULL AND at > ? AND answered = ifnull(?, answered)"
        return int(self._one(query, since, person))

    def add_draft(self, words: str, draft: Draft) -> None:
        """Put a draft in the outbox. `words` are its own, without what the service needs around them."""
        self._db.execute(
            "INSERT INTO posts (digest, key, answered, at, unsent) VALUES (?, ?, ?, ?, ?)",
            (_digest(words), draft.key, draft.to and draft.to.author, draft.written, draft.model_dump_json()),
        )

    def next_draft(self) -> Draft | None:
        unsent = self._one("SELECT unsent FROM posts WHERE unsent IS NOT NULL ORDER BY at")
        return Draft.model_validate_json(unsent) if unsent else None

    def update_draft(self, draft: Draft) -> None:
        self._db.execute("UPDATE posts SET unsent = ? WHERE key = ?", (draft.model_dump_json(), draft.key))

    def settle(self, draft: Draft, post_id: str | None, now: float) -> None:
        self._db.execute("UPDATE posts SET unsent = NULL, id = ?, at = ? WHERE key = ?", (post_id, now, draft.key))

    def opt_out(self, person: str, scope: Scope) -> None:
        self._db.execute("INSERT OR IGNORE INTO opt_outs VALUES (?, ?)", (person, scope))

    def has_opted_out(self, person: str, scope: Scope) -> bool:
        return bool(self._one("SELECT 1 FROM opt_outs WHERE person = ? AND scope = ?", person, scope))

    def _one(self, query: str, *values: object) -> Any:
        rows = self._db.execute(f"{query} LIMIT 1", values).fetchall()
        return rows[0][0] if rows else None


def _digest(text: str) -> bytes:
    return hashlib.blake2b(normalised(text).encode(), digest_size=16).digest()


def _is_new(database: sqlite3.Connection, path: Path) -> bool:
    """Whether the file is still empty. If not, it must be a state that this release can read."""
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise BotError(f"{path}: it is not a bot's state. Set `state` to another path.")
    if version > FORMAT_VERSION:
        raise BotError(f"{path}: it has format {version}, and this burble reads {FORMAT_VERSION}. Upgrade burble.")
    return not tables


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise BotError(f"{path}: cannot use it as the bot's state: {error}. Mend that, or set `state`.") from None
