"""The SQLite file behind a bot's state: making, locking, checking and upgrading it."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from burble.bots.clock import DAY
from burble.bots.errors import SHAPE_ERRORS, BotError
from burble.bots.messages import Draft, Mention
from burble.errors import CannotWrite
from burble.writing import replacing

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"brbl")
_RESTORE = "Put a backup in its place. Without the file the bot starts afresh, and forgets who has opted out."
_SMALLEST_PAGE = 512  # bytes. A database is made of whole pages
_LOCK_WAIT = 1  # second, since `is_in_use` holds the lock for a moment
# A new state starts in format 1 too, so that every state goes through the same upgrades.
_FORMAT_1 = f"""
    -- The account, cursors, the schedule, pauses, rate limits, spending and Bluesky's tokens, as JSON.
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    -- The latest mentions seen. `waiting` holds one until it is dealt with.
    CREATE TABLE mentions (id TEXT PRIMARY KEY, author TEXT, seen REAL, failures INTEGER DEFAULT 0, waiting TEXT);
    CREATE INDEX inbox ON mentions (seen) WHERE waiting IS NOT NULL;
    -- Every post written. `unsent` holds it until it is sent or given up, and `id` is the service's.
    CREATE TABLE posts (digest BLOB PRIMARY KEY, key TEXT UNIQUE, answered TEXT, at REAL, id TEXT, unsent TEXT);
    CREATE INDEX outbox ON posts (at) WHERE unsent IS NOT NULL;
    CREATE INDEX replies ON posts (at) WHERE answered IS NOT NULL;
    CREATE TABLE opt_outs (person TEXT, scope TEXT, PRIMARY KEY (person, scope));
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = 1;
"""
# SQLite checks a value only against an index that holds it too. So each value in JSON gets a checksum.
_JSON_COLUMNS = {"facts": "value", "mentions": "waiting", "posts": "unsent"}
_COLUMNS = """
    SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%' ORDER BY 1, 2
"""


@contextmanager
def connect(path: Path, exclusive: bool) -> Iterator[sqlite3.Connection]:
    """The state at this path, which is made if it is missing. Only one process at a time can have it `exclusive`."""
    real = path.resolve()
    with _reporting(path), ExitStack() as stack:
        if exclusive or not real.exists():
            stack.enter_context(_locked(path))
        if not real.exists():
            _create(real)
        database = stack.enter_context(_checked(path))
        for file in filter(Path.exists, (real, Path(f"{real}-wal"), Path(f"{real}-shm"))):
            file.chmod(0o600)  # journals made from now on take the mode of the database
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        if _version(database) < FORMAT_VERSION and not exclusive:
            stack.enter_context(_locked(path))  # an earlier release may be running on it
        _upgrade(database, path)
        yield database


@contextmanager
def connect_to_copy(path: Path | None) -> Iterator[sqlite3.Connection]:
    """A copy in memory of the state at this path, or a new state if there is none."""
    with closing(_connection(":memory:")) as database:
        if path and path.exists():
            with _reporting(path), _checked(path) as saved:
                saved.backup(database)
                _upgrade(database, path)
        else:
            _initialise(database, FORMAT_VERSION)
        yield database


def is_in_use(path: Path) -> bool:
    """Whether a bot is running on this state."""
    if not path.exists():
        return False
    try:
        with _lock_of(path, 0):
            return False
    except Timeout:
        return True


def _lock_of(path: Path, timeout: float) -> FileLock:
    return FileLock(f"{path.resolve()}.lock", timeout=timeout, mode=0o600)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    if not path.resolve().parent.is_dir():  # the lock would make the folder
        raise BotError(f"{path}: cannot keep the bot's state there: the folder does not exist. Set `state`.")
    with ExitStack() as stack:
        try:
            stack.enter_context(_lock_of(path, _LOCK_WAIT))
        except Timeout:
            raise BotError(f"{path}: another copy of this bot is running. Stop that one first.") from None
        except OSError as error:
            raise BotError(f"{path}: cannot keep the bot's state there: {error.strerror}. Set `state`.") from None
        yield


def _create(path: Path) -> None:
    """The file appears whole, so an empty one is always a damaged one."""
    try:
        with connect_to_copy(None) as new, replacing(path, 0o600) as file:
            file.write(new.serialize())
    except CannotWrite as error:
        raise BotError(f"{error} Set `state` to another path.") from None


def _connection(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None)
    database.create_function("crc32", 1, lambda text: text and zlib.crc32(text.encode()), deterministic=True)
    database.text_factory = bytes.decode  # so that a bad byte is a ValueError, not a fault of the disk
    return database


@contextmanager
def _checked(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to the file, which must be a sound state that this release can read."""
    if path.is_file() and path.stat().st_size < _SMALLEST_PAGE:  # SQLite could take it for a new one
        raise _not_a_state(path)
    with closing(_connection(path.resolve())) as database:
        try:
            version, application = _version(database), database.execute("PRAGMA application_id").fetchone()[0]
            if version > FORMAT_VERSION:
                raise BotError(
                    f"{path}: it has format {version}, and this burble reads {FORMAT_VERSION}. Upgrade burble."
                )
            if application != _APPLICATION_ID:
                raise _not_a_state(path)
            is_sound = path.stat().st_size % _SMALLEST_PAGE == 0 and _is_sound(database, version)
        except ValueError:  # bytes that are not UTF-8
            is_sound = False
        if not is_sound:
            raise _damaged(path)
        yield database


def _is_sound(database: sqlite3.Connection, version: int) -> bool:
    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        return False
    with closing(_connection(":memory:")) as new:
        _initialise(new, version)
        if database.execute(_COLUMNS).fetchall() != new.execute(_COLUMNS).fetchall():
            return False
    if version == 1:
        return True
    query = "SELECT 1 FROM {0} WHERE {1} IS NOT NULL AND checksum IS NOT crc32({1})"
    return not any(database.execute(query.format(*names)).fetchone() for names in _JSON_COLUMNS.items())


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _initialise(database: sqlite3.Connection, version: int) -> None:
    database.executescript(_FORMAT_1)
    if version != 1:
        _upgrade_to_2(database)


def _upgrade(database: sqlite3.Connection, path: Path) -> None:
    if _version(database) == 1:
        database.execute("BEGIN IMMEDIATE")
        try:
            with database:
                _upgrade_to_2(database)
        except SHAPE_ERRORS:
            raise _damaged(path) from None


def _upgrade_to_2(database: sqlite3.Connection) -> None:
    facts = {name: json.loads(value) for name, value in database.execute("SELECT name, value FROM facts")}
    # Format 1 has no checksums, so its values are read once before they get any.
    for model, table in ((Mention, "mentions"), (Draft, "posts")):
        column = _JSON_COLUMNS[table]
        for (text,) in database.execute(f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL"):
            model.model_validate_json(text)
    # It had one pause and one rate limit for everything, of a day at most, and did not count dollars.
    if (pause := facts.pop("pause", None)) and pause["failures"]:
        facts["pauses"] = {"read": [[pause["until"] - DAY, pause["until"]], pause["failures"], pause["reason"]]}
    if until := facts.pop("limited_until", None):
        facts["rate_limits"] = {"*": [until - DAY, until]}
    if paid := facts.pop("paid", None):
        facts["spending"] = {paid[0]: [paid[1], paid[1] * 0.015]}
    if last := database.execute("SELECT at, id FROM posts WHERE id IS NOT NULL ORDER BY rowid DESC").fetchone():
        facts["last_sent"] = last
    database.execute("DELETE FROM facts")
    database.executemany("INSERT INTO facts VALUES (?, ?)", [(name, json.dumps(facts[name])) for name in facts])
    for table, column in _JSON_COLUMNS.items():
        database.execute(f"ALTER TABLE {table} ADD COLUMN checksum INTEGER")
        database.execute(f"UPDATE {table} SET checksum = crc32({column}) WHERE {column} IS NOT NULL")
    # The position of the message in which each person last opted out or back in: see `Mention.position`.
    database.execute("CREATE TABLE consents (person TEXT, kind TEXT, position INTEGER, PRIMARY KEY (person, kind))")
    database.execute("PRAGMA user_version = 2")


def _not_a_state(path: Path) -> BotError:
    return BotError(f"{path}: it is not a bot's state, or a damaged one. {_RESTORE} Or set `state` to another path.")


def _damaged(path: Path) -> BotError:
    return BotError(f"{path}: the bot's state is damaged. {_RESTORE}")


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise BotError(f"{path}: cannot use it as the bot's state: {error}. Mend that, or set `state`.") from None
    except sqlite3.Error as error:
        is_foreign = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB
        raise _not_a_state(path) if is_foreign else _damaged(path) from error
