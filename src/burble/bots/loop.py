"""The one loop: take in mentions, settle what is in doubt, post what is due, and answer."""

import logging
from collections.abc import Callable, Iterable
from math import inf

from burble.bots.clock import DAY, HOUR, MINUTE, Clock
from burble.bots.config import Config
from burble.bots.errors import BotError, Refused, Unavailable
from burble.bots.intents import intent_of
from burble.bots.messages import Mention
from burble.bots.outbox import Outbox
from burble.bots.services.service import Service
from burble.bots.state import State
from burble.bots.writer import Writer
from burble.errors import NoText

log = logging.getLogger("burble.bots")

_FIRST_PAUSE, _LONGEST_PAUSE = 2, 15 * MINUTE
_MAX_WAIT = 45  # seconds that a single run spends waiting to try again
_MAX_FAILURES = 3  # to fetch what one mention asks for


class Loop:
    def __init__(
        self,
        config: Config,
        service: Service,
        state: State,
        clock: Clock,
        writer: Writer,
        outbox: Outbox,
        is_stopping: Callable[[], bool],
    ) -> None:
        self._config, self._service, self._state, self._clock = config, service, state, clock
        self._writer, self._outbox, self._is_stopping = writer, outbox, is_stopping
        self._is_signed_in = False
        self._once = False
        self._skipped: Exception | None = None
        self._polled = -inf
        trends = config.learning.trends_per_day
        rates = {"post": (config.posts_per_hour, HOUR, writer.post), "trend": (trends, DAY, writer.trend)}
        self._schedules = {
            name: (period / rate, write) for name, (rate, period, write) in rates.items() if rate and service.can_post
        }

    def run(self, once: bool) -> None:
        """Cycle until told to stop; or, with `once`, until one cycle has got through."""
        self._once = once
        deadline = self._clock.now() + _MAX_WAIT
        if not once and (pause := self._state.get("pause")) and pause["until"] > deadline:
            log.warning("%s Trying again in %.0f seconds.", pause["reason"], pause["until"] - self._clock.now())
        while not self._is_stopping():
            # The pause is saved, so that restarting does not cut it short.
            pause = self._state.get("pause", {"until": 0, "failures": 0})
            wait = pause["until"] - self._clock.now()
            if wait <= 0 or wait > DAY:  # no pause is that long, unless the clock was put back
                if not self._attempt(pause["failures"]):
                    continue
                if once and self._skipped:
                    raise self._skipped
                if once:
                    return
                wait = self._next_task() - self._clock.now()
            elif once and pause["until"] > deadline:
                raise Unavailable(f"{pause['reason']} A run in {wait:,.0f} seconds or more will carry on.")
            self._clock.doze(min(max(wait, 0), HOUR))

    def _attempt(self, failures: int) -> bool:
        try:
            with self._service.classifying_errors():
                self._cycle()
        except Unavailable as fault:
            now = self._clock.now()
            until = max(fault.until, now + min(_FIRST_PAUSE * 2 ** min(failures, 20), _LONGEST_PAUSE))
            self._state.set("pause", {"until": until, "failures": failures + 1, "reason": str(fault)})
            self._polled = -inf  # someone may say "stop" meanwhile
            log.warning("%s Trying again in %.0f seconds.", fault, until - now)
            return False
        self._state.set("pause", {"until": 0, "failures": 0})
        return True

    def _cycle(self) -> None:
        if not self._is_signed_in:
            self._sign_in()
        self._read_mentions()
        if (late := self._outbox.finish()) and not late.to:
            self._state.set("last_post", max(self._clock.now(), self._state.get("last_post", 0)))
        for name in self._schedules:
            self._post_if_due(name)
        while not self._is_stopping() and (mention := self._next_mention()):
            self._answer(mention)
            self._read_mentions()

    def _sign_in(self) -> None:
        account = self._service.sign_in()
        whose = [self._config.platform, account.id]
        if self._state.get("account", whose) != whose:
            raise BotError(f"The bot's state belongs to another account than {account.handle}. Set `state` anew.")
        self._state.set("account", whose)
        self._is_signed_in = True
        if account.handle:
            log.info("Signed in to %s as %s.", self._service.title, account.handle)

    def _read_mentions(self) -> None:
        if not self._once and (pushed := self._service.live()):
            self._receive(pushed)
        if not self._polled <= self._clock.now() < self._polled + self._config.replies.poll_seconds:
            for mentions, cursor in self._service.mentions(self._state.get("cursor")):
                self._receive(mentions, cursor)
            self._polled = self._clock.now()

    def _receive(self, mentions: Iterable[Mention], cursor: object = None) -> None:
        """A cursor moves in the same step as the mentions before it are saved. Opt-outs count from that moment."""
        with self._state.transaction(synced=cursor is None):  # what was polled can be fetched again
            for mention in mentions:
                kind = intent_of(mention).kind
                if kind in ("stop", "forget"):
                    self._state.opt_out(mention.author, "learning")
                if kind == "stop":
                    self._state.opt_out(mention.author, "replies")
                self._state.receive(mention, self._clock.now())
            if cursor is not None:
                self._state.set("cursor", cursor)

    def _next_mention(self) -> Mention | None:
        """Over the hourly limit, mentions wait their turn for up to a day."""
        is_busy = self._is_busy()
        if is_busy and (count := self._state.dismiss_before(self._clock.now() - DAY)):
            log.warning("%d mentions waited a day under replies.per_hour, and will not be answered.", count)
        return self._state.next_mention(commands_only=is_busy)

    def _is_busy(self) -> bool:
        return self._state.count_replies(self._clock.now() - HOUR) >= self._config.replies.per_hour

    def _answer(self, mention: Mention) -> None:
        reason = self._reason_for_silence(mention)
        if reason is None:
            try:
                return self._outbox.post(self._words_for(mention), mention)
            except NoText as error:
                log.warning("%s", error)
                reason = "I have nothing new to say."
        self._state.dismiss(mention)
        log.info('No answer to %s ("%s")', mention.id, reason)
        self._service.decline(mention, reason)

    def _reason_for_silence(self, mention: Mention) -> str | None:
        limits, now = self._config.replies, self._clock.now()
        if intent_of(mention).kind == "forget":
            return "I have forgotten your messages, and will not learn from you again."
        if self._state.has_opted_out(mention.author, "replies"):
            return "You have asked me to stop."
        if mention.is_bot or mention.author == self._service.account.id:
            return "I do not answer bots."
        if not mention.is_answerable:
            return "Your message is protected, or filtered out."
        if not limits.enabled:
            return "My answers are turned off."
        for period, most in ((HOUR, limits.per_person_per_hour), (DAY, limits.per_person_per_day)):
            if self._state.count_replies(now - period, mention.author) >= most:
                return "You have had all your answers for now."
        return "I have given all my answers for this hour." if mention.is_command and self._is_busy() else None

    def _words_for(self, mention: Mention) -> str:
        try:
            with self._service.classifying_errors():
                return self._writer.answer(mention)
        except Unavailable as fault:
            if fault.until > self._clock.now() or self._state.count_failure(mention) < _MAX_FAILURES:
                raise
            return self._writer.apology(mention)

    def _post_if_due(self, name: str) -> None:
        interval, write = self._schedules[name]
        now, due = self._clock.now(), self._due(name)
        # An hourly cron job may start a moment sooner than it did last time.
        if self._is_stopping() or now < due - self._once * min(MINUTE, interval / 20):
            return
        # The turn is used up first: a kill can then cost a post, but never add one.
        self._state.set(f"last_{name}", max(now, due))
        try:
            words = write()
        except (NoText, Refused) as error:
            if self._once and name == "post":
                self._skipped = error  # raised once the mentions have been answered
            else:
                log.warning("A scheduled post was skipped. %s", error)
        else:
            self._outbox.post(words)

    def _due(self, name: str) -> float:
        interval, now = self._schedules[name][0], self._clock.now()
        last = float(self._state.get(f"last_{name}", -inf))
        if last > now + interval:  # the clock was put back
            self._state.set(f"last_{name}", last := now)
        return last + interval

    def _next_task(self) -> float:
        return min([self._polled + self._config.replies.poll_seconds, *map(self._due, self._schedules)])
