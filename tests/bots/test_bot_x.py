"""What is particular to X, on its stand-in."""

from functools import partial

import httpx
import pytest
from bots.bot_helpers import posts_on
from bots.stand_in_x import problem
from jsonschema import ValidationError

from burble.bots import BotError, Unavailable


def test_the_stand_in_refuses_what_the_description_does(x):
    for query, failure in (("max_results=3", ValidationError), ("tweet.fields=id", KeyError)):
        with pytest.raises(failure):
            x.handle(httpx.Request("GET", f"{x.url}/2/users/1/mentions?{query}"))


def test_a_wrong_secret_fails_the_signature(x, new_bot):
    assert "Signed in to X as bot." in new_bot(x).check()
    with pytest.raises(BotError, match="wrong or revoked"):
        new_bot(x, environ=x.environ | {"BURBLE_X_ACCESS_SECRET": "wrong"}).check()


@pytest.mark.parametrize("empty_pages", [False, True])
def test_mentions_are_read_through_every_page(x, run_once, empty_pages):
    x.page_size, x.empty_pages = 3, empty_pages
    x.mention("ann", "an old question")
    run_once(x)
    asked = [x.mention(f"fan{number}", "hello") for number in range(10)]
    run_once(x)
    assert sorted(parent for _, parent in x.sent) == asked
    assert run_once(x) == []


@pytest.mark.parametrize("sign", "@＠")
def test_an_answer_names_only_the_person_who_asked(x, run_once, sign):
    x.user("kit")
    run_once(x)
    x.mention("ann", f"say hello to {sign}Kit & @nobody")
    (answer,) = run_once(x)
    assert x.posts[-1]["text"].count("@") == 1
    assert (x.posts[-1]["said"], x.posts[-1]["text"][:5]) == (answer, "@ann ")


def test_protected_accounts_are_neither_answered_nor_learned(x, run_once):
    x.user("ann", protected=True)
    run_once(x)
    for text in posts_on("zeppelin", 20):
        x.say("ann", text)
    x.mention("ann", "imitate me")
    asked = x.mention("ben", "imitate @ann")
    unknown = x.mention("ben", "imitate @nobody")
    answers = run_once(x, learning={"enabled": True, "others": True})
    assert x.sent == list(zip(answers, [asked, unknown], strict=True))
    assert ["too little" in answer and "zeppelin" not in answer for answer in answers] == [True, True]


def test_nothing_is_read_to_be_learned_by_default(x, run_once, network):
    run_once(x)
    for text in ("imitate me", "imitate #kazoos"):
        x.mention("ann", text)
    assert len(run_once(x)) == 2
    assert {request.url.path.rpartition("/")[2] for request in network.requests if request.method == "GET"} == {
        "me",
        "mentions",
    }


def test_a_trend_is_imitated_without_its_hashtag(x, run_once):
    x.trends = ["Quiet Topic", "#kazoos"]
    for number, text in enumerate(posts_on("kazoo", 30)):
        x.say(f"fan{number}", f"{text} #kazoos")
    (post,) = run_once(x, learning={"enabled": True, "trends_per_day": 2})
    assert "kazoo" in post
    assert "#" not in post


def test_trends_need_the_bearer_token_too(x, new_bot):
    learning = {"enabled": True, "trends_per_day": 1}
    for token, message in (("", "Set BURBLE_X_BEARER_TOKEN too"), ("wrong", "wrong or revoked")):
        with pytest.raises(BotError, match=message):
            new_bot(x, learning=learning, environ=x.environ | {"BURBLE_X_BEARER_TOKEN": token}).check()


def test_a_duplicate_refusal_on_a_retry_is_success(x, run_once, network):
    network.spoil("POST", "tweets", httpx.ReadTimeout("late"), delivered=True)
    for _ in range(2):
        network.spoil("GET", "/tweets", httpx.Response(200, json={"meta": {"result_count": 0}}))
    assert run_once(x, posts_per_hour=1) == [text for text, _ in x.sent]
    assert (len(x.sent), network.count("POST", "tweets")) == (1, 2)


def test_the_daily_cap_holds_across_restarts_and_loses_no_mention(x, run_once, clock, caplog):
    for _ in range(20):  # looking at an empty page is free, and the account is asked for once
        run_once(x, paid_calls_per_day=22)
    asked = [x.mention(f"fan{number}", "hello") for number in range(12)]
    for _ in range(2):
        run_once(x, paid_calls_per_day=22)
    assert (x.billed, x.sent) == (21, [])  # either of the two that are unread could be a "stop"
    assert "Nobody is answered" in caplog.text
    asked.append(x.mention("late", "hello"))
    clock.time += 86_400
    run_once(x, paid_calls_per_day=100)
    assert sorted(parent for _, parent in x.sent) == asked


@pytest.mark.parametrize(("settings", "crowd"), [({"paid_calls_per_day": 60}, 18), ({}, 200)])
def test_an_opt_out_is_read_when_no_more_answers_can_be_paid_for(x, run_once, new_bot, settings, crowd):
    run_once(x)
    for number in range(crowd):
        x.mention(f"fan{number}", "hello")
    assert len(run_once(x, **settings)) < crowd
    x.mention("fan17", "stop")
    assert run_once(x, **settings) == []
    assert new_bot(x).status().opted_out == 1


def test_reading_beyond_the_default_cap_does_not_cost_the_scheduled_posts(x, run_once, clock):
    run_once(x, posts_per_hour=1)
    for number in range(200):
        x.mention(f"fan{number}", "hello")
    clock.time += 3_600
    run_once(x, posts_per_hour=1)
    assert [parent for _, parent in x.sent] == [None, None]


def test_a_mention_that_names_too_many_for_today_waits(x, run_once, clock):
    run_once(x)
    costly, cheap = x.mention("ann", " ".join(f"@fan{number}" for number in range(20))), x.mention("ben", "hello")
    run_once(x, paid_calls_per_day=35)
    clock.time += 86_400
    run_once(x, paid_calls_per_day=35)
    assert [parent for _, parent in x.sent] == [cheap, costly]


def test_a_clock_that_jumps_and_is_corrected_does_not_renew_the_cap(x, run_once, new_bot, clock):
    run_once(x, posts_per_hour=1)
    clock.time += 365 * 86_400
    run_once(x, posts_per_hour=1)
    clock.time -= 365 * 86_400
    assert new_bot(x).status().paid_calls_today == 2


def test_someone_named_only_where_a_long_post_is_cut_off_is_not_notified(x, run_once):
    x.user("kit")
    run_once(x)
    x.mention("ann", "so " * 100 + "ask @kit")
    (answer,) = run_once(x)
    assert x.posts[-1]["text"].count("@") == 1
    assert x.posts[-1]["said"] == answer


def test_check_finds_a_token_that_can_only_read_or_was_revoked_since(x, run_once, new_bot):
    run_once(x)
    x.access_level = "read"
    with pytest.raises(BotError, match=r"can only read.*Read and write"):
        new_bot(x).check()
    x.access_level, x.is_revoked = "read-write", True
    with pytest.raises(BotError, match="wrong or revoked"):
        new_bot(x).check()


@pytest.mark.parametrize(
    "text", ["hello", "imitate #kazoos", "@fan1", " ".join(f"@fan{number}" for number in range(40))]
)
def test_a_flood_neither_passes_the_cap_nor_silences_the_bot(x, run_once, clock, text):
    settings = {"posts_per_hour": 1, "paid_calls_per_day": 100, "learning": {"enabled": True, "hashtags": True}}
    clock.time += -clock.time % 86_400
    run_once(x, **settings)
    for number, post in enumerate(posts_on("kazoo", 150)):
        x.say(f"fan{number}", f"{post} #kazoos")
        x.mention(f"fan{number}", text)
    x.mention("ann", "hello")
    for _ in range(23):
        clock.time += 3_600
        run_once(x, **settings)
    assert x.billed <= 100
    parents = [parent for _, parent in x.sent]
    assert parents.count(None) == 24


def test_a_page_that_leads_to_itself_ends_the_read(x, run_once, network):
    run_once(x)
    for _ in range(9):
        network.spoil("GET", "mentions", httpx.Response(200, json={"meta": {"result_count": 0, "next_token": "a"}}))
    run_once(x)
    assert network.count("GET", "mentions") == 3


def test_a_mention_of_an_unknown_shape_does_not_hold_up_the_rest(x, run_once, network, caplog):
    run_once(x)
    asked = x.mention("ann", "hello")
    posts = [{"id": asked, "author_id": "2", "text": "@bot hello"}, {"id": "5", "text": None}]
    network.spoil("GET", "mentions", httpx.Response(200, json={"data": posts, "includes": {"users": [x.users["ann"]]}}))
    run_once(x)
    assert ([parent for _, parent in x.sent], network.count("GET", "mentions")) == ([asked], 2)
    assert "passed over" in caplog.text


def test_posts_count_towards_the_cap(x, run_once, clock):
    run_once = partial(run_once, replies={"enabled": False})
    for _ in range(2):
        run_once(x, posts_per_hour=60, paid_calls_per_day=3)
        clock.time += 60
    with pytest.raises(Unavailable, match="paid calls are used up"):
        run_once(x, posts_per_hour=60, paid_calls_per_day=3)
    assert len(x.sent) == 2


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (problem(402, "No credits."), "Buy more"),
        (
            problem(429, "Usage cap exceeded.", kind="https://api.x.com/2/problems/usage-capped"),
            "reached its usage cap",
        ),
        (problem(403, "Not allowed.", kind="https://api.x.com/2/problems/oauth1-permissions"), "Read and write"),
    ],
)
def test_what_only_the_operator_can_mend_stops_it(x, run_once, network, answer, remedy):
    network.spoil("POST", "tweets", answer)
    with pytest.raises(BotError, match=remedy):
        run_once(x, posts_per_hour=1)
