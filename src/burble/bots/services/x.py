"""X, through version 2 of its API."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, Literal

import httpx
import regex
from oauthlib import oauth1

from burble.bots.config import Config
from burble.bots.errors import BotError, Refused
from burble.bots.guards import normalised
from burble.bots.messages import Account, Draft, Mention, Post
from burble.bots.services.service import Pages, Service, graphemes, parse_mentions
from burble.bots.services.x_budget import (
    CAP,
    LOOKUP_PRICE,
    MENTION_READ_PRICE,
    POST_PRICE,
    POST_READ_PRICE,
    REPLY_PRICE,
    Budget,
)

_BEARER = "BURBLE_X_BEARER_TOKEN"
_LIGHT = re.compile("[\0-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")
_PICTURE = r"\p{Extended_Pictographic}\ufe0f?\p{Emoji_Modifier}?[\U000e0020-\U000e007f]*"
_EMOJI = regex.compile(
    rf"(?![©®]$){_PICTURE}(?:\u200d{_PICTURE}){{0,3}}|\p{{Regional_Indicator}}{{2}}|[\d#*]\ufe0f?\u20e3"
)
_HANDLE = re.compile(r"[@＠](\w{1,15})", re.ASCII)
# The API does not show the "Automated" label, but the rules have a bot say so in its bio.
_BOT_BIO = re.compile(r"(?<!not a )\b(?:bot|automated)\b", re.IGNORECASE)
_AUTHORS = {"expansions": "author_id", "user.fields": "description,protected"}
_POSTS_READ, _SMALLEST_PAGE = 50, 5
_MAY_BE_CUT = 240  # X gives only the first 280 or so of a long post, and ends that at a word


def weighted_length(text: str) -> int:
    """The length of a text with no link in it, as X counts."""
    clusters = graphemes(unicodedata.normalize("NFC", text))
    return sum(2 if _EMOJI.fullmatch(each) else 2 * len(each) - len(_LIGHT.findall(each)) for each in clusters)


class X(Service):
    title = "X"
    default_server = "https://api.x.com"
    secret_names = ("BURBLE_X_API_KEY", "BURBLE_X_API_SECRET", "BURBLE_X_ACCESS_TOKEN", "BURBLE_X_ACCESS_SECRET")
    setup = (
        'Make an app at console.x.com, buy credits, set its permission to "Read and write", and only then generate '
        "the API key and the access token, each with its secret."
    )
    rules = (
        'X\'s rules: give the account the "Automated" label, and a bio that says it is a bot and who runs it. Replies '
        "made by AI need X's approval beforehand, and X does not say whether a Markov chain counts. Posting on "
        "trends to gain reach is forbidden.",
        "X's guidelines forbid training models on its data, so learning from X is off unless you turn it on.",
        "X charges in advance. In August 2026: $0.015 for a post, $0.01 for a reply, $0.001 for each mention read, "
        "$0.005 for any other post read, and $0.01 for each account read or look at the trends.",
    )
    _access_level: str | None = None  # of the token in the latest call

    @classmethod
    def secrets_needed(cls, config: Config) -> tuple[str, ...]:
        return (*cls.secret_names, _BEARER) if config.learning.trends_per_day else cls.secret_names

    @classmethod
    def costs(cls, config: Config) -> list[str]:
        cap = config.paid_calls_per_day
        monthly = min(config.posts_per_hour * 24, cap) * 30 * POST_PRICE
        beyond = "" if CAP in config.model_fields_set else f" Until you set {CAP}, mentions are read even beyond it."
        return [
            f"Scheduled posts will cost about ${monthly:,.2f} in 30 days. With replies and reading, the cap of "
            f"{cap:,} paid calls keeps a day within ${cap * POST_PRICE:,.2f}.{beyond}"
        ]

    def is_fatal(self, refusal: Refused) -> bool:
        is_barred = refusal.code.endswith(("oauth1-permissions", "client-forbidden", "usage-capped"))
        return (
            refusal.status in (401, 402)
            or is_barred
            or bool(re.search("Your account|used for authentication", str(refusal)))
        )

    def remedy(self, refusal: Refused) -> str:
        if refusal.status == 402:
            return "The credits are used up. Buy more at console.x.com."
        if refusal.status == 429:
            return "The app has reached its usage cap. See console.x.com."
        return f"{super().remedy(refusal)} X also refuses a machine whose clock is wrong."

    def sign_in(self) -> Account:
        # Asking costs money, and cron may start the bot every few minutes.
        fingerprint, *account = self.state.get("x_account", [None])
        if fingerprint != self.fingerprint:
            me = self._call("GET", "users/me")["data"]
            account = [me["id"], me["username"]]
            self.state.set("x_account", [self.fingerprint, *account])
        self.account = Account(*account)
        return self.account

    def check(self) -> list[str]:
        self._call("GET", f"users/{self.account.id}/mentions", {"max_results": _SMALLEST_PAGE})
        if self._access_level == "read":
            raise BotError(f"The access token can only read. {self.setup}")
        return [f"Trending now: {', '.join(self.trends())}."] if _BEARER in self.secrets else []

    def can_afford(self, mention: Mention) -> bool:
        return self._budget.left_for_answers() >= 1 + len(self._others_in(mention)) + _may_be_cut(mention)

    def fits(self, text: str, to: Mention | None) -> bool:
        return len(text) <= 280 if text.isascii() else weighted_length(text) <= 280

    def send(self, draft: Draft) -> str:
        body: dict[str, Any] = {"text": draft.text}
        if draft.to:
            body["reply"] = {"in_reply_to_tweet_id": draft.to.id}
            # Unless they are excluded, X puts everyone that the mention names in front of the reply.
            others = self._others_in(self._whole(draft.to))
            if bystanders := set(filter(None, map(self._id_of, others))):
                body["reply"]["exclude_reply_user_ids"] = sorted(bystanders)
        try:
            return str(self._call("POST", "tweets", json=body)["data"]["id"])
        except Refused as refusal:
            if draft.tries > 1 and "duplicate content" in str(refusal):
                return ""  # an earlier try went through, though the timeline does not show it yet
            raise

    def find(self, draft: Draft) -> str | None:
        for post in self._call("GET", f"users/{self.account.id}/tweets", {"max_results": 5}).get("data", ()):
            if normalised(_HANDLE.sub("", html.unescape(post["text"]))) == normalised(draft.text):
                return str(post["id"])
        return None

    def mentions(self, cursor: Any) -> Pages:
        if not self.config.replies.enabled and not self.config.learns:
            return  # reading costs money, and not even "stop" would change anything
        try:
            yield from self._mentions(cursor)
            self.has_read_all = True
        except Refused as refusal:
            if refusal.code != CAP:
                raise
            if self.has_read_all:
                message = f"{refusal} Nobody is answered until the mentions can be read again, after midnight UTC."
                self.state.record_fault(message, self.clock.now())
            self.has_read_all = False

    def posts_by(self, person: str, asked: Mention) -> list[Post]:
        self._budget.left_for_learning(1)
        found = self._id_of(person)
        return self._posts(f"users/{found}/tweets", {"exclude": "replies,retweets"}) if found else []

    def posts_about(self, topic: str) -> list[Post]:
        term = topic if re.fullmatch(r"#\w+", topic) else '"{}"'.format(topic.replace('"', " "))
        return self._posts("tweets/search/recent", {"query": f"{term} -is:retweet"})

    def trends(self) -> list[str]:
        bearer = {"Authorization": f"Bearer {self.secrets[_BEARER]}"}
        trends = self._call("GET", "trends/by/woeid/1", {"max_trends": 5}, headers=bearer)
        return [trend["trend_name"] for trend in trends.get("data", ())]

    def _mentions(self, cursor: Any) -> Pages:
        path = f"users/{self.account.id}/mentions"
        if cursor is None:
            pages = self._pages(path, {}, lambda: _SMALLEST_PAGE)
            yield [], {"since_id": next((page["data"][0]["id"] for page in pages), None)}
            return
        # Pages run from new to old. A read that is cut short goes on below `until_id`, and pays for nothing twice.
        bounds = {name: cursor[name] for name in ("since_id", "until_id") if cursor.get(name)}
        for page in self._pages(path, _AUTHORS | bounds, self._mentions_per_page):
            posts = page["data"]
            cursor = {"newest": posts[0]["id"]} | cursor | {"until_id": posts[-1]["id"]}
            yield parse_mentions(partial(self._mention, _users(page)), reversed(posts)), cursor
        yield [], {"since_id": cursor.get("newest", cursor["since_id"])}
        if "until_id" in bounds:
            yield from self._mentions({"since_id": cursor["newest"]})

    def _mention(self, users: dict[str, Any], post: Any) -> Mention:
        author, text = users.get(post["author_id"], {"protected": True}), html.unescape(post["text"])
        known = {self.account.handle.lower(): self.account.id, author.get("username", "").lower(): post["author_id"]}
        return Mention(
            id=post["id"],
            author=post["author_id"],
            text=text,
            is_bot=_is_bot(author),
            is_answerable=not author.get("protected"),
            position=int(post["id"]),
            named=_named(text, known),
        )

    def _mentions_per_page(self) -> int:
        if not self._budget.limits_mentions:
            return 100
        if (size := self._budget.left_for_mentions() // 2) < _SMALLEST_PAGE:  # each may have an author of its own
            raise self._budget.too_few_left()
        return min(size, 100)

    def _others_in(self, mention: Mention) -> set[str]:
        return set(mention.named.values()) - {mention.author, self.account.id}

    def _whole(self, mention: Mention) -> Mention:
        """With the people who are named only in the part of a long post that X left out."""
        if not _may_be_cut(mention):
            return mention
        post = self._call("GET", f"tweets/{mention.id}", {"post.fields": "note_post"})["data"]
        whole = mention.model_copy(update={"named": _named(post.get("note_post", post)["text"], {}) | mention.named})
        if len(self._others_in(whole)) > self._budget.left_for_answers():
            raise Refused(f"It names more accounts than can be looked up today ({CAP}).", 0, CAP)
        return whole

    def _id_of(self, person: str) -> str | None:
        if not person.startswith("@"):
            return person
        try:
            return str(self._call("GET", f"users/by/username/{person[1:]}")["data"]["id"])
        except Refused as refusal:
            if refusal.status not in (200, 400, 404):
                raise
            return None

    def _posts(self, path: str, query: dict[str, str]) -> list[Post]:
        size = min(self._budget.left_for_learning(20) // 2, _POSTS_READ)  # a search gives 10 or more, with authors
        page: Any = next(self._pages(path, _AUTHORS | query, lambda: size), {})
        users = _users(page)
        return [
            Post(author["id"], html.unescape(post["text"]), _is_bot(author))
            for post in page.get("data", ())
            if (author := users.get(post["author_id"])) and not author.get("protected")
        ]

    def _pages(self, path: str, query: dict[str, Any], size: Callable[[], int]) -> Iterator[Any]:
        """The pages that are not empty."""
        while True:
            page = self._call("GET", path, query | {"max_results": size()})
            if page.get("data"):
                yield page
            if (token := page.get("meta", {}).get("next_token")) in (None, "", query.get("pagination_token")):
                return
            query = query | {"pagination_token": token}

    @cached_property
    def _budget(self) -> Budget:
        return Budget(self.config, self.state, self.clock)

    def _call(
        self, method: Literal["GET", "POST"], path: str, query: dict[str, Any] | None = None, **request: Any
    ) -> Any:
        page_size, is_mentions = (query or {}).get("max_results"), path.endswith("/mentions")
        if self._budget.limits_mentions or not is_mentions:
            self._budget.require(page_size or 1)
        if method == "POST":  # counted first: it may be billed though no answer comes
            self._budget.spend(1, REPLY_PRICE if "reply" in request["json"] else POST_PRICE)
        url = str(httpx.URL(f"{self.server}/2/{path}", params=query))
        if "headers" not in request:
            key, key_secret, token, token_secret = (self.secrets[name] for name in self.secret_names)
            request["headers"] = oauth1.Client(key, key_secret, token, token_secret).sign(url, method)[1]
        answer, headers = self.http.call(method, url, self.secrets.values(), **request)
        self._access_level = headers.get("x-access-level")
        if method == "GET" and (data := answer.get("data")):  # reads are billed by the item
            if page_size:
                self._budget.spend(len(data), MENTION_READ_PRICE if is_mentions else POST_READ_PRICE, is_mentions)
            self._budget.spend(len(_users(answer)) if page_size else 1, LOOKUP_PRICE, is_mentions)
        elif "errors" in answer and not answer.keys() & {"data", "meta"}:
            problem = answer["errors"][0]
            raise Refused(f"X answered: {problem.get('title')}.", 200, problem.get("type", ""))
        return answer


def _may_be_cut(mention: Mention) -> bool:
    return weighted_length(mention.text) >= _MAY_BE_CUT


def _named(text: str, known: dict[str, str]) -> dict[str, str]:
    """Each id is billed, so a handle stands in for an unknown one until the mention is answered."""
    return {handle: known.get(handle, f"@{handle}") for handle in map(str.lower, _HANDLE.findall(text))}


def _users(page: Any) -> dict[str, Any]:
    return {user["id"]: user for user in page.get("includes", {}).get("users", ())}


def _is_bot(user: Any) -> bool:
    return bool(_BOT_BIO.search(user.get("description") or ""))
