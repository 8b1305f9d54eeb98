"""The rules and faults that all services share, on the stand-in for X."""

import logging
import re
import sqlite3
from contextlib import suppress
from email.utils import formatdate
from functools import partial
from itertools import count, pairwise

import httpx
import pytest
from bots.bot_helpers import START, Killed, posts_on
from bots.stand_in_x import problem

from burble import Document, Model, NoText
from burble.bots import BotError, Unavailable, intents

HOUR, DAY = 3_600, 86_400
LEARNING = {"enabled": True}


@pytest.fixture
def started(x, run_once):
    """The stand-in, once the bot is past its first start."""
    run_once(x)
    return x


@pytest.fixture
def run_for(new_bot, clock):
    """Leave a bot running for so many seconds, and return the time of each post from the start."""

    def run(service, seconds, **settings):
        bot, began, times = new_bot(service, **{"replies": {"poll_seconds": 600}} | settings), clock.time, []
        clock.on_doze = lambda: clock.time - began >= seconds and bot.stop()
        bot.run(on_post=lambda text: times.append(clock.time - began))
        clock.on_doze = lambda: None
        return times

    return run


def answered(service):
    return [parent for _, parent in service.sent]


def test_it_posts_on_schedule_and_makes_up_for_no_downtime(x, run_for, clock):
    assert run_for(x, 2 * HOUR, posts_per_hour=2) == [0, 1800, 3600, 5400]
    clock.time += 10 * DAY
    assert run_for(x, HOUR, posts_per_hour=2) == [0, 1800]


def test_a_restart_loop_does_not_speed_up_posting(x, run_once, clock):
    for _ in range(25):
        run_once(x, posts_per_hour=1)
        clock.time += 300
    assert len(x.sent) == 3  # at 0, 60 and 120 minutes


def test_no_kill_brings_a_post_on_the_heels_of_a_late_one(x, run_once, clock, network, tmp_path, monkeypatch):
    """Each turn of the loop kills the bot one database statement later, until it gets through."""
    statements_left = -1

    class Doomed(sqlite3.Connection):
        def execute(self, *arguments):
            nonlocal statements_left
            statements_left -= 1
            if statements_left == 0:
                raise Killed
            return super().execute(*arguments)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Doomed))
    for fatal in count(1):
        settings = {"posts_per_hour": 1, "state": tmp_path / f"{fatal}.state", "generate": {"seed": 0}}
        x.posts.clear()  # or an earlier turn's post might have the same words
        network.spoil("POST", "tweets", Killed())
        with pytest.raises(Killed):
            run_once(x, **settings)
        clock.time += HOUR - 60
        statements_left = fatal
        with suppress(Killed):
            run_once(x, **settings)
        if statements_left > 0:
            break
        clock.time += 120
        run_once(x, **settings)
        assert len(x.sent) == 1, fatal
    assert fatal > 20


def test_an_hourly_cron_job_posts_every_time(x, run_once, clock):
    for hour, delay in enumerate([3, 1, 2, 0]):
        clock.time = START + hour * HOUR + delay
        assert len(run_once(x, posts_per_hour=1)) == 1


def test_a_clock_put_back_costs_one_turn(x, run_once, run_for, clock, network):
    run_once(x, posts_per_hour=1)
    network.spoil("GET", "mentions", httpx.Response(429, headers={"Retry-After": "300"}))
    with pytest.raises(Unavailable):
        run_once(x)
    clock.time -= 365 * DAY
    assert run_for(x, HOUR + 1, posts_per_hour=1) == [HOUR]


def test_a_clock_put_back_while_a_post_is_looked_for_does_not_hold_it_up(started, run_once, network, clock):
    started.mention("ann", "hello")
    network.spoil("POST", "tweets", Killed())
    with pytest.raises(Killed):
        run_once(started)

    def jumping(request):
        if (request.method, request.url.path.endswith("tweets")) == ("GET", True):
            clock.time = START - 365 * DAY
        return network.handle_request(request)

    assert len(run_once(started, transport=httpx.MockTransport(jumping))) == 1


def test_no_post_is_made_twice_even_with_a_seed(x, run_once, new_bot, clock):
    model = Model.from_text("red cats sat on warm mats\nbig dogs sat on cold logs")
    settings = {"model": model, "posts_per_hour": 1, "generate": {"seed": 5}}
    x.refuses_duplicates = False
    foreseen = new_bot(x, **settings).preview(2)
    assert run_once(x, **settings) == foreseen[:1]
    assert new_bot(x, **settings).preview(1) == foreseen[1:]
    clock.time += HOUR
    assert run_once(x, **settings) == foreseen[1:]
    clock.time += HOUR
    with pytest.raises(NoText, match="has been posted before"):
        run_once(x, **settings)


def test_a_source_that_stays_dry_ends_a_running_bot(x, run_for, caplog):
    model = Model.from_text("red cats sat on warm mats\nbig dogs sat on cold logs")
    assert len(run_for(x, 4 * HOUR, model=model, posts_per_hour=1)) == 2
    assert caplog.text.count("Add to the sources") == 2
    with pytest.raises(BotError, match=r"last 3 scheduled posts were missed.*Add to the sources"):
        run_for(x, DAY, model=model, posts_per_hour=1)


def test_a_bot_whose_posts_are_refused_for_any_reason_ends(started, run_once, run_for, network):
    for _ in range(4):
        network.spoil("POST", "tweets", problem(403, "You are not permitted to perform this action."))
    with pytest.raises(BotError, match=r"could not be made.*not permitted"):
        run_once(started, posts_per_hour=1)
    with pytest.raises(BotError, match="last 3 scheduled posts"):
        run_for(started, DAY, posts_per_hour=1)


def test_a_bot_whose_reads_are_refused_for_any_reason_ends(started, run_for, network):
    for _ in range(10):
        network.spoil("GET", "mentions", problem(404, "Not here."))
    with pytest.raises(BotError, match=r"Not here.*refused 10 times"):
        run_for(started, DAY)


@pytest.mark.parametrize("jump", [365 * DAY, 3 * DAY, -365 * DAY])
def test_answers_go_on_after_a_wrong_clock_is_corrected(started, run_once, clock, jump):
    limits = {"per_hour": 2, "per_person_per_day": 2}
    clock.time += jump
    asked = [started.mention(name, "hello") for name in ("ann", "ann", "ben")]
    assert len(run_once(started, replies=limits)) == 2
    clock.time -= jump
    asked.append(started.mention("ann", "hello"))
    run_once(started, replies=limits)
    assert answered(started) == asked


def test_a_clock_put_back_does_not_stretch_a_pause(started, run_once, network, clock):
    network.spoil("GET", "mentions", httpx.Response(429, headers={"Retry-After": "300"}))
    with pytest.raises(Unavailable):
        run_once(started)
    clock.time -= 20 * HOUR
    started.mention("ann", "hello")
    assert len(run_once(started)) == 1


def test_a_reset_time_is_read_by_the_servers_clock(started, run_once, network):
    headers = {"Date": formatdate(1000, usegmt=True), "x-rate-limit-remaining": "0", "x-rate-limit-reset": "1300"}
    network.spoil("GET", "mentions", httpx.Response(429, headers=headers))
    with pytest.raises(Unavailable, match="in 300 seconds"):
        run_once(started)


@pytest.mark.parametrize("page_size", [1, 100])
@pytest.mark.parametrize(("words", "is_answered"), [(["stop", "resume"], True), (["start", "stop"], False)])
def test_the_latest_word_holds_though_pages_run_backwards(started, run_once, page_size, words, is_answered):
    started.page_size = page_size
    for word in words:
        started.mention("ann", word)
    run_once(started)
    asked = started.mention("ann", "hello")
    run_once(started)
    assert (asked in answered(started)) == is_answered


def test_an_opt_out_waits_for_no_limit_on_answers(started, run_once, new_bot, network):
    for name in ("ann", "ben"):
        started.mention(name, "hello")
    network.spoil("POST", "tweets", httpx.Response(429, headers={"Retry-After": "3000"}))
    with pytest.raises(Unavailable):
        run_once(started, replies={"per_hour": 1})
    started.mention("ben", "Do not reply to me ever again")
    with pytest.raises(Unavailable):
        run_once(started, replies={"per_hour": 1})
    assert new_bot(started).status().opted_out == 1


def test_a_limit_on_searching_holds_up_only_the_answer_that_needs_it(started, run_for, network):
    network.spoil("GET", "search", httpx.Response(429, headers={"Retry-After": "300"}))
    slow, quick = started.mention("ann", "#kazoos"), started.mention("ben", "hello")
    assert run_for(started, 400, learning=LEARNING | {"hashtags": True}) == [0, 300]
    assert answered(started) == [quick, slow]


def test_status(started, run_once, new_bot, network, clock):
    assert new_bot(started).status().last_fault is None
    for name in ("ann", "ben"):
        started.mention(name, "hello")
    network.spoil("GET", "mentions", problem(503, "Overloaded."))
    run_once(started, posts_per_hour=2, replies={"per_hour": 1})
    status = new_bot(started, posts_per_hour=2).status()
    assert (status.is_running, status.last_post_id, status.waiting_mentions) == (False, started.posts[-1]["id"], 1)
    assert (status.last_post.timestamp(), status.next_post.timestamp()) == (START + 2, START + 1800)
    # The bot's account and two authors, two mentions, a post and an answer.
    assert (status.paid_calls_today, status.dollars_today) == (7, pytest.approx(0.03 + 0.002 + 0.015 + 0.01))
    assert (status.last_fault, status.last_fault_time.timestamp()) == ("127.0.0.1 answered 503: Overloaded.", START)
    started.is_revoked = True
    with pytest.raises(BotError):
        run_once(started)
    assert "wrong or revoked" in new_bot(started).status().last_fault


def test_every_option_of_generating_holds_in_an_imitation(started, run_once):
    for text in posts_on("zeppelin", 45):
        started.say("ann", text)
    for _ in range(3):
        started.mention("ann", "imitate me")
    generate = {"contains": "the", "min_words": 5, "accept": lambda text: "sofa" in text or "piano" in text}
    answers = run_once(started, learning=LEARNING, generate=generate)
    assert [bool(re.search("zeppelin.*(sofa|piano)", answer)) for answer in answers] == [True] * 3


@pytest.mark.parametrize("generate", [{"about": "cats"}, {"mix": True}])
def test_a_subject_or_a_mash_up_does_not_stand_in_the_way_of_an_imitation(started, run_once, generate):
    model = Model.from_text([Document("red cats sat on warm mats", "a"), Document("big dogs sat on cold logs", "b")])
    for text in posts_on("zeppelin", 20):
        started.say("ann", text)
    started.mention("ann", "imitate me")
    (answer,) = run_once(started, model=model, learning=LEARNING, generate=generate)
    assert "zeppelin" in answer


@pytest.mark.parametrize("generate", [{"about": "zeppelin"}, {"mix": True}])
def test_options_that_the_sources_can_never_meet_end_a_bot_that_only_answers(started, new_bot, run_for, generate):
    with pytest.raises(BotError, match=r"no text under \[generate\]"):
        new_bot(started, generate=generate).check()
    asked = started.mention("ann", "hello")
    with pytest.raises(BotError, match=r"no text under \[generate\]"):
        run_for(started, HOUR, generate=generate)
    run_for(started, HOUR)
    assert answered(started) == [asked]


def test_no_message_can_end_a_bot_by_leaving_it_nothing_to_say(started, run_once):
    started.mention("ann", "red cats sat")
    assert run_once(started, model=Model.from_text("red cats sat"), generate={"max_copy": 1}) == []


def test_an_imitation_is_learned_as_the_sources_were(started, run_once):
    for text in posts_on("Zeppelin", 20):
        started.say("ann", text)
    started.mention("ann", "imitate me")
    (answer,) = run_once(started, learning=LEARNING, model=Model.from_text("a b", fold=True))
    assert "zeppelin" in answer


@pytest.mark.parametrize("settings", [{"generate": {"max_chars": 45}}, {"block": ["imitate"]}])
def test_a_notice_gives_way_to_the_operators_limits(started, run_once, settings):
    started.mention("ann", "imitate me")
    (answer,) = run_once(started, **settings)
    assert "imitate" not in answer


def test_it_answers_on_the_subject_and_leaves_the_backlog(x, run_once):
    x.mention("ann", "an old question")
    assert run_once(x) == []
    asked = x.mention("ann", "zzz lamp?")
    (answer,) = run_once(x)
    assert x.sent == [(answer, asked)]
    assert "lamp" in answer.lower()


def test_bots_and_the_bot_itself_get_no_answer(started, run_once):
    started.user("robot", description="An automated account by @ann")
    started.mention("robot", "hello")
    started.say("bot", "I am @bot")
    assert run_once(started) == []


def test_stop_is_for_good_and_covers_what_was_waiting(started, run_once, clock):
    for text in posts_on("zeppelin", 20):
        started.say("ann", text)
    started.mention("ann", "hello")
    started.mention("ann", "Stop!")
    assert run_once(started) == []
    clock.time += 400 * DAY
    started.mention("ann", "hello again")
    asked = started.mention("ben", "imitate @ann")
    (answer,) = run_once(started, learning=LEARNING | {"others": True})
    assert answered(started) == [asked]
    assert "zeppelin" not in answer


def test_a_mention_is_searched_for_an_opt_out_once(started, run_once, monkeypatch):
    searched = []
    monkeypatch.setattr(intents, "consent_in", searched.append)
    asked = started.mention("ann", "a question that no other test asks")
    run_once(started)
    assert (answered(started), len(searched)) == ([asked], 1)


def test_stop_withdraws_an_answer_that_failed_to_go(started, run_once, network):
    started.mention("ann", "hello")
    network.spoil("POST", "tweets", Killed())
    with pytest.raises(Killed):
        run_once(started)
    started.mention("ann", "stop")
    assert run_once(started) == []


def test_one_person_gets_only_so_many_answers(started, run_once, clock):
    counts = []
    for _ in range(3):
        for _ in range(7):
            started.mention("ann", "hello")
        counts.append(len(run_once(started, replies={"per_person_per_day": 8})))
        clock.time += HOUR
    assert counts == [5, 3, 0]


def test_over_the_hourly_limit_a_days_worth_of_mentions_wait(started, run_once, clock):
    asked = [started.mention(f"fan{number}", "hello") for number in range(28)]
    for wait, total in [(0, 1), (HOUR - 1, 1), (1, 2), (365 * DAY, 3), *((HOUR, min(n, 25)) for n in range(4, 28))]:
        clock.time += wait
        run_once(started, replies={"per_hour": 1})
        assert answered(started) == asked[:total]


def test_imitation_needs_the_operators_leave(started, run_once):
    for text in posts_on("zeppelin", 20):
        started.say("ann", text)

    def answer(asker, text, **learning):
        started.mention(asker, text)
        (posted,) = run_once(started, learning=learning)
        return posted

    assert answer("ann", "imitate me").startswith("I am not set up to imitate that. ")
    assert "zeppelin" in answer("ann", "imitate me", **LEARNING)
    assert answer("ben", "imitate @ann", **LEARNING).startswith("I imitate people only when they ask me themselves. ")
    assert "zeppelin" in answer("ben", "imitate @ANN", **LEARNING, others=True)
    assert answer("ben", "imitate me", **LEARNING).startswith("I found too little to imitate. ")
    assert answer("ben", "imitate #zeppelin", **LEARNING).startswith("I am not set up")
    assert not answer("ben", "nice #zeppelin", **LEARNING).startswith("I am not set up")


def test_a_hashtag_needs_many_authors_who_say_different_things(started, run_once):
    def is_imitated():
        started.mention("ann", "#kazoos")
        (answer,) = run_once(started, learning=LEARNING | {"hashtags": True})
        return "kazoo" in answer

    texts = [f"{text} #kazoos" for text in posts_on("kazoo", 28)]
    for number, text in enumerate(texts[:27]):
        started.say(f"fan{number % 9}", text)
    for number in range(5):
        started.user(f"robot{number}", description="A bot")
        started.say(f"robot{number}", f"{posts_on('kazoo', 5, seed=1)[number]} #kazoos")
    assert not is_imitated()
    started.say("fan8", texts[27])
    started.say("copycat", texts[27].upper())
    started.say("fan8", texts[27])
    assert not is_imitated()
    started.say("fan9", "My kazoo sulks all day. #kazoos")
    assert is_imitated()


def test_a_search_that_keeps_failing_does_not_hold_up_the_answer(started, run_once, network):
    for _ in range(3):
        network.spoil("GET", "search", httpx.Response(500))
    started.mention("ann", "#kazoos")
    (answer,) = run_once(started, learning=LEARNING | {"hashtags": True})
    assert answer.startswith("I found too little")


@pytest.mark.parametrize("delivered", [True, False])
@pytest.mark.parametrize("mishap", [httpx.ReadTimeout("late"), httpx.Response(503), httpx.Response(200, json={})])
def test_a_post_in_doubt_is_read_back_before_it_is_sent_again(started, run_once, network, mishap, delivered):
    started.refuses_duplicates = False
    asked = started.mention("ann", "hello")
    network.spoil("POST", "tweets", mishap, delivered)
    (answer,) = run_once(started)
    assert started.sent == [(answer, asked)]
    bodies = [request.content for request in network.requests if request.method == "POST"]
    assert bodies == bodies[:1] * (2 - delivered)


def test_a_post_that_can_never_be_made_is_given_up(started, run_once, network, caplog):
    started.mention("ann", "hello")
    second = started.mention("ben", "hello")
    network.spoil("POST", "tweets", problem(400, "That post was deleted."))
    run_once(started)
    assert answered(started) == [second]
    assert "given up. 127.0.0.1 answered 400: That post was deleted." in caplog.text


@pytest.mark.parametrize("failing", ["POST", "GET"])
def test_a_post_that_cannot_be_made_or_found_for_a_day_makes_way(started, run_for, network, caplog, failing):
    started.mention("ann", "hello")
    for method in ["POST"] + [failing] * 200:
        network.spoil(method, "tweets", httpx.Response(500))
    run_for(started, DAY + HOUR)
    assert re.search(r"given up\. It failed \d+ times", caplog.text)


def test_a_bot_that_starts_in_a_long_pause_says_why(started, run_once, run_for, network, caplog):
    network.spoil("GET", "mentions", httpx.Response(429, headers={"Retry-After": "3000"}))
    with pytest.raises(Unavailable):
        run_once(started)
    caplog.clear()
    run_for(started, 1)
    assert re.search("429.*Trying again in 3000 seconds", caplog.text)


def test_a_fault_in_on_post_is_not_blamed_on_the_service(x, new_bot):
    with pytest.raises(BotError, match=r"could not be reported: TypeError"):
        new_bot(x, posts_per_hour=1).run(once=True, on_post=lambda: None)


def test_it_backs_off_and_a_restart_does_not_cut_the_pause_short(started, run_for, run_once, network, clock):
    times = []
    for _ in range(12):
        network.spoil("GET", "mentions", httpx.Response(503))
    handle = network.handle_request
    network.handle_request = lambda request: times.append(clock.time) or handle(request)
    run_for(started, 2_000)
    assert [late - early for early, late in pairwise(times)] == [2, 4, 8, 16, 32, 64, 128, 256, 512, 900]
    clock.time = times[-1] + 5
    with pytest.raises(Unavailable, match=r"503.*in 895 seconds"):
        run_once(started)
    assert len(times) == 11


@pytest.mark.parametrize(
    "headers",
    [
        {"x-rate-limit-remaining": "0", "x-rate-limit-reset": f"{START + 300:.0f}"},
        {
            "x-rate-limit-remaining": "9",
            "x-user-limit-24hour-remaining": "0",
            "x-user-limit-24hour-reset": f"{START + 300:.0f}",
        },
        {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "2027-01-15T08:05:00.000000Z"},
        {"ratelimit-remaining": "0", "ratelimit-reset": f"{START + 300:.0f}"},
        {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1.5", "X-RateLimit-Reset-After": "300.0"},
        {"Retry-After": "300"},
        {"Retry-After": formatdate(START + 300, usegmt=True)},
    ],
)
@pytest.mark.parametrize("status", [200, 429])
def test_a_used_up_rate_limit_holds_back_its_own_route_alone(started, run_for, network, headers, status):
    network.spoil("GET", "mentions", httpx.Response(status, headers=headers, json={"meta": {"result_count": 0}}))
    started.mention("ann", "hello")
    assert run_for(started, 400, posts_per_hour=1, replies={"poll_seconds": 60}) == [0, 300]


@pytest.mark.parametrize(
    "answer",
    [
        httpx.Response(200, text="<html>Sign in to the wifi"),
        httpx.Response(403, text="<html>"),
        httpx.Response(302),
        httpx.Response(200, json=[]),
        httpx.Response(404),
    ],
)
def test_an_answer_from_something_else_is_waited_out(started, run_once, network, answer):
    started.mention("ann", "hello")
    network.spoil("GET", "mentions", answer)
    assert len(run_once(started)) == 1


def test_revoked_credentials_stop_it_and_lose_nothing(started, run_once, run_for, network):
    asked = started.mention("ann", "hello")
    network.spoil("POST", "tweets", problem(401, "Unauthorized"))
    with pytest.raises(BotError, match=r"401: Unauthorized\. The credentials are wrong or revoked.*BURBLE_X_API_KEY"):
        run_for(started, DAY)
    run_once(started)
    assert answered(started) == [asked]


def test_secrets_reach_no_log_error_or_state(started, run_once, network, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    secrets = [value for name, value in started.environ.items() if "BEARER" not in name]
    network.spoil("GET", "mentions", httpx.ConnectError(" ".join(secrets)))
    network.spoil("GET", "mentions", problem(500, " ".join(secrets)))
    network.spoil("POST", "tweets", problem(401, " ".join(secrets)))
    with pytest.raises(BotError) as caught:
        run_once(started, posts_per_hour=1)
    written = caplog.text + str(caught.value) + (tmp_path / "bot.state").read_text("latin-1")
    assert written.count("[secret]") >= 12
    assert [secret for secret in secrets if secret in written] == []
