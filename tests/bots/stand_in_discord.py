"""A stand-in for Discord. Messages and channels are checked against the API description. That lacks guilds, which
follow Discord's guides, and the gateway and slash commands, whose events must pass discord.py's own parser."""

import asyncio
import json
import re
from collections import defaultdict

import httpx
from aiohttp import web

TOKEN = "discord-token-5e1d"
GENERAL, RANDOM, UNNAMED, ELSEWHERE, DIRECT = "11", "12", "13", "21", "31"
GUILDS = {GENERAL: "1", RANDOM: "1", UNNAMED: "1", ELSEWHERE: "2"}
APPLICATION = "77"
CONTENT_INTENT = 1 << 15
ADMINISTRATOR, VIEW, SEND, HISTORY = 1 << 3, 1 << 10, 1 << 11, 1 << 16
OWN_ROLE, SHARED_ROLE = "51", "52"  # the bot has both, and the first was made for it


def error(status, code, message):
    return httpx.Response(status, json={"code": code, "message": message})


class StandInDiscord:
    environ = {"BURBLE_DISCORD_TOKEN": TOKEN}  # noqa: RUF012
    url = "http://127.0.0.1:9"  # until it is served

    def __init__(self, clock, description=None):
        self._clock, self._description = clock, description
        self._last_id = self._sequence = 0
        self._socket = None
        self.users, self.posts, self.commands = {}, [], []
        self.interactions = defaultdict(list)  # by token: each call's name and body
        self.is_revoked, self.grants_content, self.logins_left = False, True, 1000
        self.roles = {"everyone": VIEW | SEND | HISTORY, OWN_ROLE: 0, SHARED_ROLE: 0}  # the same in each guild
        self._overwrites = defaultdict(dict)  # by channel, and by role or member: what is allowed, and what denied
        self.intents = None  # once the bot has identified itself
        self.me = self.user("bot", bot=True)

    @property
    def settings(self):
        return {"platform": "discord", "server": self.url, "channels": [GENERAL, RANDOM, ELSEWHERE]}

    @property
    def sent(self):
        own = [post for post in self.posts if post["author"]["id"] == self.me]
        return [(post["content"], post.get("message_reference", {}).get("message_id")) for post in own]

    def user(self, name, **profile):
        blank = {"avatar": None, "discriminator": "0", "public_flags": 0, "flags": 0, "global_name": None}
        new = {"id": str(100 + len(self.users)), "username": name, "primary_guild": None, **blank, **profile}
        return self.users.setdefault(name, new)["id"]

    def say(self, name, text, channel=GENERAL, **more):
        self.user(name)
        message = {
            **{"id": self._new_id(), "channel_id": channel, "author": self.users[name], "content": text, "type": 0},
            "mentions": [user for user in self.users.values() if f"<@{user['id']}>" in text],
            "mention_roles": re.findall(r"<@&(\d+)>", text),
            **{"attachments": [], "embeds": [], "components": [], "flags": 0},
            **{"timestamp": "2027-01-01T00:00:00+00:00", "edited_timestamp": None},
            **{"pinned": False, "mention_everyone": False, "tts": False, **more},
        }
        self.posts.append(message)
        if self.may(channel, VIEW):
            self._dispatch("MESSAGE_CREATE", self._as_shown(message, (self.intents or 0) & CONTENT_INTENT), channel)
        return message["id"]

    def mention(self, name, text, channel=GENERAL):
        return self.say(name, f"<@{self.me}> {text}", channel)

    def edit(self, message_id, text):
        message = next(post for post in self.posts if post["id"] == message_id)
        message["content"] = text
        self._dispatch("MESSAGE_UPDATE", message, message["channel_id"])

    def delete(self, *ids, channel=GENERAL):
        self.posts = [post for post in self.posts if post["id"] not in ids]
        kind, which = ("MESSAGE_DELETE", {"id": ids[0]}) if len(ids) == 1 else ("MESSAGE_DELETE_BULK", {"ids": ids})
        self._dispatch(kind, which | {"channel_id": channel}, channel)

    def overwrite(self, channel, whom, allow=0, deny=0):
        self._overwrites[channel][whom] = allow, deny
        self._dispatch("CHANNEL_UPDATE", self._channel(channel), channel)

    def make_private(self, channel):
        self.overwrite(channel, OWN_ROLE, allow=VIEW)
        self.overwrite(channel, GUILDS[channel], deny=VIEW)

    def command(self, name, command, channel=GENERAL, **options):
        """Use a slash command. Returns the list that the bot's calls about it will go into."""
        self.user(name)
        declared = next(each for each in self.commands if each["name"] == command)
        types = {option["name"]: option["type"] for option in declared.get("options", ())}
        given = [{"name": option, "type": types[option], "value": value} for option, value in options.items()]
        number = self._new_id()
        interaction = {
            **{"id": number, "application_id": APPLICATION, "type": 2, "token": f"interaction-{number}", "version": 1},
            "data": {"id": "5", "name": command, "type": 1} | ({"options": given} if given else {}),
            "member": {"user": self.users[name], "roles": [], "joined_at": None, "flags": 0},
            **{"channel_id": channel, "channel": self._channel(channel), "attachment_size_limit": 0},
        }
        calls = self.interactions[interaction["token"]]
        self._dispatch("INTERACTION_CREATE", interaction, channel)
        return calls

    def invalidate_session(self):
        asyncio.run_coroutine_threadsafe(self._socket.send_json({"op": 9, "d": False}), self.loop)

    def hang_up(self, code):
        asyncio.run_coroutine_threadsafe(self._socket.close(code=code), self.loop)

    def handle(self, request):
        path = request.url.path.removeprefix("/api/v10")
        assert request.headers["User-Agent"].startswith("DiscordBot (")
        if self.is_revoked or request.headers["Authorization"] != f"Bot {TOKEN}":
            response = error(401, 0, "401: Unauthorized")
        else:
            response = self._answer(request.method, path, request.url.params, json.loads(request.content or "null"))
        if self._description and (operation := self._description.operation(request.method, path)):
            if path.startswith("/webhooks"):  # its body is one of several schemas
                self._description.validate(
                    json.loads(request.content), {"$ref": "#/components/schemas/IncomingWebhookRequestPartial"}
                )
            else:
                self._description.check(operation, request, response)
        return response

    async def gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            payload = frame.json()
            if payload["op"] == 1:
                await socket.send_json({"op": 11, "d": None})
            elif payload["op"] == 2:
                assert payload["d"]["token"] == TOKEN
                self._socket, self.logins_left = socket, self.logins_left - 1
                resume = {"session_id": "s", "resume_gateway_url": self._gateway_url}
                self._dispatch("READY", {"v": 10, "user": self.users["bot"], "guilds": [], **resume})
                self.intents = payload["d"]["intents"]
        if self._socket is socket:
            self._socket = self.intents = None
        return socket

    @property
    def _gateway_url(self):
        return self.url.replace("http", "ws")

    def _dispatch(self, kind, event, channel=None):
        if self._socket:
            self._sequence += 1
            event = event | ({"guild_id": GUILDS[channel]} if channel in GUILDS else {})
            frame = json.dumps({"op": 0, "t": kind, "s": self._sequence, "d": event})
            asyncio.run_coroutine_threadsafe(self._socket.send_str(frame), self.loop)

    def _new_id(self):
        self._last_id = max(self._last_id + 1, int(self._clock.now() * 1000 - 1420070400000) << 22)
        return str(self._last_id)

    def _channel(self, channel):
        if channel == DIRECT:
            return {"id": channel, "type": 1, "flags": 0, "recipients": []}
        rules = [
            {"id": whom, "type": int(whom == self.me), "allow": str(allow), "deny": str(deny)}
            for whom, (allow, deny) in self._overwrites[channel].items()
        ]
        last = next((post["id"] for post in reversed(self.posts) if post["channel_id"] == channel), None)
        about = {"id": channel, "type": 0, "flags": 0, "guild_id": GUILDS[channel], "name": "chat", "position": 0}
        return about | {"permission_overwrites": rules, "last_message_id": last}

    def may(self, channel, permission):
        """The most particular overwrite that speaks of the permission decides, and among roles an allowance wins."""
        if channel == DIRECT or any(granted & ADMINISTRATOR for granted in self.roles.values()):
            return True
        for level in ([self.me], [OWN_ROLE, SHARED_ROLE], [GUILDS[channel]]):
            rules = [self._overwrites[channel].get(whom, (0, 0)) for whom in level]
            if any((allow | deny) & permission for allow, deny in rules):
                return any(allow & permission for allow, _ in rules)
        return any(granted & permission for granted in self.roles.values())

    def _as_shown(self, message, has_intent):
        is_exempt = message["channel_id"] == DIRECT or self.users["bot"] in [message["author"], *message["mentions"]]
        return message if has_intent or is_exempt else message | {"content": ""}

    def _answer(self, method, path, query, body):
        match method, *path.split("/")[1:]:
            case "GET", "users", "@me":
                return httpx.Response(200, json=self.users["bot"] | {"mfa_enabled": False, "locale": "en-GB"})
            case "GET", "oauth2", "applications", "@me":
                about = {"id": APPLICATION, "name": "bot", "description": "", "icon": None, "verify_key": ""}
                access = {"bot_public": True, "bot_require_code_grant": False, "flags": self.grants_content << 19}
                return httpx.Response(200, json=about | access | {"owner": self.users["bot"]})
            case "GET", "gateway", "bot":
                limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 3_600_000, "max_concurrency": 1}
                return httpx.Response(200, json={"url": self._gateway_url, "shards": 1, "session_start_limit": limit})
            case "PUT", "applications", _, "commands":
                for each in [*body, *(option for command in body for option in command.get("options", ()))]:
                    assert re.fullmatch(r"[a-z_-]{1,32}", each["name"])
                    assert 1 <= len(each["description"]) <= 100
                self.commands = body
                return httpx.Response(200, json=body)
            case "GET", "users", "@me", "guilds":
                return httpx.Response(200, json=[{"id": guild} for guild in ("1", "2") if guild > query["after"]])
            case "GET", "guilds", guild, "channels":
                return httpx.Response(200, json=[self._channel(each) for each in GUILDS if GUILDS[each] == guild])
            case "GET", "guilds", _, "threads", "active":
                return httpx.Response(200, json={"threads": [], "members": []})
            case "GET", "guilds", _, "members", self.me:
                return httpx.Response(200, json={"user": self.users["bot"], "roles": [OWN_ROLE, SHARED_ROLE]})
            case "GET", "guilds", guild, "roles":
                roles = [
                    {"id": guild if role == "everyone" else role, "permissions": str(granted)}
                    | ({"tags": {"bot_id": self.me}} if role == OWN_ROLE else {})
                    for role, granted in self.roles.items()
                ]
                return httpx.Response(200, json=roles)
            case _, "channels", channel, *_ if channel not in (*GUILDS, DIRECT) or not self.may(channel, VIEW):
                return error(403, 50001, "Missing Access")
            case "GET", "channels", channel:
                return httpx.Response(200, json=self._channel(channel))
            case "GET", "channels", channel, "messages":
                return httpx.Response(200, json=self._page(channel, query) if self.may(channel, HISTORY) else [])
            case "POST", "channels", channel, "messages":
                return self._create(channel, body)
            case "POST", "interactions", _, token, "callback":
                self.interactions[token].append(("acknowledge", body))
                return httpx.Response(204)
            case _, "webhooks", _, token, *_:
                if not self.interactions.get(token):
                    return error(401, 50027, "Invalid Webhook Token")
                self.interactions[token].append(({"PATCH": "edit", "DELETE": "delete", "POST": "follow"}[method], body))
                return httpx.Response(204) if method == "DELETE" else httpx.Response(200, json={"id": self._new_id()})
        raise AssertionError(f"no such call: {method} {path}")

    def _page(self, channel, query):
        low, high, limit = int(query.get("after", 0)), int(query.get("before", 2**64)), int(query.get("limit", 50))
        found = [post for post in self.posts if post["channel_id"] == channel and low < int(post["id"]) < high]
        page = found[:limit] if "after" in query else found[-limit:]
        return [self._as_shown(message, self.grants_content) for message in reversed(page)]

    def _create(self, channel, body):
        """Nonces are taken to have expired, so that only reading back can prevent a duplicate."""
        assert body["allowed_mentions"]["parse"] == []
        assert body["allowed_mentions"].keys() <= {"parse", "replied_user"}
        assert body["enforce_nonce"]
        assert len(body["nonce"]) <= 25
        if not self.may(channel, SEND):
            return error(403, 50013, "Missing Permissions")
        more = {}
        if reference := body.get("message_reference"):
            if not self.may(channel, HISTORY):
                return error(403, 160002, "Cannot reply without permission to read message history")
            if not any(post["id"] == reference["message_id"] and post["channel_id"] == channel for post in self.posts):
                return error(400, 50035, "Invalid Form Body")
            more = {"type": 19, "message_reference": reference | {"type": 0, "channel_id": channel}}
        if not 0 < len(body["content"]) <= 2000:
            return error(400, 50035, "Invalid Form Body")
        self.say("bot", body["content"], channel, **more)
        return httpx.Response(200, json=self.posts[-1])
