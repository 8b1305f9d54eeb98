"""The bot against Bluesky's own servers."""

import itertools
import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import httpx
import pytest
from bots import real_servers
from bots.bot_helpers import Killed, SimulatedClock, eventually, posts_on

from burble import Model, NoText
from burble.bots import BotError

POSTS = "app.bsky.feed.post"
_numbers = itertools.count()


class Account:
    def __init__(self, url, name):
        self.handle = f"{name}{next(_numbers)}.test"
        self.http = httpx.Client(base_url=f"{url}/xrpc", verify=False, timeout=30)
        email = self.handle.replace(".", "@example.")
        session = self.do("com.atproto.server.createAccount", handle=self.handle, email=email, password="pass-word")
        self.did, self.http.headers["Authorization"] = session["did"], f"Bearer {session['accessJwt']}"
        password = self.do("com.atproto.server.createAppPassword", name="burble")["password"]
        self.environ = {"BURBLE_BLUESKY_HANDLE": self.handle, "BURBLE_BLUESKY_APP_PASSWORD": password}
        self.settings = {"platform": "bluesky", "server": url}
        eventually(lambda: self.http.get("app.bsky.actor.getProfile", params={"actor": self.handle}).is_success)

    def do(self, method, /, **body):
        response = self.http.post(method, json=body).raise_for_status()
        return response.content and response.json()

    def get(self, method, **query):
        return self.http.get(method, params=query).raise_for_status().json()

    def say(self, text, *named, **more):
        facets = []
        for account in named:
            start = text.encode().index(f"@{account.handle}".encode())
            span = {"byteStart": start, "byteEnd": start + len(account.handle) + 1}
            facets.append(
                {"index": span, "features": [{"$type": "app.bsky.richtext.facet#mention", "did": account.did}]}
            )
        record = {"text": text, "createdAt": datetime.now(UTC).isoformat(), "facets": facets, **more}
        made = self.do("com.atproto.repo.createRecord", repo=self.did, collection=POSTS, record=record)
        return {"uri": made["uri"], "cid": made["cid"]}

    def posts(self):
        return self.get("com.atproto.repo.listRecords", repo=self.did, collection=POSTS, limit=100)["records"]

    def notified(self):
        return [note["uri"] for note in self.get("app.bsky.notification.listNotifications", limit=100)["notifications"]]

    def awaits(self, post):
        eventually(lambda: post["uri"] in self.notified())
        return post

    def tell(self, other, text, *named, **more):
        return other.awaits(self.say(f"@{other.handle} {text}", other, *named, **more))

    def label_as_bot(self):
        record = {"labels": {"$type": "com.atproto.label.defs#selfLabels", "values": [{"val": "bot"}]}}
        self.do(
            "com.atproto.repo.putRecord", repo=self.did, collection="app.bsky.actor.profile", rkey="self", record=record
        )


@pytest.fixture
def clock():
    return SimulatedClock(time.time())


@pytest.fixture(scope="module")
def new_account():
    with real_servers.bluesky_stack() as url:
        yield lambda name: Account(url, name)


@pytest.fixture
def bot(new_account):
    return new_account("bot")


@pytest.fixture(scope="module")
def ann(new_account):
    account = new_account("ann")
    for text in posts_on("zeppelin", 20):
        account.say(text)
    return account


def test_it_posts_and_answers_in_the_thread_but_not_the_backlog(bot, ann, new_account, run_once):
    bystander = new_account("kit")
    ann.tell(bot, "an old question")
    assert run_once(bot, posts_per_hour=1) == [post["value"]["text"] for post in bot.posts()] != []

    root = ann.tell(bystander, "a thread begins")  # awaited, or its reply could be indexed first, and notify nobody
    asked = ann.tell(bot, f"tell @{bystander.handle} of the lamp", bystander, reply={"root": root, "parent": root})
    (text,) = run_once(bot)
    (answer,) = [post for post in bot.posts() if post["value"]["text"] == text]
    assert answer["value"]["reply"] == {"root": root, "parent": asked}
    ann.awaits(answer)
    assert sorted(bystander.notified()) == sorted([root["uri"], asked["uri"]])
    assert run_once(bot) == []


def test_it_answers_a_reply_to_itself_but_not_talk_further_down(bot, ann, new_account, run_once):
    run_once(bot, posts_per_hour=1)
    root = {name: bot.posts()[0][name] for name in ("uri", "cid")}
    ann.awaits(bot.say(f"@{ann.handle}", ann))  # by now the root is indexed too
    reply = bot.awaits(ann.say("how lovely", reply={"root": root, "parent": root}))
    bot.awaits(new_account("kit").say("I agree with you", reply={"root": root, "parent": reply}))
    assert len(run_once(bot)) == 1
    assert [post["value"]["reply"]["parent"] for post in bot.posts() if "reply" in post["value"]] == [reply]


def test_others_higher_in_the_thread_are_not_notified(bot, ann, new_account, run_once):
    bystander = new_account("kit")
    run_once(bot)
    root = ann.tell(bystander, "a thread begins")  # awaited, or its reply could be indexed first, and notify nobody
    remark = ann.awaits(bystander.say("and goes on", reply={"root": root, "parent": root}))
    asked = bystander.awaits(ann.tell(bot, "what do you think?", reply={"root": root, "parent": remark}))
    run_once(bot)
    (answer,) = bot.posts()
    assert answer["value"]["embed"]["record"] == asked
    ann.awaits(answer)
    assert sorted(bystander.notified()) == sorted([root["uri"], asked["uri"]])


def test_an_old_stop_that_is_read_again_does_not_undo_a_start(bot, ann, run_once):
    run_once(bot)
    for text, answers in (("stop - this is annoying", 0), ("hello", 0), ("resume", 1), ("hello", 1)):
        ann.tell(bot, text)
        assert len(run_once(bot)) == answers


def test_a_crowd_of_likes_is_read_once(bot, run_once, network):
    """The real server would take too long to fill. This one pages and filters as its source does."""
    likes, calls, carry = [], [], network.handle_request

    def handle(request):
        if "listNotifications" not in request.url.path:
            return carry(request)
        calls.append(query := request.url.params)
        start = int(query.get("cursor", 0))
        end = start + (1_000 if "reasons" in query else 100)
        page = {"notifications": [] if "reasons" in query else likes[start:end]}
        return httpx.Response(200, json=page | ({"cursor": str(end)} if end < len(likes) else {}))

    network.handle_request = handle
    run_once(bot)
    times = [datetime.fromtimestamp(time.time() - number / 100, UTC) for number in range(50_000)]
    likes += [{"reason": "like", "indexedAt": each.isoformat()} for each in times]
    run_once(bot)
    calls.clear()
    run_once(bot)
    assert len(calls) == 2


def test_check_shares_the_session_and_a_used_up_login_limit_stops_nothing_else(bot, run_once, new_bot, network):
    carry = network.handle_request

    def handle(request):
        response = carry(request)
        if "createSession" in request.url.path:
            response.headers.update({"ratelimit-remaining": "0", "ratelimit-reset": f"{time.time() + 80_000:.0f}"})
        return response

    network.handle_request = handle
    for _ in range(2):
        new_bot(bot).check()
    assert len(run_once(bot, posts_per_hour=1)) == network.count("POST", "createSession") == 1


def test_a_deactivated_account_is_found_by_check_and_ends_a_run(bot, run_once, new_bot):
    run_once(bot)
    bot.do("com.atproto.server.deactivateAccount")
    for use in (new_bot(bot).check, lambda: run_once(bot, posts_per_hour=1)):
        with pytest.raises(BotError, match="deactivated"):
            use()


def test_mentions_are_read_through_every_page(bot, new_account, run_once, network):
    ann = new_account("ann")
    run_once(bot)
    for number in range(102):
        last = ann.say(f"@{bot.handle} question {number}", bot)
    bot.awaits(last)
    network.spoil(
        "GET",
        "listNotifications",
        httpx.Response(200, json={"notifications": [], "cursor": "2999-01-01T00:00:00.000Z"}),
    )
    limits = {"per_hour": 200, "per_person_per_hour": 200, "per_person_per_day": 200}
    assert len(run_once(bot, replies=limits)) == 102
    assert run_once(bot, replies=limits) == []


def test_a_mention_that_is_indexed_late_is_not_lost(bot, ann, run_once):
    run_once(bot)
    written = datetime.now(UTC).isoformat()
    ann.tell(bot, "first to arrive")
    assert len(run_once(bot)) == 1
    ann.tell(bot, "written before it", createdAt=written)
    assert len(run_once(bot)) == 1


def test_a_mention_with_odd_facets_is_answered(bot, ann, run_once):
    run_once(bot)
    features = [{"$type": "app.bsky.richtext.facet#mention", "did": bot.did}, {"$type": "com.example.odd", "did": [1]}]
    bot.awaits(ann.say("éé", facets=[{"index": {"byteStart": 1, "byteEnd": 999}, "features": features}]))
    assert len(run_once(bot)) == 1


def test_a_mention_nested_too_deeply_for_python_is_answered(bot, new_account, run_once):
    def deepen(request):
        body = request.read().replace(b'"DEEP"', b'[{"a\\"]":' * 600 + b"1" + b"}]" * 600)
        request.stream, request.headers["Content-Length"] = httpx.ByteStream(body), str(len(body))

    run_once(bot)
    ann = new_account("ann")
    ann.http.event_hooks["request"] = [deepen]
    asked = ann.say(f"@{bot.handle} hello", bot, extra="DEEP")
    eventually(lambda: asked["uri"] in bot.http.get("app.bsky.notification.listNotifications").text)
    assert len(run_once(bot)) == 1


def test_a_time_that_cannot_be_read_is_waited_out(bot, run_once, network):
    network.spoil("GET", "listNotifications", httpx.Response(200, json={"notifications": [{"indexedAt": "soon"}]}))
    assert len(run_once(bot, posts_per_hour=1)) == 1


def test_people_can_have_only_themselves_imitated_until_that_is_opened_up(bot, ann, new_account, run_once):
    ben = new_account("ben")
    run_once(bot)
    ann.tell(bot, "imitate me")
    ben.tell(bot, f"é imitate @{ann.handle}", ann)
    assert ["zeppelin" in answer for answer in run_once(bot)] == [True, False]
    ben.tell(bot, f"é imitate @{ann.handle}", ann)
    assert ["zeppelin" in answer for answer in run_once(bot, learning={"others": True})] == [True]


def test_hashtags_and_trends(bot, ann, new_account, run_once, network, specs):
    people = [new_account("fan") for _ in range(3)]
    run_once(bot)
    for text, person in zip(posts_on("kazoo", 15), itertools.cycle(people)):
        person.say(f"{text} #kazoos")
    ann.tell(bot, "imitate #kazoos")
    # The local stack has no trends, so the answer is made from the lexicon.
    trend = {"topic": "1", "displayName": "kazoos", "link": "", "startedAt": "", "postCount": 15, "actors": []}
    lexicon = json.loads((specs / "bluesky/app.bsky.unspecced.defs.json").read_text())["defs"]["trendView"]
    assert list(trend) == lexicon["required"]
    network.spoil("GET", "getTrends", httpx.Response(200, json={"trends": [trend]}))
    posted = run_once(bot, learning={"hashtags": True, "trends_per_day": 1, "min_authors": 3})
    assert ["kazoo" in text and "#" not in text for text in posted] == [True, True]


def test_labelled_bots_get_no_answer(bot, new_account, run_once, new_bot, tmp_path):
    other = new_account("other")
    check = new_bot(other, state=tmp_path / "other.state").check
    run_once(bot)
    assert any('lacks the "bot" label' in finding for finding in check())
    other.label_as_bot()
    other.tell(bot, "beep")
    assert run_once(bot) == []
    assert not any("lacks" in finding for finding in check())


@pytest.mark.parametrize("delivered", [True, False])
def test_a_post_in_doubt_is_made_once(bot, run_once, network, delivered):
    network.spoil("POST", "putRecord", Killed(), delivered)
    with pytest.raises(Killed):
        run_once(bot, posts_per_hour=1)
    assert run_once(bot, posts_per_hour=1) == [post["value"]["text"] for post in bot.posts()] != []
    assert network.count("POST", "putRecord") == 2 - delivered


def test_tokens_are_kept_refreshed_and_given_up_when_revoked(bot, run_once, network, tmp_path):
    def saved_token():
        with closing(sqlite3.connect(tmp_path / "bot.state")) as database:
            (value,) = database.execute("SELECT value FROM facts WHERE name = 'bluesky_session'").fetchone()
        return json.loads(value)["refreshJwt"]

    def expire():
        network.spoil("GET", "listNotifications", httpx.Response(400, json={"error": "ExpiredToken"}))

    run_once(bot)
    first = saved_token()
    expire()
    run_once(bot)
    run_once(bot)
    assert (network.count("POST", "createSession"), network.count("POST", "refreshSession")) == (1, 1)
    assert saved_token() != first

    bot.do("com.atproto.server.revokeAppPassword", name="burble")
    expire()
    with pytest.raises(BotError, match="wrong or revoked") as caught:
        run_once(bot)
    assert bot.environ["BURBLE_BLUESKY_APP_PASSWORD"] not in str(caught.value)


@pytest.mark.parametrize(("letter", "most"), [("e\u0301\u0302", 300), ("👨‍👩‍👧‍👦", 120)])
def test_the_server_takes_the_longest_post_that_the_bot_allows(bot, run_once, clock, letter, most):
    texts = [letter * most, letter * (most + 1)]
    settings = {"model": Model.from_text(texts), "generate": {"max_copy": 1}, "posts_per_hour": 1}
    (posted,) = run_once(bot, **settings)
    assert [post["value"]["text"] for post in bot.posts()] == [posted]
    clock.time += 3600
    with pytest.raises(NoText, match="too long for Bluesky"):
        run_once(bot, **settings)
    with pytest.raises(httpx.HTTPStatusError):
        bot.say(texts[1])
