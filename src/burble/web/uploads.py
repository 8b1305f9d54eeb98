"""Turn uploaded files into a model in the store. They are on disk only while they are read."""

import asyncio
import json
import os
import re
import shutil
import signal
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from anyio import CancelScope
from fastapi import UploadFile
from fastapi.concurrency import run_in_threadpool

from burble.errors import BadModelFile, BadOption, BadSource, OutOfTime
from burble.model import Model
from burble.web.limits import MEGABYTE, Busy, too_much_text
from burble.web.schemas import Entries
from burble.web.store import ModelStore

_AT_ONCE = 4
_LONGEST_EVENT = 16 * MEGABYTE  # a message may list all the columns of a table
_FORBIDDEN = r'[\x00-\x1f:*?"<>|]' if sys.platform == "win32" else r"[\x00-\x1f]"  # in a file's name
_ERRORS = {error.__name__: error for error in (BadOption, BadModelFile)}


class Uploads:
    def __init__(self, store: ModelStore) -> None:
        self._store, self._limits = store, store.limits
        self._learners = asyncio.Semaphore(_AT_ONCE)

    async def learn(self, files: list[UploadFile], reading: dict[str, Any]) -> AsyncIterator[Any]:
        """Reports of progress, and then the model's description."""
        async with self._on_disk(files) as (folder, names):
            target = folder.with_name("model.burble")
            job = {"folder": str(folder), "names": names, "reading": reading, "target": str(target)}
            async with aclosing(self._events(job)) as events:
                async for event in events:
                    if "stage" in event:
                        yield event
            # The learner has reported all there is to say of the model.
            model = await run_in_threadpool(Model.from_files, target, report=lambda report: None)
            yield await run_in_threadpool(self._store.add, model, names, reading, event["warnings"], event["left_out"])

    async def names_in(self, files: list[UploadFile]) -> Entries:
        async with self._on_disk(files) as (folder, names):
            events = [event async for event in self._events({"folder": str(folder), "names": names})]
        return {"texts": events[-1]["entries"], "known": events[-1]["known"]}

    @asynccontextmanager
    async def _on_disk(self, files: list[UploadFile]) -> AsyncIterator[tuple[Path, list[str]]]:
        """A folder that holds the files until the block ends, and their names there."""
        if self._learners.locked():
            raise Busy(f"The server is already learning {_AT_ONCE} uploads. Try again in a moment.")
        async with self._learners:
            with TemporaryDirectory(prefix="burble-") as scratch:
                # One level down, because a reader may look for a list of users in the folder above a file.
                folder = Path(scratch, "files")
                yield folder, await run_in_threadpool(_stored, files, folder)

    async def _events(self, job: dict[str, Any]) -> AsyncGenerator[dict[str, Any]]:
        seconds = self._limits.max_learning_seconds
        deadline = asyncio.get_running_loop().time() + seconds
        learner = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "burble.web.learner"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread would reserve memory
            limit=_LONGEST_EVENT,
            start_new_session=True,  # Ctrl-C is for the server, which then stops the learner
        )
        assert learner.stdin
        assert learner.stdout
        try:
            learner.stdin.write(json.dumps(job | {"max_bytes": self._limits.max_memory * MEGABYTE}).encode())
            learner.stdin.close()
            while True:
                async with asyncio.timeout_at(deadline):
                    line = await learner.stdout.readline()
                event = json.loads(line) if line else _exit_event(await learner.wait())
                if event.get("error") == "MemoryError":
                    raise too_much_text(self._limits)
                if "error" in event:
                    raise _ERRORS.get(event["error"], BadSource)(event["detail"])
                yield event
                if "stage" not in event:
                    return
        except TimeoutError:
            raise OutOfTime(
                f"Learning that took longer than the limit of {seconds:g} seconds. "
                "Send a part of it, or start the server with a higher --max-learning-seconds."
            ) from None
        finally:
            with suppress(ProcessLookupError):
                learner.kill()
            with CancelScope(shield=True):  # the visitor may have left
                await learner.wait()


def _exit_event(status: int) -> dict[str, Any]:
    """Compiled libraries abort when they are refused memory."""
    if status == -signal.SIGABRT:
        return {"error": "MemoryError"}
    return {"error": "BadSource", "detail": "burble failed while reading that. The server's terminal has the details."}


def _stored(files: list[UploadFile], folder: Path) -> list[str]:
    folder.mkdir()
    names = [_plain_name(file.filename or "") for file in files]
    for file, name in zip(files, names, strict=True):
        try:
            with (folder / name).open("xb") as copy:
                shutil.copyfileobj(file.file, copy)
        except FileExistsError:
            raise BadSource(f"Two of the files are called {name}. Rename one, or zip their folders.") from None
        except OSError as error:
            raise BadSource(f"{name} could not be stored: {error.strerror}.") from None
    return names


def _plain_name(given: str) -> str:
    """A name that is no path, device or flag here. Its end tells the format, so that is what is kept."""
    name = re.sub(_FORBIDDEN, "_", re.split(r"[/\\]", given)[-1]).rstrip(". ")
    name = name.encode(errors="replace")[-200:].decode(errors="ignore")
    return f"_{name}" if re.match(r"(?i)$|-|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name) else name
