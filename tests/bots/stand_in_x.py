"""A stand-in for X. Besides the API description, it has what X's guides and users report: signatures, paging,
empty pages, the refusal of duplicates and of uninvited replies, and the handles that X puts before a reply."""

import base64
import hashlib
import hmac
import html
import itertools
import json
import re
from urllib.parse import quote, unquote

import httpx

SECRETS = {
    "BURBLE_X_API_KEY": "key-4f1c",
    "BURBLE_X_API_SECRET": "key/secret+9a7e",
    "BURBLE_X_ACCESS_TOKEN": "1-token-77b0",
    "BURBLE_X_ACCESS_SECRET": "token-secret-c3d2",
    "BURBLE_X_BEARER_TOKEN": "bearer-e5f6",
}


def problem(status, detail, headers=None, kind="about:blank"):
    body = {"title": httpx.codes.get_reason_phrase(status), "detail": detail, "type": kind, "status": status}
    return httpx.Response(status, json=body, headers=headers)


class StandInX:
    environ = SECRETS
    url = "http://127.0.0.1:9"  # until it is served

    def __init__(self, description=None):
        self._description, self._ids = description, itertools.count(10**18)
        self.users, self.posts, self.trends = {}, [], []
        self.page_size = 100
        self.billed = 0  # posts made, and posts and accounts read
        self.empty_pages = False  # whether an empty page comes before each full one
        self.is_revoked, self.access_level = False, "read-write"
        self.refuses_duplicates = True
        self.me = self.user("bot")

    @property
    def settings(self):
        return {"platform": "x", "server": self.url}

    @property
    def sent(self):
        """The bot's posts, each as its text and the id of the post that it answers."""
        return [(post["said"], post["answers"]) for post in self.posts if post["author_id"] == self.me]

    def user(self, name, **profile):
        if name not in self.users:
            self.users[name] = {"id": str(len(self.users) + 1), "name": name, "username": name, **profile}
        return self.users[name]["id"]

    def say(self, name, text, answers=None, before=""):
        post = {"id": str(next(self._ids)), "author_id": self.user(name), "said": text, "answers": answers}
        self.posts.append(post | {"text": html.escape(before + text[:280], quote=False)})
        return post["id"]

    def mention(self, name, text):
        return self.say(name, f"@bot {text}")

    def handle(self, request):
        response = self._answer(request) if self._is_signed(request) else problem(401, "Unauthorized")
        response.headers["x-access-level"] = "read" if "/trends/" in request.url.path else self.access_level
        body = response.json()
        data = body.get("data", [])
        self.billed += (len(data) if isinstance(data, list) else 1) + len(body.get("includes", {}).get("users", ()))
        if self._description:
            self._description.check(self._description.operation(request.method, request.url.path), request, response)
        return response

    def _is_signed(self, request):
        """RFC 5849, written out so that it owes nothing to the library that signs."""
        header = request.headers.get("Authorization", "")
        key, key_secret, token, token_secret, bearer = SECRETS.values()
        if "/trends/" in request.url.path:
            return header == f"Bearer {bearer}"
        fields = {name: unquote(value) for name, value in re.findall(r'(\w+)="([^"]*)"', header)}
        signature = fields.pop("oauth_signature", "")
        pairs = sorted((quote(name, ""), quote(value, "")) for name, value in {**fields, **request.url.params}.items())
        parts = (request.method, self.url + request.url.path, "&".join(map("=".join, pairs)))
        secret = f"{quote(key_secret, '')}&{quote(token_secret, '')}"
        digest = hmac.digest(secret.encode(), "&".join(quote(part, "") for part in parts).encode(), hashlib.sha1)
        is_ours = (fields.get("oauth_consumer_key"), fields.get("oauth_token")) == (key, token)
        return is_ours and signature == base64.b64encode(digest).decode() and not self.is_revoked

    def _answer(self, request):
        query = request.url.params
        match request.method, *request.url.path.split("/")[2:]:
            case "POST", "tweets":
                return self._create(json.loads(request.content))
            case "GET", "users", "me":
                return httpx.Response(200, json={"data": self.users["bot"]})
            case "GET", "users", "by", "username", name:
                missing = {"title": "Not Found Error", "type": "https://api.x.com/2/problems/resource-not-found"}
                missing |= {"detail": name, "value": name, "resource_type": "user", "resource_id": name}
                missing |= {"parameter": "username"}
                found = {"data": self.users[name]} if name in self.users else {"errors": [missing]}
                return httpx.Response(200, json=found)
            case "GET", "users", self.me, "mentions":
                return self._page(query, lambda post: "@bot" in post["text"])
            case "GET", "users", person, "tweets":
                skips_replies = "replies" in query.get("exclude", "")
                return self._page(
                    query, lambda post: post["author_id"] == person and not (skips_replies and post["answers"])
                )
            case "GET", "tweets", "search", "recent":
                term = query["query"].removesuffix(" -is:retweet").strip('"').lower()
                return self._page(query, lambda post: term in post["text"].lower())
            case "GET", "tweets", post_id:
                post = next(post for post in self.posts if post["id"] == post_id)
                data = {"id": post_id, "text": post["text"]}
                if query.get("post.fields") == "note_post" and len(post["said"]) > 280:
                    data["note_post"] = {"text": post["said"]}
                return httpx.Response(200, json={"data": data})
            case "GET", "trends", "by", "woeid", "1":
                return httpx.Response(200, json={"data": [{"trend_name": name} for name in self.trends]})
        raise AssertionError(f"no such call: {request.url}")

    def _create(self, body):
        text, reply, before = body["text"], body.get("reply", {}), ""
        if len(text) > 280:
            return problem(403, "Your post is too long.")
        if self.refuses_duplicates and any(said == text for said, _ in self.sent):
            return problem(403, "You are not allowed to create a Tweet with duplicate content.")
        if reply:
            parent = next((post for post in self.posts if post["id"] == reply["in_reply_to_tweet_id"]), None)
            if not parent or "@bot" not in parent["text"]:
                return problem(403, "Reply to this conversation is not allowed because you have not been mentioned.")
            thread = {parent["author_id"], *self._named([parent])} - {self.me, *reply.get("exclude_reply_user_ids", ())}
            before = "".join(f"@{name} " for name, user in self.users.items() if user["id"] in thread)
        post_id = self.say("bot", text, reply.get("in_reply_to_tweet_id"), before)
        return httpx.Response(201, json={"data": {"id": post_id, "text": self.posts[-1]["text"]}})

    def _named(self, posts):
        handles = {handle.lower() for post in posts for handle in re.findall(r"[@＠](\w+)", post["said"])}
        return {self.users[handle]["id"] for handle in handles & self.users.keys()}

    def _page(self, query, is_wanted):
        token = query.get("pagination_token", "")
        low, high = int(query.get("since_id", 0)), int(token.removeprefix("full") or query.get("until_id", 10**19 - 1))
        found = [post for post in reversed(self.posts) if low < int(post["id"]) < high and is_wanted(post)]
        if not found:
            return httpx.Response(200, json={"meta": {"result_count": 0}})
        if self.empty_pages and not token.startswith("full"):
            return httpx.Response(200, json={"meta": {"result_count": 0, "next_token": f"full{high}"}})
        page = found[: min(int(query.get("max_results", 10)), self.page_size)]
        meta = {"result_count": len(page), "newest_id": page[0]["id"], "oldest_id": page[-1]["id"]}
        meta |= {"next_token": page[-1]["id"]} if len(found) > len(page) else {}
        expansions = query.get("expansions", "").split(",")
        fields = ["id", "text"] + ["author_id"] * ("author_id" in expansions)
        body = {"data": [{name: post[name] for name in fields} for post in page], "meta": meta}
        if "author_id" in expansions:
            people = {post["author_id"] for post in page}
            people |= self._named(page) if "entities.mentions.username" in expansions else set()
            shown = ["id", "name", "username", *query.get("user.fields", "").split(",")]
            users = [user for user in self.users.values() if user["id"] in people]
            body["includes"] = {"users": [{name: user[name] for name in shown if name in user} for user in users]}
        return httpx.Response(200, content=json.dumps(body))
