"""A service that keeps another's limits, and calls nobody."""

from typing import Any

from burble.bots.messages import Account, Draft, Mention
from burble.bots.services.service import Pages, Service


class DryRun(Service):
    default_server = None

    def __init__(self, real: Service) -> None:
        super().__init__(real.config, {}, real.http, real.state, real.clock)
        self._real, self.title = real, real.title

    def sign_in(self) -> Account:
        return self.account

    def formatted(self, words: str, to: Mention | None) -> str:
        return self._real.formatted(words, to)

    def fits(self, text: str, to: Mention | None) -> bool:
        return self._real.fits(text, to)

    def send(self, draft: Draft) -> str:
        return draft.key

    def find(self, draft: Draft) -> str | None:
        return None

    def mentions(self, cursor: Any) -> Pages:
        return iter(())
