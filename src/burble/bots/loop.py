"""The one loop: read mentions, retry what is in doubt, post what is due, and answer.

Each of these is a task that backs off alone. So a post that keeps failing does not delay the reading of an opt-out.
The reverse does not hold: while mentions cannot be read, nobody is answered or imitated.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from burble.bots.backoff import Backoff, Pause
from burble.bots.clock import MINUTE, Clock, Wait
from burble.bots.config import Config
from burble.bots.errors import BotError, Unavailable, UnexpectedRefusal
from burble.bots.inbox import Inbox
from burble.bots.messages import Draft, Mention
from burble.bots.outbox import Outbox
from burble.bots.schedule import Schedule
from burble.bots.services.service import Service
from burble.bots.state import State
from burble.bots.writer import Writer
from burble.errors import BurbleError, NoText

log = logging.getLogger("burble.bots")

_MAX_WAIT = 45  # seconds that a single run spends waiting to try again
_MAX_FETCH_FAILURES = 3  # for what one mention asks to have imitated
_MAX_MISSED_POSTS = 3  # in a row, before the bot ends
_MAX_REFUSED_READS = 10  # in a row, which takes 17 minutes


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
        self._inbox = Inbox(config.replies, service, state, clock)
        self._schedule, self._backoff = Schedule(config, service.can_post(config), state, clock), Backoff(state, clock)
        self._once = self._is_signed_in = self._is_up_to_date = False
        self._paused: list[Pause] = []  # what has held up this cycle
        self._missed_posts: list[BurbleError] = []  # since the last one that was made
        self._refused_reads = 0

    def run(self) -> None:
        """Cycle until told to stop."""
        for pause in self._backoff.current().values():
            self._log_pause(pause)
        preparation = self._writer.preparation() if self._config.replies.enabled else iter(())
        while not self._is_stopping():
            began = self._clock.now()
            self._cycle()
            self._prepare(preparation, self._seconds_to_next_task(began))
            self._clock.doze(self._seconds_to_next_task(began))

    def run_once(self) -> None:
        """Cycle until nothing is held up, or until that would take too long."""
        self._once, waited = True, 0.0
        while not self._is_stopping():
            self._cycle()
            if not self._paused:
                break
            pause = min(self._paused, key=lambda each: each.wait.until)
            seconds = pause.wait.left(self._clock.now())
            if (waited := waited + seconds) > _MAX_WAIT:
                raise Unavailable(f"{pause.reason} A run in {seconds:,.0f} seconds or more will carry on.")
            self._clock.doze(seconds)
        if self._missed_posts:
            raise self._missed_posts[-1]

    def _prepare(self, steps: Iterator[None], seconds: float) -> None:
        """Take steps until the next task is due, or a live mention or a stop wakes the clock."""
        now = self._clock.now()
        idle = Wait(now, now + seconds)
        with suppress(StopIteration):
            while idle.left(self._clock.now()) and not self._clock.is_woken:
                next(steps)

    def _cycle(self) -> None:
        self._paused = []
        drafts = self._state.drafts()
        if any(draft.to and not self._is_paused(self._sending(draft.to)) for draft in drafts):
            self._inbox.between_polls = Wait()  # its reader may have said "stop" since the last try
        self._read()
        if not self._is_signed_in:
            return
        for draft in drafts:
            if self._is_up_to_date or not draft.to:
                self._attempt(self._sending(draft.to), partial(self._retry, draft))
        if self._is_due("post"):
            self._attempt(self._sending(None), self._post)
        if self._is_up_to_date and self._is_due("trend"):
            self._attempt(self._sending(None), self._post_trend)
        while self._is_up_to_date and not self._is_stopping() and (mention := self._next_mention()):
            self._attempt(_answering(mention), partial(self._answer, mention))
            self._read()
        self._inbox.trim()

    def _attempt(self, task: str, action: Callable[[], object]) -> bool:
        """Run the action unless its task is paused, and return whether it got through."""
        if self._is_paused(task):
            return False
        try:
            with self._service.classifying_errors():
                action()
        except Unavailable as error:
            if task == "read" and isinstance(error, UnexpectedRefusal):
                self._count_refused_read(error)
            self._paused.append(pause := self._backoff.fail(task, error))
            self._state.record_fault(pause.reason, self._clock.now(), quietly=True)
            self._log_pause(pause)
            return False
        self._backoff.reset(task)
        return True

    def _is_paused(self, task: str) -> bool:
        if pause := self._backoff.current().get(task):
            self._paused.append(pause)
        return pause is not None

    def _log_pause(self, pause: Pause) -> None:
        log.warning("%s Trying again in %.0f seconds.", pause.reason, pause.wait.left(self._clock.now()))

    def _read(self) -> None:
        self._is_up_to_date = self._attempt("read", self._poll) and self._service.has_read_all
        if self._is_signed_in and not self._once:
            self._attempt("listen", self._inbox.take_live)

    def _poll(self) -> None:
        if not self._is_signed_in:
            self._sign_in()
        self._inbox.poll_if_due()
        self._refused_reads = 0

    def _sign_in(self) -> None:
        account = self._service.sign_in()
        self._state.check_owner(self._config.platform, account)
        self._state.set("account", [self._config.platform, account.id])
        self._is_signed_in = True
        if account.handle:
            log.info("Signed in to %s as %s.", self._service.title, account.handle)

    def _count_refused_read(self, error: UnexpectedRefusal) -> None:
        self._refused_reads += 1
        if self._refused_reads >= _MAX_REFUSED_READS:
            raise BotError(f"{error} It has refused {_MAX_REFUSED_READS} times. Check `server` and the account.")

    def _sending(self, to: Mention | None) -> str:
        return f"send {self._service.destination(to)}"

    def _can_send(self, to: Mention | None) -> bool:
        task = self._sending(to)
        return not self._is_paused(task) and all(self._sending(draft.to) != task for draft in self._state.drafts())

    def _retry(self, draft: Draft) -> None:
        if draft.to:
            self._outbox.retry(draft)
        else:
            self._schedule.restart("post")
            self._count_outcome(self._outbox.retry(draft))

    def _is_due(self, kind: str) -> bool:
        if kind not in self._schedule.intervals or self._is_stopping():
            return False
        # An hourly cron job may start a moment sooner than it did last time.
        leeway = min(MINUTE, self._schedule.intervals[kind] / 20) if self._once else 0
        return self._schedule.due(kind) - leeway <= self._clock.now() and self._can_send(None)

    def _post(self) -> None:
        try:
            words = self._writer.post(from_channels=self._is_up_to_date)
        except NoText as error:
            self._schedule.use_turn("post")
            # A single run raises it instead of logging it.
            self._state.record_fault(f"A scheduled post was skipped. {error}", self._clock.now(), quietly=self._once)
            self._count_missed(error)
        else:
            self._schedule.use_turn("post")
            self._count_outcome(self._outbox.post(words))

    def _post_trend(self) -> None:
        self._schedule.use_turn("trend")
        try:
            with self._service.classifying_errors():
                words = self._writer.trend()
        except (NoText, Unavailable) as error:
            self._state.record_fault(f"A post on a trend was skipped. {error}", self._clock.now())
        else:
            self._count_outcome(self._outbox.post(words))

    def _count_outcome(self, failure: str | None) -> None:
        if failure:
            self._count_missed(BotError(f"The scheduled post could not be made. {failure}"))
        else:
            self._missed_posts.clear()

    def _count_missed(self, error: BurbleError) -> None:
        self._missed_posts.append(error)
        if len(self._missed_posts) >= _MAX_MISSED_POSTS:
            raise BotError(f"The last {_MAX_MISSED_POSTS} scheduled posts were missed. {error}")

    def _next_mention(self) -> Mention | None:
        """The first that can be answered now. On the way, those that never will be are declined."""
        is_busy = self._inbox.is_busy()
        for mention in self._state.waiting():
            if is_busy and mention.can_wait:
                continue
            if reason := self._inbox.reason_for_silence(mention):
                self._decline(mention, reason)
            elif self._can_answer(mention):
                return mention
            elif mention.is_overheard:  # the talk will have moved on
                self._state.dismiss(mention)
        return None

    def _can_answer(self, mention: Mention) -> bool:
        return (
            not self._is_paused(_answering(mention)) and self._can_send(mention) and self._service.can_afford(mention)
        )

    def _answer(self, mention: Mention) -> None:
        try:
            words = self._words_for(mention)
        except NoText as error:
            self._state.record_fault(f"A mention got no answer. {error}", self._clock.now())
            self._decline(mention, "I have nothing new to say.")
        else:
            self._attempt(self._sending(mention), partial(self._outbox.post, words, mention))

    def _words_for(self, mention: Mention) -> str:
        try:
            with self._service.classifying_errors():
                return self._writer.answer(mention)
        except Unavailable as error:
            if error.until > self._clock.now() or self._state.count_failure(mention) < _MAX_FETCH_FAILURES:
                raise
            return self._writer.apology(mention)

    def _decline(self, mention: Mention, reason: str) -> None:
        self._state.dismiss(mention)
        log.info('No answer to %s ("%s")', mention.id, reason)
        with suppress(Unavailable), self._service.classifying_errors():  # a courtesy, not worth a retry
            self._service.decline(mention, reason)

    def _seconds_to_next_task(self, began: float) -> float:
        """What was due when the cycle began has been done, or else it waits for one of the pauses."""
        times = [pause.wait.until for pause in self._paused]
        times += [self._inbox.between_polls.until, *map(self._schedule.due, self._schedule.intervals)]
        soonest = min((time for time in times if time > began), default=began + MINUTE)
        return min(max(soonest - self._clock.now(), 0), self._config.replies.poll_seconds)


def _answering(mention: Mention) -> str:
    return f"answer {mention.id}"
