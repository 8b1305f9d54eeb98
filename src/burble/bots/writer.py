"""Write the words of each post. Every text that a bot sends has come through `Writer._written`."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import filterfalse
from math import inf

from burble.bots.config import Config
from burble.bots.errors import Refused
from burble.bots.guards import BlockList, CopyLimit, hazard_in, normalised
from burble.bots.intents import Intent, intent_of, plain_text
from burble.bots.messages import Mention, Post
from burble.bots.services.service import Service
from burble.bots.state import State
from burble.errors import NoText
from burble.model import Model
from burble.options import Options
from burble.text.documents import Document

_RUN_OF_MESSAGE, _RUN_OF_POST = 2, 5  # the most words in a row that may be taken from each
_MIN_POSTS = 5  # to imitate a person
_POSTS_EACH = 5  # in a discussion, so that nobody can drown out the rest
_POSTS_EACH_IN_CHANNELS = 200
_TRENDS_TRIED = 3

# A post is never made twice, so each of these goes before a new sentence.
_NOT_LEARNING = "I am not set up to imitate that."
_ONLY_YOURSELF = "I imitate people only when they ask me themselves."
_TOO_LITTLE = "I found too little to imitate."


class _TooManyRejections(Exception):
    """Ends a search from within."""


class Writer:
    def __init__(self, model: Model, config: Config, service: Service, state: State) -> None:
        self._model, self._config, self._service, self._state = model, config, service, state
        self._options = Options.of(**config.generate)
        self._blocked = BlockList(config.block)
        self._voice = lru_cache(maxsize=4)(self._blended)

    def post(self) -> str:
        return self._in_own_voice(None)

    def trend(self) -> str:
        for topic in self._service.trends()[:_TRENDS_TRIED]:
            with suppress(NoText):
                if not self._blocked.matches(topic):
                    return self._imitation(self._discussion(self._service.posts_about(topic), _POSTS_EACH), None)
        raise NoText("No trend has enough authors to imitate.")

    def answer(self, mention: Mention) -> str:
        intent, learning = intent_of(mention), self._config.learning
        is_open = self._config.learns and (intent.kind == "person" or learning.hashtags)
        if intent.kind in ("chat", "start") or not (is_open or intent.is_explicit):
            return self._in_own_voice(mention)
        if not is_open:
            return self._in_own_voice(mention, _NOT_LEARNING)
        if intent.kind == "person" and intent.subject != mention.author and not learning.others:
            return self._in_own_voice(mention, _ONLY_YOURSELF)
        try:
            return self._imitation(self._material(intent, mention), mention)
        except (NoText, Refused):
            return self.apology(mention)

    def apology(self, mention: Mention) -> str:
        """An answer that needs nothing from the service."""
        return self._written(self._model.sentence, self._options, mention, [], _TOO_LITTLE)

    def _in_own_voice(self, to: Mention | None, notice: str = "") -> str:
        talk = self._discussion(self._service.channel_posts(to), _POSTS_EACH_IN_CHANNELS) if self._config.learns else []
        model = self._voice(tuple(talk)) if talk else self._model
        if to and not notice:
            # A message that quotes the source may leave no way to use its rare words without repeating it.
            with suppress(_TooManyRejections):
                return self._written(
                    partial(model.reply, plain_text(to.text)), self._options, to, talk, max_rejections=100
                )
        return self._written(model.sentence, self._options, to, talk, notice)

    def _imitation(self, texts: list[str], to: Mention | None) -> str:
        own = self._options  # the rest of them suit the sources, and no other text
        options = Options(seed=own.seed, avoid=own.avoid, max_words=own.max_words, max_chars=own.max_chars)
        return self._written(Model.from_text(_documents(texts)).sentence, options, to, texts)

    def _material(self, intent: Intent, mention: Mention) -> list[str]:
        if not intent.subject or self._blocked.matches(intent.subject) or self._is_excluded(intent.subject):
            return []
        if intent.kind == "topic":
            return self._discussion(self._service.posts_about(intent.subject), _POSTS_EACH)
        posts = self._learnable(self._service.posts_by(intent.subject, mention), mention.author)
        return [post.text for post in posts] if len(posts) >= _MIN_POSTS else []

    def _discussion(self, posts: list[Post], most_each: int) -> list[str]:
        """A fair share of each author's posts; or none, if the authors are too few."""
        counts: Counter[str] = Counter()
        texts = []
        for post in self._learnable(posts):
            counts[post.author] += 1
            if counts[post.author] <= most_each:
                texts.append(post.text)
        return texts if len(counts) >= self._config.learning.min_authors else []

    def _learnable(self, posts: list[Post], asker: str | None = None) -> list[Post]:
        """The posts that may be learned, cleaned. A text counts once, however many accounts post it."""
        kept: dict[str, Post] = {}
        excluded = set(filter(self._is_excluded, {post.author for post in posts}))
        # What is said to the bot would be a way to dictate to it.
        to_bot = re.compile(rf"@{re.escape(self._service.account.handle)}\b", re.IGNORECASE)
        for post in filterfalse(lambda post: to_bot.search(post.text), posts):
            if post.is_bot or post.author in excluded or (post.avoids_bots and post.author != asker):
                continue
            if (text := plain_text(post.text)) and not self._blocked.matches(text):
                kept.setdefault(normalised(text), post._replace(text=text))
        return list(kept.values())

    def _is_excluded(self, person: str) -> bool:
        return person == self._service.account.id or self._state.has_opted_out(person, "learning")

    def _blended(self, talk: tuple[str, ...]) -> Model:
        how = self._model.info()
        learned = Model.from_text(_documents(list(talk)), unit=how.unit, split=how.split, fold=how.fold)  # type: ignore[arg-type]
        return Model.blend([self._model, learned])

    def _written(
        self,
        make: Callable[[Options], str],
        options: Options,
        to: Mention | None,
        learned: list[str],
        notice: str = "",
        max_rejections: float = inf,
    ) -> str:
        limits = [CopyLimit([to.text] if to else [], _RUN_OF_MESSAGE), CopyLimit(learned, _RUN_OF_POST)]
        refusals: Counter[str] = Counter()

        @cache  # a small source offers the same texts again and again
        def objection(text: str) -> str | None:
            whole = f"{notice} {text}".strip()
            if hazard := hazard_in(whole):
                return f"holds {hazard}"
            if not self._service.fits(self._service.formatted(whole, to), to):
                return f"is too long for {self._service.title}, or unfit for it"
            if self._blocked.matches(text):
                return "holds a blocked word"
            if any(limit.is_broken_by(text) for limit in limits):
                return "repeats someone's words"
            if self._state.has_written(whole):
                return "has been posted before"
            return "is refused by your function" if options.accept and not options.accept(text) else None

        def accept(text: str) -> bool:
            if reason := objection(text):
                refusals[reason] += 1
                if refusals.total() > max_rejections:
                    raise _TooManyRejections
            return not reason

        # With one seed for good, each post would have to wade through all the earlier ones.
        seed = None if options.seed is None else options.seed + self._state.count_written()
        try:
            return f"{notice} {make(replace(options, accept=accept, seed=seed))}".strip()
        except NoText as error:
            if not refusals:
                raise
            reasons = " or ".join(reason for reason, _ in refusals.most_common(3))
            raise NoText(
                f"Nothing to post: every text found {reasons}. Add to the sources, or ask less under [generate].",
                error.impossible,
            ) from None


def _documents(texts: list[str]) -> list[Document]:
    return [Document(text, layout="post") for text in texts]
