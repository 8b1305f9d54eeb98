"""Send each post exactly once.

A draft is saved before it is sent, and nothing newer is sent until it is settled. So after a time-out or a kill,
the only post in doubt is the bot's latest, and the service can be asked for it.
"""

import logging
import secrets
from collections.abc import Callable

from burble.bots.clock import DAY, Clock
from burble.bots.errors import SHAPE_ERRORS, BotError, Refused, Unavailable
from burble.bots.http import TIMEOUT
from burble.bots.messages import Draft, Mention
from burble.bots.services.service import Service
from burble.bots.state import State

log = logging.getLogger("burble.bots")

_MAX_TRIES = 50  # and a day, before a post that always fails stops holding up the rest


class Outbox:
    def __init__(self, service: Service, state: State, clock: Clock, on_post: Callable[[str], object]) -> None:
        self._service, self._state, self._clock, self._on_post = service, state, clock, on_post

    def post(self, words: str, to: Mention | None = None) -> None:
        now = self._clock.now()
        text = self._service.formatted(words, to)
        draft = Draft(text=text, key=secrets.token_hex(12), written=now, to=to, tries=1, tried=now)
        with self._state.transaction():
            self._state.add_draft(words, draft)
            if to:
                self._state.dismiss(to)
        self._send(draft)

    def finish(self) -> Draft | None:
        """Settle the draft that is in doubt, if there is one, and return it."""
        if not (draft := self._state.next_draft()):
            return None
        now = self._clock.now()
        if draft.tries >= _MAX_TRIES and now > draft.written + DAY:
            self._drop(draft, f"It failed {draft.tries} times.")
            return draft
        draft.tries += 1  # now, since looking for it may be what always fails
        self._state.update_draft(draft)
        try:
            post_id = self._service.find(draft)
        except Refused as refusal:
            if self._service.is_fatal(refusal):
                raise
            self._drop(draft, f"There is no telling whether it was made: {refusal}")
            return draft
        if post_id is not None:
            self._settle(draft, post_id)
        elif draft.to and self._state.has_opted_out(draft.to.author, "replies"):
            self._drop(draft, "The person has opted out.")
        elif 0 <= now - draft.tried < TIMEOUT:
            raise Unavailable("The last post may still be on its way.", draft.tried + TIMEOUT)
        else:
            draft.tried = now
            with self._state.transaction():
                self._state.update_draft(draft)
            self._send(draft)
        return draft

    def _send(self, draft: Draft) -> None:
        try:
            post_id = self._service.send(draft)
        except Refused as refusal:
            if self._service.is_fatal(refusal):
                raise
            self._drop(draft, str(refusal))
        else:
            self._settle(draft, post_id)

    def _settle(self, draft: Draft, post_id: str) -> None:
        self._state.settle(draft, post_id, self._clock.now())
        try:
            self._on_post(draft.text)
        except SHAPE_ERRORS as error:  # or the service would get the blame
            raise BotError(f"The post was made, but could not be reported: {error!r}.") from error

    def _drop(self, draft: Draft, reason: str) -> None:
        self._state.settle(draft, None, self._clock.now())
        log.warning("A post was given up. %s", reason)
