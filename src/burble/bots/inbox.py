"""Take mentions in, and decide which of them get an answer."""

from collections.abc import Iterable

from burble.bots.clock import DAY, HOUR, Clock, Wait
from burble.bots.config import Replies
from burble.bots.intents import consent_of
from burble.bots.messages import Mention
from burble.bots.services.service import Service
from burble.bots.state import State


class Inbox:
    def __init__(self, limits: Replies, service: Service, state: State, clock: Clock) -> None:
        self._limits, self._service, self._state, self._clock = limits, service, state, clock
        self.between_polls = Wait()

    def poll_if_due(self) -> None:
        if self.between_polls.left(self._clock.now()):
            return
        for mentions, cursor in self._service.mentions(self._state.get("cursor")):
            self._receive(mentions, cursor)
        now = self._clock.now()
        self.between_polls = Wait(now, now + self._limits.poll_seconds)

    def trim(self) -> None:
        """Keep a day's worth of mentions waiting. That is a count, since an age would change with the clock."""
        if self.is_busy() and (count := self._state.dismiss_beyond(24 * self._limits.per_hour)):
            message = f"{count:,} mentions will not be answered: a day's worth already wait under replies.per_hour."
            self._state.record_fault(message, self._clock.now())

    def take_live(self) -> None:
        for mention in self._service.live():
            self._receive([mention])

    def is_busy(self) -> bool:
        """Whether this hour's answers have all been given."""
        return self._state.count_replies(self._clock.now(), HOUR) >= self._limits.per_hour

    def reason_for_silence(self, mention: Mention) -> str | None:
        """Why the mention will never be answered, in words for its author."""
        if consent_of(mention) == "forget":
            return "I have forgotten your messages, and will not learn from you again."
        if self._state.has_opted_out(mention.author, "replies"):
            return 'You have asked me to stop. Mention me with "start" to undo that.'
        if mention.is_bot or mention.author == self._service.account.id:
            return "I do not answer bots."
        if not mention.is_answerable:
            return "Your message is protected, or filtered out."
        if not self._limits.enabled:
            return "My answers are turned off."
        for period, most in ((HOUR, self._limits.per_person_per_hour), (DAY, self._limits.per_person_per_day)):
            if self._state.count_replies(self._clock.now(), period, mention.author) >= most:
                return "You have had all your answers for now."
        if not mention.can_wait and self.is_busy():
            return "I have given all my answers for this hour."
        return None

    def _receive(self, mentions: Iterable[Mention], cursor: object = None) -> None:
        """A cursor moves in the same step as the mentions before it are saved. Opt-outs count from that moment."""
        with self._state.transaction(synced=cursor is None):  # what was polled can be fetched again
            for mention in mentions:
                consent = consent_of(mention)
                if consent and mention.is_overheard and not self._was_just_answered(mention.author):
                    continue  # it is meant for someone else
                if self._state.receive(mention, self._clock.now()) and consent:
                    self._state.record_consent(mention, consent)
            if cursor is not None:
                self._state.set("cursor", cursor)

    def _was_just_answered(self, person: str) -> bool:
        return self._state.count_replies(self._clock.now(), HOUR, person) > 0
