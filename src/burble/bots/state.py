"""All that a bot must remember. Each change is saved before the bot acts on it."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from burble.bots.clock import DAY
from burble.bots.errors import BotError
from burble.bots.guards import normalised
from burble.bots.messages import Account, Draft, Mention
from burble.bots.opt_outs import Consent
from burble.bots.state_file import connect, connect_to_copy

log = logging.getLogger("burble.bots")

_MENTIONS_KEPT = 10_000  # besides the last day's. A service shows a mention again only while it is among the latest
_INBOX = "mentions INDEXED BY inbox WHERE waiting IS NOT NULL"

Scope = Literal["replies", "learning"]


class State:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    @classmethod
    @contextmanager
    def open(cls, path: Path, exclusive: bool = True) -> Iterator[Self]:
        """The state at this path: for this process alone, or beside a bot that may be running."""
        with connect(path, exclusive) as database:
            yield cls(database)

    @classmethod
    @contextmanager
    def copy_of(cls, path: Path) -> Iterator[Self]:
        """The state as it is now, in memory."""
        with connect_to_copy(path) as database:
            yield cls(database)

    @classmethod
    @contextmanager
    def for_dry_run(cls, path: Path) -> Iterator[Self]:
        """A state in memory that knows only what has been posted, and how long a post can be."""
        with connect_to_copy(path) as database:
            database.executescript(
                "DELETE FROM facts WHERE name != 'max_characters'; DELETE FROM mentions;"
                " UPDATE posts SET unsent = NULL WHERE unsent IS NOT NULL"
            )
            yield cls(database)

    @contextmanager
    def transaction(self, synced: bool = True) -> Iterator[None]:
        """The changes made in the block are saved all at once, or not at all.

        Every change survives a kill. `synced` makes these, and all before them, survive a power cut too.
        """
        self._db.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield
        self._db.execute("PRAGMA synchronous = NORMAL")

    def get(self, name: str, default: Any = None) -> Any:
        value = self._one("SELECT value FROM facts WHERE name = ?", name)
        return default if value is None else json.loads(value)

    def set(self, name: str, value: object) -> None:
        if value != self.get(name):
            fact = {"name": name, "value": json.dumps(value)}
            self._db.execute("REPLACE INTO facts VALUES (:name, :value, crc32(:value))", fact)

    def record_fault(self, message: str, now: float, quietly: bool = False) -> None:
        """Keep it for `status`, and log it unless the caller tells of it in another way."""
        self.set("last_fault", [now, message])
        if not quietly:
            log.warning("%s", message)

    def check_owner(self, platform: str, account: Account) -> None:
        if self.get("account", [platform, account.id]) != [platform, account.id]:
            raise BotError(f"The bot's state belongs to another account than {account.handle}. Set `state` anew.")

    def receive(self, mention: Mention, now: float) -> bool:
        """Put a mention in the inbox, and return whether it is new."""
        added = self._db.execute(
            "INSERT OR IGNORE INTO mentions (id, author, seen, waiting, checksum)"
            " VALUES (:id, :author, :now, :json, crc32(:json))",
            {"id": mention.id, "author": mention.author, "now": now, "json": mention.model_dump_json()},
        ).rowcount
        self._db.execute(
            "DELETE FROM mentions"
            " WHERE rowid <= (SELECT max(rowid) FROM mentions) - ? AND abs(seen - ?) > ? AND waiting IS NULL",
            (_MENTIONS_KEPT, now, DAY),
        )
        return bool(added)

    def count_waiting(self) -> int:
        return int(self._one(f"SELECT count(*) FROM {_INBOX}"))

    def waiting(self) -> Iterator[Mention]:
        """The mentions in the inbox, in the order that they came in."""
        for (text,) in self._db.execute(f"SELECT waiting FROM {_INBOX} ORDER BY rowid").fetchall():
            yield Mention.model_validate_json(text)

    def count_failure(self, mention: Mention) -> int:
        self._db.execute("UPDATE mentions SET failures = failures + 1 WHERE id = ?", (mention.id,))
        return int(self._one("SELECT failures FROM mentions WHERE id = ?", mention.id))

    def dismiss(self, mention: Mention) -> None:
        self._db.execute("UPDATE mentions SET waiting = NULL WHERE id = ?", (mention.id,))

    def dismiss_beyond(self, first: int) -> int:
        rest = f"SELECT rowid FROM {_INBOX} ORDER BY rowid LIMIT -1 OFFSET ?"
        return self._db.execute(f"UPDATE mentions SET waiting = NULL WHERE rowid IN ({rest})", (first,)).rowcount

    def has_written(self, text: str) -> bool:
        return bool(self._one("SELECT 1 FROM posts WHERE digest = ?", _digest(text)))

    def count_written(self) -> int:
        return int(self._one("SELECT max(rowid) FROM posts") or 0)

    def count_replies(self, now: float, period: float, person: str | None = None) -> int:
        """Those within a period of now, on either side. Any that are further ahead were dated by a wrong clock."""
        return int(
            self._one(
                "SELECT count(*) FROM posts"
                " WHERE answered IS NOT NULL AND at > ? AND at < ? AND answered = ifnull(?, answered)",
                *(now - period, now + period, person),
            )
        )

    def add_draft(self, words: str, draft: Draft) -> None:
        """Put a draft in the outbox. `words` are its own, without what the service needs around them."""
        self._db.execute(
            "INSERT INTO posts (digest, key, answered, at) VALUES (?, ?, ?, ?)",
            (_digest(words), draft.key, draft.to and draft.to.author, draft.written),
        )
        self.update_draft(draft)

    def drafts(self) -> list[Draft]:
        rows = self._db.execute("SELECT unsent FROM posts WHERE unsent IS NOT NULL ORDER BY at")
        return [Draft.model_validate_json(text) for (text,) in rows]

    def update_draft(self, draft: Draft) -> None:
        query = "UPDATE posts SET unsent = :json, checksum = crc32(:json) WHERE key = :key"
        self._db.execute(query, {"json": draft.model_dump_json(), "key": draft.key})

    def close_draft(self, draft: Draft, post_id: str | None, now: float) -> None:
        """Take a draft out of the outbox. Without an id, it was given up."""
        self._db.execute("UPDATE posts SET unsent = NULL, id = ?, at = ? WHERE key = ?", (post_id, now, draft.key))
        if post_id is not None:
            self.set("last_sent", [now, post_id])

    def record_consent(self, mention: Mention, kind: Consent) -> None:
        """A person's latest word holds, in whatever order their messages are read."""
        person = mention.author
        self._db.execute(
            "INSERT INTO consents VALUES (?, ?, ?)"
            " ON CONFLICT (person, kind) DO UPDATE SET position = max(position, excluded.position)",
            (person, kind, mention.position),
        )
        query = "SELECT kind FROM consents WHERE person = ? AND position > ?"
        later = {other for (other,) in self._db.execute(query, (person, mention.position))}
        if kind == "start":
            if not later & {"stop", "forget"}:
                self._db.execute("DELETE FROM opt_outs WHERE person = ?", (person,))
        elif "start" not in later:
            scopes = ("learning", "replies") if kind == "stop" else ("learning",)
            self._db.executemany("INSERT OR IGNORE INTO opt_outs VALUES (?, ?)", [(person, each) for each in scopes])

    def has_opted_out(self, person: str, scope: Scope) -> bool:
        return bool(self._one("SELECT 1 FROM opt_outs WHERE person = ? AND scope = ?", person, scope))

    def count_opted_out(self) -> int:
        return int(self._one("SELECT count(DISTINCT person) FROM opt_outs"))

    def _one(self, query: str, *values: object) -> Any:
        rows = self._db.execute(f"{query} LIMIT 1", values).fetchall()
        return rows[0][0] if rows else None


def _digest(text: str) -> bytes:
    return hashlib.blake2b(normalised(text).encode(), digest_size=16).digest()
