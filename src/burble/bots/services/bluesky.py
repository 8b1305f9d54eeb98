"""Bluesky, through the AT Protocol."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from burble.bots.clock import HOUR
from burble.bots.errors import BotError, Refused
from burble.bots.messages import Account, Draft, Mention, Post
from burble.bots.services.service import Pages, Service, graphemes, parse_mentions

_HANDLE, _PASSWORD = "BURBLE_BLUESKY_HANDLE", "BURBLE_BLUESKY_APP_PASSWORD"
_COLLECTION = "app.bsky.feed.post"
_STALE_TOKEN = ("ExpiredToken", "InvalidToken")
_OVERLAP = HOUR  # a post that reaches the index late is filed under the time when it was written
_OVERLAP_PAGES = 2  # at most, since that hour may hold any number of likes
_NOTIFIED_ABOVE = 4  # a reply notifies the authors of so many posts above it


class Bluesky(Service):
    title = "Bluesky"
    default_server = "https://bsky.social"
    secret_names = (_HANDLE, _PASSWORD)
    setup = "In the bot's account, open Settings > Privacy and security > App passwords, and add one."
    rules = (
        "Bluesky's rules: scheduled posts are welcome, a bot may answer only those who address it, and its profile "
        'should carry the "bot" label. Its developer guidelines say nothing of learning from posts.',
    )

    def is_fatal(self, refusal: Refused) -> bool:
        return refusal.status == 401 or refusal.code in ("AccountTakedown", "AccountDeactivated", "AccountNotFound")

    def sign_in(self) -> Account:
        if self._session.get("fingerprint") != self.fingerprint:
            self._log_in()
        self.account = Account(self._session["did"], self._session["handle"])
        return self.account

    def check(self) -> list[str]:
        session = self._get("com.atproto.server.getSession")
        if not session.get("active", True):
            raise BotError(f"The account is {session.get('status', 'not active')}, so it cannot post. Sign in to it.")
        next(self.mentions(None))
        if "bot" in _labels(self._get("app.bsky.actor.getProfile", actor=self.account.id)):
            return []
        return ['The profile lacks the "bot" label. Mark the account as automated.']

    def fits(self, text: str, to: Mention | None) -> bool:
        return len(text.encode()) <= 3000 and (len(text) <= 300 or len(graphemes(text)) <= 300)

    def send(self, draft: Draft) -> str:
        written = datetime.fromtimestamp(draft.written, UTC).isoformat(timespec="milliseconds")
        record = {"$type": _COLLECTION, "text": draft.text, "createdAt": written.replace("+00:00", "Z")}
        body = self._address(draft) | {"record": record | (self._link_to(draft.to) if draft.to else {})}
        return str(self._call("POST", "com.atproto.repo.putRecord", json=body)["uri"])

    def find(self, draft: Draft) -> str | None:
        try:
            return str(self._get("com.atproto.repo.getRecord", **self._address(draft))["uri"])
        except Refused as refusal:
            if refusal.code != "RecordNotFound":
                raise
            return None

    def mentions(self, cursor: Any) -> Pages:
        pages = self._notification_pages()
        if cursor is None:
            newest = next((_time(page[0]) for page in pages if page), 0)
            yield [], {"backlog": newest, "newest": newest}
            return
        since, newest = max(cursor["backlog"], cursor["newest"] - _OVERLAP), cursor["newest"]
        notes, pages_past_newest = [], 0
        for page in filter(None, pages):
            notes += [note for note in page if note["reason"] in ("mention", "reply") and _time(note) > since]
            newest, oldest = max(newest, _time(page[0])), _time(page[-1])
            if oldest <= cursor["newest"]:
                pages_past_newest += 1
            if oldest <= since or pages_past_newest >= _OVERLAP_PAGES:
                break
        yield parse_mentions(self._if_addressed, reversed(notes)), cursor | {"newest": newest}

    def posts_by(self, person: str, asked: Mention) -> list[Post]:
        feed = self._get("app.bsky.feed.getAuthorFeed", actor=person, filter="posts_no_replies", limit=100)["feed"]
        return [_post(item["post"]) for item in feed if "reason" not in item]

    def posts_about(self, topic: str) -> list[Post]:
        return list(map(_post, self._get("app.bsky.feed.searchPosts", q=topic, sort="latest", limit=100)["posts"]))

    def trends(self) -> list[str]:
        return [trend["displayName"] for trend in self._get("app.bsky.unspecced.getTrends", limit=5)["trends"]]

    def _notification_pages(self) -> Iterator[list[Any]]:
        """Likes and all, newest first. With `reasons`, pages come back empty and do not show how far they have got."""
        query = {"limit": 100, "priority": False}  # the account's own setting could hide those it does not follow
        while True:
            page = self._get("app.bsky.notification.listNotifications", **query)
            yield page["notifications"]
            if page.get("cursor") in (None, "", query.get("cursor")):
                return
            query["cursor"] = page["cursor"]

    def _if_addressed(self, note: Any) -> Mention | None:
        """Replies further down one of the bot's threads are announced too, though they are meant for others."""
        parent = note["record"].get("reply", {}).get("parent", {}).get("uri", "")
        mention, me = _mention(note), self.account.id
        return mention if me in mention.named.values() or parent.startswith(f"at://{me}/") else None

    def _link_to(self, mention: Mention) -> dict[str, Any]:
        """A reply; or a quote, where a reply would notify other people in the thread."""
        asked = mention.route["parent"]
        if mention.route["root"] == asked:
            return {"reply": mention.route}
        query = {"uri": mention.id, "depth": 0, "parentHeight": _NOTIFIED_ABOVE - 1}
        node = thread = self._get("app.bsky.feed.getPostThread", **query)["thread"]
        authors = set()
        while node := node.get("parent"):
            authors.add(node.get("post", node)["uri"].split("/")[2])
        if authors <= {mention.author, self.account.id}:
            return {"reply": mention.route}
        if thread.get("post", {}).get("viewer", {}).get("embeddingDisabled"):
            raise Refused("A reply would notify others in the thread, and the post allows no quotes.", 0, "")
        return {"embed": {"$type": "app.bsky.embed.record", "record": asked}}

    @property
    def _session(self) -> Any:
        """Logins are rationed, so the tokens are saved, and shared with `check`."""
        return self.state.get("bluesky_session", {})

    def _address(self, draft: Draft) -> dict[str, Any]:
        """A record's key is a TID: microseconds and ten spare bits, in base 32. Below a second, ours is random."""
        number = (int(draft.written) * 10**6 << 10) + int(draft.key, 16) % (10**6 << 10)
        key = "".join("234567abcdefghijklmnopqrstuvwxyz"[number >> shift & 31] for shift in range(60, -1, -5))
        return {"repo": self.account.id, "collection": _COLLECTION, "rkey": key}

    def _get(self, name: str, **query: Any) -> Any:
        return self._call("GET", name, params=query)

    def _call(self, method: str, name: str, **request: Any) -> Any:
        try:
            return self._with_token("accessJwt", method, name, **request)
        except Refused as refusal:
            if refusal.code not in _STALE_TOKEN and refusal.status != 401:
                raise
        try:
            self._keep(self._with_token("refreshJwt", "POST", "com.atproto.server.refreshSession"))
        except Refused:
            self._log_in()
        return self._with_token("accessJwt", method, name, **request)

    def _with_token(self, token: str, method: str, name: str, **request: Any) -> Any:
        session = self._session
        host = session["host"] if token == "accessJwt" else self.server
        secrets, headers = [self.secrets[_PASSWORD], session[token]], {"Authorization": f"Bearer {session[token]}"}
        return self.http.call(method, f"{host}/xrpc/{name}", secrets, headers=headers, **request).json

    def _log_in(self) -> None:
        login = {"identifier": self.secrets[_HANDLE].removeprefix("@"), "password": self.secrets[_PASSWORD]}
        url = f"{self.server}/xrpc/com.atproto.server.createSession"
        self._keep(self.http.call("POST", url, [login["password"]], json=login).json)

    def _keep(self, session: Any) -> None:
        services = (session.get("didDoc") or {}).get("service", ())
        hosts = [each["serviceEndpoint"] for each in services if each["id"].endswith("#atproto_pds")]
        kept = {name: session[name] for name in ("did", "handle", "accessJwt", "refreshJwt")} | {
            "host": next((host.rstrip("/") for host in hosts if host.startswith("https://")), self.server),
            "fingerprint": self.fingerprint,
        }
        self.state.set("bluesky_session", kept)


def _time(note: Any) -> float:
    return datetime.fromisoformat(note["indexedAt"]).timestamp()


def _labels(profile: Any) -> set[str]:
    return {label["val"] for label in profile.get("labels", ())}


def _post(view: Any) -> Post:
    labels = _labels(view["author"])
    return Post(view["author"]["did"], view["record"]["text"], "bot" in labels, "!no-unauthenticated" in labels)


def _named(record: Any) -> dict[str, str]:
    named = {handle.lower(): handle for handle in re.findall(r"@([\w.-]+\w)", record["text"])}
    data = record["text"].encode(errors="replace")
    for facet in record.get("facets", ()):
        shown = data[facet["index"]["byteStart"] : facet["index"]["byteEnd"]].decode(errors="ignore")
        # Features of other types can hold anything.
        people = [each["did"] for each in facet["features"] if each["$type"] == "app.bsky.richtext.facet#mention"]
        named |= {shown.lstrip("@").lower(): person for person in people}
    return named


def _mention(note: Any) -> Mention:
    record, parent = note["record"], {"uri": note["uri"], "cid": note["cid"]}
    root = record.get("reply", {}).get("root", parent)
    return Mention(
        id=note["uri"],
        author=note["author"]["did"],
        text=record["text"],
        is_bot="bot" in _labels(note["author"]),
        position=int(_time(note) * 1000),
        named=_named(record),
        route={"root": {"uri": root["uri"], "cid": root["cid"]}, "parent": parent},
    )
