"""Bot: the front door, which connects a model, a service and a state to the loop."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import httpx

from burble.bots.clock import Clock
from burble.bots.config import Config, read_settings
from burble.bots.errors import BotError, Unavailable
from burble.bots.http import Http
from burble.bots.loop import Loop
from burble.bots.outbox import Outbox
from burble.bots.services import SERVICES
from burble.bots.services.dry_run import DryRun
from burble.bots.services.service import Service
from burble.bots.state import State
from burble.bots.status import Status, read_status
from burble.bots.template import template
from burble.bots.writer import Writer
from burble.errors import BadOption, BurbleError, CannotWrite
from burble.model import Model
from burble.options import whole_number
from burble.sources import Report

log = logging.getLogger("burble.bots")

MAX_PREVIEW = 10_000
_SOURCE_SETTINGS = ("sources", "weights", "read")


class Bot:
    """Posts on a schedule and answers mentions. The settings are those of the TOML file, with tables as dicts.

    `model` stands in for `sources`. `environ` holds the secrets; `clock` and `transport` are for simulations.
    """

    def __init__(
        self,
        model: Model | None = None,
        *,
        environ: Mapping[str, str] = os.environ,
        clock: Clock | None = None,
        transport: httpx.BaseTransport | None = None,
        **settings: Any,
    ) -> None:
        self._config = config = Config.of(settings)
        if not (isinstance(model, Model) or (model is None and config.sources)):
            raise BadOption('Name the text to learn, as in sources = ["book.txt"].')
        if model is not None and (unused := [name for name in _SOURCE_SETTINGS if getattr(config, name)]):
            raise BadOption(f"{unused[0]} is for a bot that reads files, and this one has a model. Give only one.")
        self._given_model, self._environ, self._transport = model, environ, transport
        self._clock = clock or Clock()
        self._kind = SERVICES[config.platform]
        self._state_path = config.state or Path(f"{config.platform}.state")
        self._is_stopping = False
        if model is None and any(map(self._state_path.resolve().is_relative_to, map(Path.resolve, config.sources))):
            raise BadOption(
                "sources: The bot would learn its own settings, log and secrets. Keep the text in a folder of its own."
            )

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **more: Any) -> Self:
        """The bot that a TOML file describes. `more` is as for the constructor, and wins over the file."""
        try:
            settings = read_settings(Path(path))
            if more.get("model") is not None:
                settings = {name: value for name, value in settings.items() if name not in _SOURCE_SETTINGS}
            return cls(**settings | more)
        except BadOption as error:
            raise BotError(f"{path}: {error}") from None

    @classmethod
    def init(cls, path: str | os.PathLike[str], platform: str, sources: Iterable[str | os.PathLike[str]]) -> Self:
        """Write a commented TOML file, never over another, and return its bot."""
        config, folder = Config.of({"platform": platform, "sources": sources}), Path(path).resolve().parent
        real = [source.resolve() for source in config.sources]
        near = [source.relative_to(folder) if source.is_relative_to(folder) else source for source in real]
        text = template(config.model_copy(update={"sources": near}))
        try:
            with Path(path).open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise CannotWrite(f"{path}: cannot write it: {error.strerror}. Name another file.") from None
        return cls.from_file(path)

    @property
    def rules(self) -> list[str]:
        """What the service asks of a bot, and what it charges."""
        return list(self._kind.rules)

    @property
    def is_dry_run(self) -> bool:
        """Whether there are no credentials. Raises `BotError` if there are only some."""
        return not self._kind.secrets_from(self._environ, self._config)

    def preview(self, n: int = 20) -> list[str]:
        """Posts as they would be sent, past every guard. Nothing is sent or saved, and no service is called."""
        count = whole_number("n", n, 0, MAX_PREVIEW)
        texts: list[str] = []
        with State.for_dry_run(self._state_path) as state, self._service(state, is_dry=True) as service:
            writer = Writer(self._model, self._config, service, state)
            outbox = Outbox(service, state, self._clock, texts.append)
            for _ in range(count):
                outbox.post(writer.post())
        return texts

    def check(self) -> list[str]:
        """Try the sources, the state and the credentials, without posting. Returns findings, or raises at a fault."""
        is_dry = self.is_dry_run
        findings = [f"The settings are valid. A sample post: {self.preview(1)[0]}"]
        if is_dry:
            findings.append(f"{self._dry_run_notice} {self._kind.setup}")
        else:
            with (
                State.open(self._state_path, exclusive=False) as state,
                self._service(state, is_dry) as service,
                service.classifying_errors(),
            ):
                account = service.sign_in()
                state.check_owner(self._config.platform, account)
                findings += [f"Signed in to {service.title} as {account.handle}.", *service.check()]
        findings.append(f"Learning from {self._kind.title} is {'on' if self._config.learns else 'off'}.")
        return findings + self._kind.costs(self._config)

    def status(self) -> Status:
        """How the bot is doing, whether or not it is running. It needs no credentials, and changes nothing."""
        return read_status(self._config, self._state_path, self._clock)

    def run(self, once: bool = False, on_post: Callable[[str], object] = print) -> None:
        """Run until `stop`, SIGTERM or a fault that needs the operator. With `once`, do what is due and return."""
        is_dry = self.is_dry_run
        if is_dry:
            log.warning("%s", self._dry_run_notice)
        with (
            self._stopping_on_sigterm(),
            State.for_dry_run(self._state_path) if is_dry else State.open(self._state_path) as state,
            self._service(state, is_dry) as service,
        ):
            try:
                writer = Writer(self._model, self._config, service, state)
                outbox = Outbox(service, state, self._clock, on_post)
                loop = Loop(self._config, service, state, self._clock, writer, outbox, lambda: self._is_stopping)
                if once:
                    loop.run_once()
                else:
                    loop.run()
            except BurbleError as error:
                if not isinstance(error, Unavailable):  # which is on record already
                    state.record_fault(str(error), self._clock.now(), quietly=True)
                raise

    def stop(self) -> None:
        """Make `run` return once the call in hand has ended. Any thread may call it."""
        self._is_stopping = True
        self._clock.wake()

    @cached_property
    def _model(self) -> Model:
        def warn(report: Report) -> None:
            for warning in report.warnings:
                log.warning("%s", warning)

        config = self._config
        return self._given_model or Model.from_files(
            *config.sources, weights=config.weights, report=warn, **config.read
        )

    @property
    def _dry_run_notice(self) -> str:
        return f"This is a dry run: posts are printed, not sent. To go live, set {', '.join(self._kind.secret_names)}."

    @contextmanager
    def _service(self, state: State, is_dry: bool) -> Iterator[Service]:
        secrets = {} if is_dry else self._kind.secrets_from(self._environ, self._config)
        with closing(Http(state, self._clock, self._transport)) as http:
            service = self._kind(self._config, secrets, http, state, self._clock)
            with closing(service):
                yield DryRun(service) if is_dry else service

    @contextmanager
    def _stopping_on_sigterm(self) -> Iterator[None]:
        is_main = threading.current_thread() is threading.main_thread()
        before = signal.signal(signal.SIGTERM, lambda *_: self.stop()) if is_main else None
        try:
            yield
        finally:
            self._is_stopping = False
            if is_main:
                signal.signal(signal.SIGTERM, before or signal.SIG_DFL)
