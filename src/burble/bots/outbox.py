"""Send each post exactly once.

A draft is saved before it is sent, and nothing newer goes to the same destination until its fate is known. So after a
time-out or a kill, the only post in doubt is the bot's latest there, and the service can be asked for it.
"""

import secrets
from collections.abc import Callable

from burble.bots.clock import DAY, Clock, Wait
from burble.bots.errors import SHAPE_ERRORS, BotError, Refused, Unavailable
from burble.bots.http import TIMEOUT
from burble.bots.messages import Draft, Mention
from burble.bots.services.service import Service
from burble.bots.state import State

_MAX_TRIES = 50  # and a day, before a post that always fails stops holding up the rest


class Outbox:
    """`post` and `retry` return the reason if the post is given up, and raise if it is still in doubt."""

    def __init__(self, service: Service, state: State, clock: Clock, on_post: Callable[[str], object]) -> None:
        self._service, self._state, self._clock, self._on_post = service, state, clock, on_post

    def post(self, words: str, to: Mention | None = None) -> str | None:
        now = self._clock.now()
        text, after = self._service.formatted(words, to), self._service.latest_seen()
        draft = Draft(text=text, key=secrets.token_hex(12), written=now, to=to, after=after, tries=1, tried=now)
        with self._state.transaction():
            self._state.add_draft(words, draft)
            if to:
                self._state.dismiss(to)
        return self._send(draft)

    def retry(self, draft: Draft) -> str | None:
        """Look for a draft that is in doubt, and send it again if it is absent."""
        if draft.tries >= _MAX_TRIES and abs(self._clock.now() - draft.written) > DAY:
            return self._give_up(draft, f"It failed {draft.tries} times.")
        draft.tries += 1  # now, since looking for it may be what always fails
        self._state.update_draft(draft)
        try:
            post_id = self._service.find(draft)
        except Refused as refusal:
            if self._service.is_fatal(refusal):
                raise
            return self._give_up(draft, f"There is no telling whether it was made: {refusal}")
        if post_id is not None:
            self._mark_sent(draft, post_id)
            return None
        now = self._clock.now()  # had the clock been put back during the call, the wait would be as long as the jump
        if draft.to and self._state.has_opted_out(draft.to.author, "replies"):
            self._state.close_draft(draft, None, now)
            return "The person has opted out."
        if Wait(draft.tried, draft.tried + TIMEOUT).left(now):
            raise Unavailable("The last post may still be on its way.", draft.tried + TIMEOUT)
        draft.tried = now
        with self._state.transaction():
            self._state.update_draft(draft)
        return self._send(draft)

    def _send(self, draft: Draft) -> str | None:
        try:
            post_id = self._service.send(draft)
        except Refused as refusal:
            if self._service.is_fatal(refusal):
                raise
            return self._give_up(draft, str(refusal))
        self._mark_sent(draft, post_id)
        return None

    def _mark_sent(self, draft: Draft, post_id: str) -> None:
        with self._state.transaction(synced=False):
            self._state.close_draft(draft, post_id, self._clock.now())
        try:
            self._on_post(draft.text)
        except SHAPE_ERRORS as error:  # or the service would get the blame
            raise BotError(f"The post was made, but could not be reported: {error!r}.") from error

    def _give_up(self, draft: Draft, reason: str) -> str:
        now = self._clock.now()
        self._state.close_draft(draft, None, now)
        self._state.record_fault(f"A post was given up. {reason}", now)
        return reason
