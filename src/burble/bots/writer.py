"""Write the words of each post. Every text that a bot sends has come through `Writer._written`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache, lru_cache, partial
from itertools import filterfalse
from math import inf

from burble.bots.cleaning import plain_text
from burble.bots.config import Config
from burble.bots.errors import BotError, Refused
from burble.bots.guards import BlockList, CopyLimit, hazard_in, normalised
from burble.bots.intents import Intent, intent_of
from burble.bots.messages import Mention, Post
from burble.bots.preparation import preparation
from burble.bots.services.service import Service
from burble.bots.state import State
from burble.errors import BadOption, NoText
from burble.model import Model, snapshot_of
from burble.options import Options
from burble.text.documents import Document

_RUN_OF_MESSAGE, _RUN_OF_POST = 2, 5  # the most words in a row that may be taken from each
_MIN_POSTS = 5  # to imitate a person
_POSTS_EACH = 5  # in a discussion, so that nobody can drown out the rest
_POSTS_EACH_IN_CHANNELS = 200
_TRENDS_TRIED = 3
_MAX_REJECTIONS = 100  # of texts for an answer that has a plainer one to fall back on

# A post is never made twice, so each of these goes before a new sentence.
_NOT_LEARNING = "I am not set up to imitate that."
_ONLY_YOURSELF = "I imitate people only when they ask me themselves."
_TOO_LITTLE = "I found too little to imitate."
_UNREADABLE = "I can read a message only if it mentions me, not my role."


class _TooManyRejections(Exception):
    """Ends a search from within."""


class Writer:
    def __init__(self, model: Model, config: Config, service: Service, state: State) -> None:
        self._model, self._config, self._service, self._state = model, config, service, state
        self._options = Options.of(**config.generate)
        self._blocked = BlockList(config.block)
        self._voice = lru_cache(maxsize=4)(self._blended)

    def preparation(self) -> Iterator[None]:
        """Steps of work that make later answers quicker."""
        return preparation(self._model, self._options)

    def post(self, from_channels: bool = True) -> str:
        """A scheduled post. `from_channels` lets it draw on what is said there, if the bot learns."""
        return self._in_own_voice(None) if from_channels else self._written(self._model, None, [])

    def trend(self) -> str:
        for topic in self._service.trends()[:_TRENDS_TRIED]:
            with suppress(NoText):
                if not self._blocked.matches(topic):
                    return self._imitation(self._discussion(self._service.posts_about(topic), _POSTS_EACH), None)
        raise NoText("No trend has enough authors to imitate.")

    def answer(self, mention: Mention) -> str:
        if not mention.is_readable:
            return self._in_own_voice(mention, _UNREADABLE)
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
        return self._with_notice(self._model, mention, [], _TOO_LITTLE)

    def _in_own_voice(self, to: Mention | None, notice: str = "") -> str:
        posts = (
            self._discussion(self._service.channel_posts(to), _POSTS_EACH_IN_CHANNELS) if self._config.learns else []
        )
        model = self._voice(tuple(posts)) if posts else self._model
        if notice:
            return self._with_notice(model, to, posts, notice)
        if to:
            # A message that quotes the source may leave no way to use its rare words without repeating it.
            with suppress(_TooManyRejections):
                return self._written(model, to, posts, max_rejections=_MAX_REJECTIONS, is_reply=True)
        return self._written(model, to, posts)

    def _with_notice(self, model: Model, to: Mention | None, learned: list[Post], notice: str) -> str:
        """The notice is left out if the operator's limits leave no room for it."""
        with suppress(_TooManyRejections, NoText):
            return self._written(model, to, learned, notice, _MAX_REJECTIONS)
        return self._written(model, to, learned)

    def _imitation(self, posts: list[Post], to: Mention | None) -> str:
        if not posts:
            raise NoText("There are too few posts to imitate.")
        # The operator chose the subject and the mash-up for the sources. A person's posts seldom allow either.
        options = replace(self._options, about=None, mix=False)
        try:
            return self._written(self._model_of(posts), to, posts, options=options)
        except BadOption as error:  # one that suits the sources may not suit these posts
            raise NoText(str(error)) from None

    def _material(self, intent: Intent, mention: Mention) -> list[Post]:
        if not intent.subject or self._blocked.matches(intent.subject) or self._is_excluded(intent.subject):
            return []
        if intent.kind == "topic":
            return self._discussion(self._service.posts_about(intent.subject), _POSTS_EACH)
        posts = self._learnable(self._service.posts_by(intent.subject, mention), mention.author)
        return posts if len(posts) >= _MIN_POSTS else []

    def _discussion(self, posts: list[Post], most_each: int) -> list[Post]:
        """A fair share of each author's posts; or none, if the authors are too few."""
        counts: Counter[str] = Counter()
        kept = []
        for post in self._learnable(posts):
            counts[post.author] += 1
            if counts[post.author] <= most_each:
                kept.append(post)
        return kept if len(counts) >= self._config.learning.min_authors else []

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

    def _blended(self, posts: tuple[Post, ...]) -> Model:
        return Model.blend([self._model, self._model_of(posts)])

    def _model_of(self, posts: Iterable[Post]) -> Model:
        """Learned as the sources were."""
        documents = [Document(post.text, author=post.author, layout="post") for post in posts]
        tokenizer = snapshot_of(self._model).corpus.tokenizer
        if tokenizer.unit == "token":  # the operator's own tokens, which no text can be cut into
            return Model.from_text(documents)
        return Model.from_text(documents, **asdict(tokenizer))

    def _written(
        self,
        model: Model,
        to: Mention | None,
        learned: list[Post],
        notice: str = "",
        max_rejections: float = inf,
        is_reply: bool = False,
        options: Options | None = None,
    ) -> str:
        options = options or self._options
        if learned:
            options = _with_short_runs(options, model)
        make = partial(model.reply, plain_text(to.text)) if to and is_reply else model.sentence
        limits = [
            CopyLimit([to.text] if to else [], _RUN_OF_MESSAGE),
            CopyLimit([post.text for post in learned], _RUN_OF_POST),
        ]
        refusals: Counter[str] = Counter()

        @cache  # a small source offers the same texts again and again
        def objection(text: str) -> str | None:
            whole = f"{notice} {text}".strip()
            if hazard := hazard_in(whole):
                return f"holds {hazard}"
            if not self._service.fits(self._service.formatted(whole, to), to):
                return f"is too long for {self._service.title}, or unfit for it"
            if notice and (len(whole) > (options.max_chars or inf) or len(whole.split()) > (options.max_words or inf)):
                return "leaves no room for the notice"
            if self._blocked.matches(whole):
                return "holds a blocked word"
            if any(limit.is_broken_by(text) for limit in limits):
                return "repeats someone's words"
            if self._state.has_written(whole):
                return "has been posted before"
            return None if options.accepts(text) else "is refused by your function"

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
                if error.impossible and not learned and error.option != "accept":  # no later try can do better
                    raise BotError(f"The sources allow no text under [generate]. {error}") from None
                raise
            reasons = " or ".join(reason for reason, _ in refusals.most_common(3))
            raise NoText(
                f"Nothing to post: every text found {reasons}. Add to the sources, or ask less under [generate].",
                error.impossible,
            ) from None


def _with_short_runs(options: Options, model: Model) -> Options:
    """Left to itself the library splices a few long runs, and nearly every draft would repeat someone's words."""
    snapshot = snapshot_of(model)
    if not snapshot.corpus.has_text:
        return options
    most = _RUN_OF_POST * snapshot.tokens_per_word
    return replace(options, max_copy_words=min(most, options.max_copy_words or most))
