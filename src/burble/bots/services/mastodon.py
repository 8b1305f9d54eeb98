"""Mastodon, and the other servers that speak its API."""

import re
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlsplit

from burble.bots.errors import BotError, Refused
from burble.bots.guards import normalised
from burble.bots.messages import Account, Draft, Mention, Post
from burble.bots.services.service import Pages, Service, graphemes, parse_mentions
from burble.readers.chat_marks import without_emoji_codes
from burble.readers.markup import fragment_text

_TOKEN = "BURBLE_MASTODON_TOKEN"
_OPEN = ("public", "unlisted")
# An answer keeps the mention's content warning, but not its words, which are a stranger's.
_WARNING = "Automated reply"
_PAGES_READ = 3
_USUAL_LIMIT = 500
# How Mastodon, GoToSocial, Pleroma and Akkoma word a 403 that is about the token or the account.
_BARRED = re.compile("scope|your login|your account|insufficient permissions", re.IGNORECASE)


class Mastodon(Service):
    title = "Mastodon"
    default_server = None
    secret_names = (_TOKEN,)
    setup = (
        "In the bot's account, open Preferences > Development > New application, tick read:accounts, read:statuses, "
        "read:notifications and write:statuses, and copy the access token. The manual has the steps for other servers."
    )
    rules = (
        "Each Mastodon server has its own rules on bots and on learning from posts: read its About page. Mark the "
        "account as automated in its profile. By custom a bot's posts are unlisted.",
    )
    _is_marked = False
    _has_unlisted = True

    def is_fatal(self, refusal: Refused) -> bool:
        if not self.account.id:  # still signing in
            return refusal.status in (401, 403, 422)
        # Any other 403 may be a stranger's doing, such as a post that allows no replies.
        return refusal.status == 401 or (refusal.status == 403 and bool(_BARRED.search(refusal.code)))

    def sign_in(self) -> Account:
        me, instance = self._call("GET", "v1/accounts/verify_credentials"), self._instance()
        self._limit = _stated_limit(instance) or _USUAL_LIMIT
        self.state.set("max_characters", self._limit)
        # snac2 takes "unlisted" for "public", in what it is sent and in what it reports.
        self._has_unlisted = "snac/" not in instance.get("version", "")
        if (
            not self._has_unlisted
            and self.config.visibility == "unlisted"
            and "visibility" in self.config.model_fields_set
        ):
            raise BotError('This server would make unlisted posts public. Set `visibility` to "public" or "private".')
        self.account, self._is_marked = Account(me["id"], me["acct"]), me.get("bot")
        return self.account

    def check(self) -> list[str]:
        next(self.mentions(None))
        self._call("GET", "v1/timelines/home", params={"limit": 1})
        # Deleting needs the same scope as posting, and no status has this id. Some servers would take an empty post.
        try:
            self._call("DELETE", "v1/statuses/0")
        except Refused as refusal:
            if self.is_fatal(refusal):
                raise
        findings = [f"The token can read and post. The server takes posts of {self._limit:,} characters."]
        if not self._has_unlisted:
            findings.append(
                "The server has no unlisted posts: scheduled ones are public by default, and answers direct."
            )
        if not self._is_marked:
            findings.append("The account is not marked as automated. Do that in its profile.")
        return findings

    def formatted(self, words: str, to: Mention | None) -> str:
        if to is None:
            return words
        here = f"@{urlsplit(self.server).netloc}"  # some servers add it even to their own accounts
        return f"@{to.route['acct'].removesuffix(here)} {words}"

    def fits(self, text: str, to: Mention | None) -> bool:
        if to:  # the server's name in a handle is free
            acct = to.route["acct"]
            text = text.replace(acct, acct.partition("@")[0], 1)
        text = self._warning(to) + text
        return len(text) <= self._limit or len(graphemes(text)) <= self._limit

    def send(self, draft: Draft) -> str:
        # Without a content type, some servers go by the account's own, and would read * and _ as Markdown.
        body: dict[str, Any] = {"status": draft.text, "content_type": "text/plain"}
        body |= {"visibility": self.config.visibility, "allowed_mentions": []}
        if to := draft.to:
            # "private" would show the answer to the bot's followers, who could not see the question.
            visibility = "unlisted" if to.route["visibility"] in _OPEN and self._has_unlisted else "direct"
            body |= {"in_reply_to_id": to.id, "visibility": visibility, "allowed_mentions": [to.author]}
        if warning := self._warning(to):
            body["spoiler_text"] = warning
        return str(self._call("POST", "v1/statuses", {"Idempotency-Key": draft.key}, json=body)["id"])

    def find(self, draft: Draft) -> str | None:
        # The key is kept for only an hour. Some servers ignore it, and list only an account's open posts.
        if draft.to:
            thread = self._call("GET", f"v1/statuses/{draft.to.id}/context")["descendants"]
            matches = [status for status in thread if status["in_reply_to_id"] == draft.to.id]
        else:
            recent = self._call("GET", f"v1/accounts/{self.account.id}/statuses")
            recent += [] if self.config.visibility in _OPEN else self._call("GET", "v1/timelines/home")
            matches = [status for status in recent if normalised(_text(status)) == normalised(draft.text)]
        return next((status["id"] for status in matches if status["account"]["id"] == self.account.id), None)

    def mentions(self, cursor: Any) -> Pages:
        if cursor is None:
            yield [], max((note["id"] for note in self._notifications()), key=_age, default="0")
            return
        while notes := [note for note in self._notifications(min_id=cursor) if _age(note["id"]) > _age(cursor)]:
            notes.sort(key=lambda note: _age(note["id"]))
            cursor = notes[-1]["id"]
            yield parse_mentions(_mention, notes), cursor

    def posts_by(self, person: str, asked: Mention) -> list[Post]:
        return self._posts(f"v1/accounts/{quote(person, safe='')}/statuses", exclude_reblogs=True, exclude_replies=True)

    def posts_about(self, topic: str) -> list[Post]:
        return self._posts(f"v1/timelines/tag/{quote(topic.removeprefix('#'), safe='')}")

    def trends(self) -> list[str]:
        return [f"#{tag['name']}" for tag in self._call("GET", "v1/trends/tags")]

    @cached_property
    def _limit(self) -> int:
        """The characters in a post. Until signing in, as the server last stated it."""
        return int(self.state.get("max_characters", _USUAL_LIMIT))

    def _instance(self) -> Any:
        for version in ("v2", "v1"):
            with suppress(Refused):
                if _stated_limit(instance := self._call("GET", f"{version}/instance")):
                    return instance
        return {}

    def _warning(self, to: Mention | None) -> str:
        return self.config.content_warning or (_WARNING if to and to.route["warned"] else "")

    def _notifications(self, **query: str) -> Any:
        # The account's filters may hold back a stranger's direct message, and it could be a "stop".
        kinds = {"types[]": "mention", "include_filtered": True}
        return self._call("GET", "v1/notifications", params=kinds | {"limit": 80, **query})

    def _posts(self, path: str, **query: Any) -> list[Post]:
        statuses: dict[str, Any] = {}
        for _ in range(_PAGES_READ):
            if not (page := self._call("GET", path, params={"limit": 40, **query})):
                break
            statuses |= {status["id"]: status for status in page}
            query["max_id"] = page[-1]["id"]
        return [
            _post(status)
            for status in statuses.values()
            if _visibility(status) in _OPEN and not status.get("reblog") and not status.get("spoiler_text")
        ]

    def _call(self, method: str, path: str, headers: dict[str, str] | None = None, **request: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.secrets[_TOKEN]}", **(headers or {})}
        return self.http.call(
            method, f"{self.server}/api/{path}", self.secrets.values(), headers=headers, **request
        ).json


def _stated_limit(instance: Any) -> int:
    """The characters in a post, as Mastodon states them, or else as Pleroma and Akkoma do."""
    statuses = instance.get("configuration", {}).get("statuses", {})
    return int(statuses.get("max_characters") or instance.get("max_toot_chars") or 0)


def _age(notification_id: str) -> tuple[int, str]:
    """Ids need not be numbers. The API's guidelines order them by length, and then as text."""
    return len(notification_id), notification_id


def _text(status: Any) -> str:
    return fragment_text(status["content"])


def _visibility(status: Any) -> str:
    """Hometown and glitch-soc have public posts that must not leave their server."""
    return "local" if status.get("local_only") else str(status["visibility"])


def _post(status: Any) -> Post:
    author = status["account"]
    avoids_bots = "#nobot" in fragment_text(author.get("note") or "").lower()
    return Post(author["id"], without_emoji_codes(_text(status)), bool(author.get("bot")), avoids_bots)


def _mention(note: Any) -> Mention | None:
    if note["type"] != "mention" or not (status := note.get("status")):
        return None
    author = status["account"]
    return Mention(
        id=status["id"],
        author=author["id"],
        text=_text(status),
        is_bot=bool(author.get("bot")),
        is_answerable=not note.get("filtered"),
        named={each[name].lower(): each["id"] for each in status["mentions"] for name in ("username", "acct")},
        route={"acct": author["acct"], "visibility": _visibility(status), "warned": bool(status.get("spoiler_text"))},
    )
