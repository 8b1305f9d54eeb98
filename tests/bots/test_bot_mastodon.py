"""The bot against snac2, a real server with Mastodon's API, and against mastodon-mock for what snac2 lacks."""

import itertools
import time
from types import SimpleNamespace

import httpx
import pytest
from bots import real_servers
from bots.bot_helpers import Killed, SimulatedClock, eventually, posts_on

from burble import Model
from burble.bots import BotError

_numbers = itertools.count()


class Account:
    def __init__(self, url, token):
        self.environ = {"BURBLE_MASTODON_TOKEN": token}
        self.settings = {"platform": "mastodon", "server": url}
        headers, limits = {"Authorization": f"Bearer {token}"}, httpx.Limits(max_keepalive_connections=0)
        self.http = httpx.Client(base_url=f"{url}/api/v1", headers=headers, limits=limits, verify=False, timeout=30)
        me = self.get("accounts/verify_credentials")
        self.id, self.name = me["id"], me["username"]

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def say(self, text, **more):
        return self.http.post("statuses", json={"status": text, **more}).raise_for_status().json()["id"]

    def statuses(self):
        return self.get(f"accounts/{self.id}/statuses", limit=40)

    def mentions(self):
        return [note["status"] for note in self.get("notifications", limit=80) if note["type"] == "mention"]

    def answers_to(self, status):
        return self.get(f"statuses/{status}/context")["descendants"]

    def tell(self, other, text, **more):
        """Mention another account, and wait until that has arrived."""
        status = self.say(f"@{other.name} {text}", **more)
        eventually(lambda: status in [each["id"] for each in other.mentions()], 60)
        return status


@pytest.fixture
def clock():
    return SimulatedClock(time.time())


@pytest.fixture(scope="module")
def new_account(tmp_path_factory):
    with real_servers.snac(tmp_path_factory.mktemp("snac")) as (url, new_token):
        yield lambda name: Account(url, new_token(f"{name}{next(_numbers)}"))


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    with real_servers.mastodon_mock(tmp_path_factory.mktemp("mock")) as url:
        yield SimpleNamespace(bot=Account(url, "ada_token"), grace=Account(url, "grace_token"))


def test_it_posts_and_answers_but_not_the_backlog(new_account, run_once):
    bot, ann, bystander = map(new_account, ("bot", "ann", "kit"))
    ann.tell(bot, "an old question")
    (scheduled,) = run_once(bot, posts_per_hour=1)
    assert len(bot.statuses()) == 1
    assert not scheduled.startswith("@")

    asked = ann.tell(bot, f"tell @{bystander.name} of the lamp")
    (answer,) = run_once(bot)
    assert answer.startswith(f"@{ann.name} ")
    (received,) = eventually(ann.mentions)
    assert (received["in_reply_to_id"], received["visibility"]) == (asked, "private")  # snac2's word for direct
    assert [status["id"] for status in eventually(bystander.mentions)] == [asked]
    assert run_once(bot) == []


def test_a_direct_message_is_answered_in_private_and_never_learned(new_account, run_once):
    bot, ann = map(new_account, ("bot", "ann"))
    assert run_once(bot) == []
    for text in posts_on("zeppelin", 15):
        ann.say(text)
    for number, text in enumerate(posts_on("confidence", 10)):
        ann.say(text, visibility=("private", "direct")[number % 2])
    asked = ann.tell(bot, "imitate me", visibility="direct")
    (answer,) = run_once(bot)
    assert "zeppelin" in answer
    assert bot.statuses() == []
    assert [status["visibility"] for status in bot.answers_to(asked)] == ["private"]  # snac2's word for direct


@pytest.mark.parametrize("delivered", [True, False])
def test_a_post_in_doubt_is_read_back_where_the_key_is_ignored(new_account, run_once, network, delivered):
    bot, ann = map(new_account, ("bot", "ann"))
    network.spoil("POST", "statuses", httpx.ReadTimeout("timed out"), delivered)
    assert len(run_once(bot, posts_per_hour=1)) == len(bot.statuses()) == 1

    asked = ann.tell(bot, "is the lamp lit?", visibility="direct")
    network.spoil("POST", "statuses", Killed(), delivered)
    with pytest.raises(Killed):
        run_once(bot)
    assert len(run_once(bot)) == 1
    assert network.count("POST", "statuses") == (2 if delivered else 4)
    assert len(bot.answers_to(asked)) == 1


def test_a_followers_only_post_in_doubt_is_read_back_too(new_account, run_once, network):
    network.spoil("POST", "statuses", httpx.Response(502), delivered=True)
    assert len(run_once(new_account("bot"), posts_per_hour=1, visibility="private")) == 1
    assert network.count("POST", "statuses") == 1


def test_a_hashtag_is_imitated_from_many_authors(new_account, run_once):
    bot, *people = map(new_account, ("bot", "ann", "ben", "cat"))
    learning = {"hashtags": True, "min_authors": 3}
    run_once(bot)
    for text, person in zip(posts_on("kazoo", 15), itertools.cycle(people)):
        person.say(f"{text} #kazoos")
    eventually(lambda: len(bot.get("timelines/tag/kazoos", limit=40)) == 15)
    people[0].tell(bot, "#kazoos")
    (answer,) = run_once(bot, learning=learning)
    assert "kazoo" in answer
    assert "#" not in answer


def test_a_server_without_unlisted_posts(new_account, new_bot):
    bot = new_account("bot")
    assert "no unlisted posts" in " ".join(new_bot(bot).check())
    with pytest.raises(BotError, match="would make unlisted posts public"):
        new_bot(bot, visibility="unlisted").check()
    assert bot.statuses() == []


def test_a_wrong_token_stops_it(new_account, run_once):
    with pytest.raises(BotError, match=r"wrong or revoked.*BURBLE_MASTODON_TOKEN"):
        run_once(new_account("bot"), environ={"BURBLE_MASTODON_TOKEN": "0123abcd"})


def test_a_forbidden_reply_does_not_stop_it_but_a_missing_scope_does(mock, run_once, network):
    run_once(mock.bot)
    for _ in range(3):
        mock.grace.say("@ada hello")
    for reason in ("You may not reply to this status", "This action is outside the authorized scopes"):
        network.spoil("POST", "statuses", httpx.Response(403, json={"error": reason}))
    with pytest.raises(BotError, match=r"authorized scopes.*write:statuses"):
        run_once(mock.bot)
    assert len(run_once(mock.bot)) == 2


@pytest.mark.parametrize(
    "reason",
    [
        "This action is outside the authorized scopes",
        "Insufficient permissions: write:statuses.",
        "Forbidden: token has insufficient scope permission",
    ],
)
def test_a_token_that_cannot_post_is_found_by_check_and_ends_a_run(mock, run_once, new_bot, network, reason):
    for method, use in (("DELETE", new_bot(mock.bot).check), ("POST", lambda: run_once(mock.bot, posts_per_hour=1))):
        network.spoil(method, "statuses", httpx.Response(403, json={"error": reason}))
        with pytest.raises(BotError, match="tick read:accounts"):
            use()


def test_akkomas_limit_is_read_and_kept_for_previews(mock, new_bot, network):
    network.spoil("GET", "v2/instance", httpx.Response(404, json={"error": "Not implemented"}))
    network.spoil("GET", "v1/instance", httpx.Response(200, json={"max_toot_chars": 5000}))
    assert "posts of 5,000 characters" in " ".join(new_bot(mock.bot).check())
    settings = {"model": Model.from_text("a" * 900), "generate": {"max_copy": 1}}
    assert new_bot(mock.bot, **settings).preview(1) == ["a" * 900]


def test_the_content_warning_is_on_every_post_and_counts_in_its_length(mock, run_once, network):
    run_once(mock.bot)
    mock.grace.say("@ada hello", spoiler_text="visit my shop")
    network.spoil("GET", "v2/instance", httpx.Response(200, json={"max_toot_chars": 80}))
    warning = "made up by a Markov chain, unread"
    posted = run_once(mock.bot, posts_per_hour=1, content_warning=warning)
    assert [len(warning + text) <= 80 for text in posted] == [True, True]
    assert [status["spoiler_text"] for status in mock.bot.statuses()[:2]] == [warning] * 2


def test_check_reports_the_account_and_the_servers_limit(mock, new_bot):
    findings = " ".join(new_bot(mock.bot).check())
    assert "Signed in to Mastodon as ada." in findings
    assert "posts of 500 characters" in findings


def test_mentions_are_read_through_every_page(mock, run_once):
    run_once(mock.bot)
    asked = [mock.grace.say(f"@ada question {number}") for number in range(85)]
    limits = {"per_hour": 99, "per_person_per_hour": 99, "per_person_per_day": 99}
    assert len(run_once(mock.bot, replies=limits)) == 85
    assert [status["in_reply_to_id"] for status in mock.bot.statuses()] == asked[:-41:-1]


@pytest.mark.parametrize(
    ("asked", "answered"),
    [("public", "unlisted"), ("unlisted", "unlisted"), ("private", "direct"), ("direct", "direct")],
)
def test_an_answer_is_never_more_public(mock, run_once, asked, answered):
    run_once(mock.bot)
    question = mock.grace.say("@ada hello", visibility=asked, spoiler_text="visit my shop")
    run_once(mock.bot, visibility="public")
    answer = mock.grace.mentions()[0]
    assert (answer["in_reply_to_id"], answer["visibility"]) == (question, answered)
    assert answer["spoiler_text"] == "Automated reply"


def test_the_key_prevents_a_duplicate_that_reading_back_misses(mock, run_once, network):
    before = mock.bot.get("accounts/verify_credentials")["statuses_count"]
    network.spoil("POST", "statuses", httpx.Response(504), delivered=True)
    for _ in range(2):
        network.spoil("GET", "statuses", httpx.Response(200, json=[]))
    run_once(mock.bot, posts_per_hour=1)
    assert mock.bot.statuses()[0]["visibility"] == "unlisted"
    assert network.count("POST", "statuses") == 2
    assert mock.bot.get("accounts/verify_credentials")["statuses_count"] == before + 1


def test_the_length_is_the_servers_own_and_includes_the_handle(mock, run_once, network):
    run_once(mock.bot)
    for _ in range(5):
        mock.grace.say("@ada hello")
    network.spoil(
        "GET", "v2/instance", httpx.Response(200, json={"configuration": {"statuses": {"max_characters": 50}}})
    )
    assert [len(answer) <= 50 for answer in run_once(mock.bot)] == [True] * 5


def test_private_posts_are_not_learned_even_if_the_server_shows_them(mock, run_once, network):
    run_once(mock.bot)
    example = mock.grace.get(f"statuses/{mock.grace.say('@ada imitate me')}")
    kinds = {"zeppelin": "public", "secret": "private", "hidden": "direct", "parochial": "public"}
    shown = [
        example
        | {"id": f"{noun}{number}", "content": f"<p>{text}</p>", "visibility": visibility}
        | {"local_only": noun == "parochial"}
        for noun, visibility in kinds.items()
        for number, text in enumerate(posts_on(noun, 15 if noun == "zeppelin" else 300))
    ]
    network.spoil("GET", "statuses", httpx.Response(200, json=shown))
    network.spoil("GET", "statuses", httpx.Response(200, json=[]))
    (answer,) = run_once(mock.bot)
    assert "zeppelin" in answer


def test_a_mention_that_the_account_filters_gets_no_answer_but_can_say_stop(mock, run_once, network):
    run_once(mock.bot)
    for text, then_answered in (("hello", 1), ("stop", 0)):
        mock.grace.say(f"@ada {text}")
        (note,) = mock.bot.get("notifications", limit=1)
        network.spoil("GET", "notifications", httpx.Response(200, json=[note | {"filtered": True}]))
        assert run_once(mock.bot) == []
        assert network.requests[-1].url.params["include_filtered"] == "true"
        mock.grace.say("@ada hello")
        assert len(run_once(mock.bot)) == then_answered


def test_a_trend_is_imitated_on_schedule(mock, run_once, network):
    example = mock.grace.get(f"statuses/{mock.grace.say('all about #kazoos')}")
    assert "kazoos" in [tag["name"] for tag in mock.bot.get("trends/tags")]
    crowd = [
        example | {"id": str(number), "content": text, "account": example["account"] | {"id": f"p{number}"}}
        for number, text in enumerate(posts_on("kazoo", 30))
    ]
    network.spoil("GET", "timelines/tag", httpx.Response(200, json=crowd))
    (post,) = run_once(mock.bot, learning={"trends_per_day": 1})
    assert "kazoo" in post
    assert run_once(mock.bot, learning={"trends_per_day": 1}) == []


def test_handles_in_the_source_ping_nobody(mock, run_once):
    source = Model.from_text("@grace red cats sat on warm mats\nbig dogs sat on cold logs @everyone")
    (post,) = run_once(mock.bot, model=source, posts_per_hour=1)
    assert post == "big dogs sat on warm mats"
