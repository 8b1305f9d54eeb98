"""What is particular to Discord, on its stand-in, with discord.py on a real WebSocket."""

import itertools
import logging
import time
from contextlib import contextmanager, nullcontext

import httpx
import pytest
from bots.bot_helpers import START, SimulatedClock, eventually, in_background, posts_on
from bots.stand_in_discord import (
    ADMINISTRATOR,
    CONTENT_INTENT,
    DIRECT,
    ELSEWHERE,
    GENERAL,
    HISTORY,
    OWN_ROLE,
    RANDOM,
    SEND,
    SHARED_ROLE,
    TOKEN,
    UNNAMED,
    VIEW,
    error,
)

from burble.bots import BotError, Clock, Unavailable
from burble.bots.rate_limits import RateLimits
from burble.bots.services.discord_guilds import Guilds
from burble.bots.state import State

LEARNING = {"learning": {"enabled": True}}
UNLIMITED = {"per_person_per_hour": 99, "per_person_per_day": 99, "per_hour": 99}


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def connected(discord, new_bot):
    @contextmanager
    def connect(**settings):
        with in_background(new_bot(discord, **settings)) as errors:
            eventually(lambda: discord.intents or errors)
            yield errors
        eventually(lambda: not discord.intents)

    return connect


def outcome(calls):
    """What a slash command ends in: its answer, or the private note that takes its place."""
    return eventually(lambda: next((body["content"] for name, body in calls if name in ("edit", "follow")), None))


def answer_to(discord, asked):
    return eventually(lambda: next((text for text, parent in discord.sent if parent == asked), None))


def fill(discord, name, noun, channel=GENERAL, count=15):
    return [discord.say(name, text, channel) for text in posts_on(noun, count)]


def test_scheduled_posts_go_to_the_first_channel(discord, run_once):
    with pytest.raises(BotError, match="needs a channel to post in"):
        run_once(discord, posts_per_hour=1, channels=[])
    (post,) = run_once(discord, posts_per_hour=1, channels=[int(RANDOM), GENERAL])
    assert [(each["content"], each["channel_id"]) for each in discord.posts] == [(post, RANDOM)]


def test_it_catches_up_in_every_channel_through_every_page(discord, run_once):
    for channel in (GENERAL, UNNAMED):
        discord.mention("ann", "an old question", channel)
    assert run_once(discord) == []
    asked = [discord.mention("ann", "hello")]
    fill(discord, "ben", "kazoo", count=110)
    asked += [discord.mention("ann", "hello"), discord.mention("ann", "hello", ELSEWHERE)]
    asked.append(discord.mention("ann", "hello", UNNAMED))
    discord.user("robot", bot=True)
    discord.mention("robot", "hello")
    discord.say("hook", f"<@{discord.me}> hello", webhook_id="9")
    run_once(discord)
    assert [parent for _, parent in discord.sent] == asked
    assert run_once(discord) == []


def test_live_mentions_are_answered_once_wherever_they_are(discord, connected, run_once):
    with connected() as errors:
        asked = [discord.mention("ann", "hi", channel) for channel in (GENERAL, UNNAMED)]
        asked.append(discord.say("ann", "hello", DIRECT))
        answer_to(discord, asked[-1])
        assert not discord.intents & CONTENT_INTENT
    run_once(discord)
    assert ([parent for _, parent in discord.sent], errors) == (asked, [])
    assert discord.posts[-1]["channel_id"] == DIRECT


def test_generate(discord, connected, caplog):
    caplog.set_level(logging.DEBUG)
    with connected(replies={"per_person_per_hour": 3}):
        calls = discord.command("ann", "generate", about="lamp")
        assert "lamp" in outcome(calls).lower()
        assert [name for name, _ in calls] == ["acknowledge", "edit"]
        assert calls[1][1]["allowed_mentions"] == {"parse": []}
        outcome(discord.command("ann", "generate", about="stop"))
        assert outcome(discord.command("ann", "imitate")).startswith("I am not set up to imitate")
        calls = discord.command("ann", "generate")
        assert outcome(calls) == "You have had all your answers for now."
        assert [name for name, _ in calls] == ["acknowledge", "delete", "follow"]
        assert calls[-1][1]["flags"] == 64
    ours = " ".join(record.getMessage() for record in caplog.records if not record.name.startswith("aiohttp"))
    assert TOKEN not in ours
    assert "interaction-" not in ours


def test_it_learns_only_in_the_named_channels_of_the_same_server(discord, connected):
    fill(discord, "ann", "zeppelin", RANDOM)
    for noun, channel in (("kazoo", ELSEWHERE), ("secret", UNNAMED), ("hidden", DIRECT)):
        fill(discord, "ann", noun, channel, 40)
    with connected(**LEARNING, replies=UNLIMITED):
        assert discord.intents & CONTENT_INTENT
        for _ in range(5):
            assert "zeppelin" in outcome(discord.command("ann", "imitate"))
            assert "kazoo" in outcome(discord.command("ann", "imitate", ELSEWHERE))
        assert "too little" in answer_to(discord, discord.say("ann", "imitate me", DIRECT))
        assert "only when they ask" in outcome(discord.command("ben", "imitate", member=discord.user("ann")))


def test_what_is_said_in_a_private_channel_stays_there(discord, connected):
    fill(discord, "ann", "zeppelin", RANDOM)
    with connected(**LEARNING):
        assert "zeppelin" in outcome(discord.command("ann", "imitate"))
        discord.make_private(RANDOM)
        assert "too little" in outcome(discord.command("ann", "imitate"))
        assert "zeppelin" in outcome(discord.command("ann", "imitate", RANDOM))


def test_a_gateway_that_fails_at_once_is_not_tried_again_at_once(discord, new_bot, network):
    simulated = SimulatedClock()
    bot = new_bot(discord, clock=simulated, replies={"poll_seconds": 10})
    handle = discord.handle
    # Only discord.py's own calls fail, as when it cannot find the system's certificates.
    discord.handle = lambda request: (
        error(403, 0, "No") if "aiohttp" in request.headers["User-Agent"] else handle(request)
    )
    simulated.on_doze = lambda: time.sleep(0.05) or (simulated.time > START + 100 and bot.stop())
    bot.run()
    assert network.count("GET", "gateway/bot") == 2


def test_a_servers_talk_joins_the_bots_voice_there_alone(discord, run_once):
    for number, text in enumerate(posts_on("kazoo", 130)):
        discord.say(f"fan{number % 10}", text)
    run_once(discord, **LEARNING)
    for channel in (RANDOM, ELSEWHERE):
        discord.mention("ann", "kazoo?", channel)
    assert ["kazoo" in answer for answer in run_once(discord, **LEARNING)] == [True, False]


def test_deleted_and_edited_messages_are_forgotten(discord, connected):
    def imitation():
        return outcome(discord.command("ben", "imitate", member=discord.user("ann")))

    settings = {"learning": {"enabled": True, "others": True}, "replies": UNLIMITED}
    first = fill(discord, "ann", "zeppelin")
    with connected(**settings):
        assert "zeppelin" in imitation()
        discord.delete(*first)
        assert "too little" in imitation()
        second = fill(discord, "ann", "kazoo")
        assert "kazoo" in imitation()
        for message, text in zip(second, posts_on("teapot", 15), strict=True):
            discord.edit(message, text)
        assert "teapot" in imitation()
        for message in second:
            discord.delete(message)
        assert "too little" in imitation()


def test_what_is_deleted_during_a_gap_in_the_events_is_forgotten(discord, connected, tmp_path):
    messages = fill(discord, "ann", "zeppelin")
    with connected(**LEARNING):
        assert "zeppelin" in outcome(discord.command("ann", "imitate"))
        discord.posts = [post for post in discord.posts if post["id"] not in messages]
        discord.invalidate_session()
        eventually(lambda: discord.logins_left == 998 and discord.intents)
        assert "too little" in outcome(discord.command("ann", "imitate"))
    assert b"zeppelin" not in (tmp_path / "bot.state").read_bytes()


def test_forget_me_lasts(discord, connected, run_once):
    fill(discord, "ann", "zeppelin")
    with connected(**LEARNING):
        assert "zeppelin" in outcome(discord.command("ann", "imitate"))
        calls = discord.command("ann", "forget-me")
        assert outcome(calls).startswith("I have forgotten your messages")
        assert calls[0] == ("acknowledge", {"type": 5, "data": {"flags": 64}})
    discord.mention("ann", "imitate me")
    (answer,) = run_once(discord, **LEARNING)
    assert "too little" in answer


def test_a_reset_token_stops_it(discord, connected):
    with connected() as errors:
        discord.hang_up(4004)
        eventually(lambda: errors)
    assert "wrong or revoked" in str(errors[0])


def test_an_expired_command_is_not_taken_for_a_reset_token(discord, connected, network):
    with connected() as errors:
        network.spoil("PATCH", "webhooks", error(401, 50027, "Invalid Webhook Token"))
        discord.command("ann", "generate")
        eventually(lambda: network.count("PATCH", "webhooks"))
        outcome(discord.command("ann", "generate"))
    assert errors == []


def test_it_keeps_clear_of_the_limit_on_logins(discord, new_bot, run_once):
    discord.logins_left = 100
    run_once(discord)
    asked = discord.mention("ann", "hello")
    with in_background(new_bot(discord)):
        answer_to(discord, asked)
        time.sleep(0.3)
    assert discord.logins_left == 100


def test_a_post_in_doubt_is_found_in_a_busy_channel(discord, run_once, network):
    fill(discord, "ben", "kazoo", count=110)
    network.spoil("POST", "messages", httpx.Response(502), delivered=True)
    assert run_once(discord, posts_per_hour=1) == [text for text, _ in discord.sent]
    assert len(discord.sent) == 1


def test_check_gives_the_invitation_and_names_what_is_amiss(discord, new_bot):
    assert "client_id=77" in " ".join(new_bot(discord).check())
    with pytest.raises(BotError, match="cannot see channel 404"):
        new_bot(discord, channels=["404"]).check()
    discord.grants_content = False
    with pytest.raises(BotError, match="Message Content intent"):
        new_bot(discord, **LEARNING).check()


def test_a_stop_sent_directly_during_downtime_counts(discord, connected, run_once):
    with connected():
        answer_to(discord, discord.say("ann", "hello", DIRECT))
    discord.say("ann", "stop", DIRECT)
    discord.mention("ann", "hello")
    assert run_once(discord) == []


@pytest.mark.parametrize(
    ("permission", "name"), [(SEND, "Send Messages"), (HISTORY, "Read Message History"), (VIEW, "cannot see")]
)
def test_a_missing_permission_is_found_by_check_and_ends_a_run(discord, new_bot, run_once, permission, name):
    discord.overwrite(RANDOM, "1", deny=permission)
    for use in (new_bot(discord).check, lambda: run_once(discord)):
        with pytest.raises(BotError, match=name) as caught:
            use()
        assert not isinstance(caught.value, Unavailable)


def test_check_agrees_with_discord_on_who_may_post(discord, new_bot):
    choices = [{}, {"allow": SEND}, {"deny": SEND}]
    cases = list(itertools.product([0, SEND, ADMINISTRATOR], itertools.product(choices, repeat=4)))
    transport = httpx.MockTransport(discord.handle)
    for granted, rules in cases[:162:2] + cases[-1:]:
        discord.roles |= {"everyone": VIEW | HISTORY, SHARED_ROLE: granted}
        for whom, rule in zip(["1", OWN_ROLE, SHARED_ROLE, discord.me], rules, strict=True):
            discord.overwrite(GENERAL, whom, **rule)
        with nullcontext() if discord.may(GENERAL, SEND) else pytest.raises(BotError, match="Send Messages"):
            new_bot(discord, channels=[GENERAL], transport=transport).check()


def test_a_permission_lost_while_running_ends_the_bot_and_loses_nothing(discord, connected, run_once):
    with connected() as errors:
        answer_to(discord, discord.mention("ann", "hello"))
        discord.roles["everyone"] &= ~SEND
        asked = discord.mention("ann", "hello")
        eventually(lambda: errors)
    assert "cannot post in channel 11" in str(errors[0])
    discord.roles["everyone"] |= SEND
    run_once(discord, clock=SimulatedClock(time.time()))
    assert discord.sent[-1][1] == asked


def test_a_refusal_where_the_bot_need_not_post_does_not_end_it(discord, run_once, new_bot):
    run_once(discord, **LEARNING)
    for channel in (UNNAMED, RANDOM):
        discord.overwrite(channel, "1", deny=SEND)
        discord.mention("ann", "hello", channel)
    assert run_once(discord, **LEARNING) == []
    assert "Missing Permissions" in new_bot(discord).status().last_fault


def test_a_channel_that_only_a_role_can_see_is_private(discord, run_once):
    discord.roles |= {"everyone": SEND | HISTORY, OWN_ROLE: VIEW}
    fill(discord, "ann", "zeppelin", RANDOM)
    run_once(discord, **LEARNING)
    discord.mention("ann", "imitate me")
    assert ["too little" in answer for answer in run_once(discord, **LEARNING)] == [True]


def test_a_mention_of_its_own_role_is_a_mention(discord, run_once):
    run_once(discord)
    asked = discord.say("ann", f"<@&{OWN_ROLE}> hello")
    discord.say("ben", f"<@&{SHARED_ROLE}> hello")
    discord.say("cat", f"<@&{OWN_ROLE}> stop")
    discord.mention("cat", "hello")
    run_once(discord)
    assert [parent for _, parent in discord.sent] == [asked]


def test_a_role_mention_whose_text_is_withheld_gets_a_hint(discord, connected):
    discord.grants_content = False
    with connected():
        assert "mentions me, not my role" in answer_to(discord, discord.say("ann", f"<@&{OWN_ROLE}> stop"))


def test_it_joins_in_by_chance_in_the_named_channels_alone(discord, run_once, network):
    settings = {"replies": UNLIMITED | {"chance": 0.25}}
    run_once(discord, **settings)
    named = fill(discord, "ann", "lamp", count=200)
    fill(discord, "ann", "lamp", UNNAMED, 40)
    run_once(discord, **settings)
    assert {parent for _, parent in discord.sent} <= set(named)
    assert 20 < len(discord.sent) < 85  # 50 are expected, give or take 6
    assert all(b'"replied_user":false' in request.content for request in network.requests if request.method == "POST")


def test_joining_in_keeps_the_usual_guards_and_limits(discord, run_once):
    settings = {"replies": {"chance": 1, "per_person_per_hour": 2, "per_hour": 4}, **LEARNING}
    fill(discord, "ben", "zeppelin")
    run_once(discord, **settings)
    discord.user("robot", bot=True)
    discord.say("robot", "hello")
    discord.mention("cat", "stop")
    discord.say("cat", "hello")
    discord.say("dan", "stop it")  # said to someone else
    asked = [*fill(discord, "ann", "lamp", count=3)[:2], discord.say("ben", "imitate me"), discord.say("dan", "hello")]
    discord.say("eve", "hello")
    assert not any("zeppelin" in answer for answer in run_once(discord, **settings))
    assert [parent for _, parent in discord.sent] == asked
    discord.say("dan", "oh shut up")  # after the bot has answered him
    run_once(discord, **settings)
    stale, fresh = discord.say("eve", "hello"), discord.mention("dan", "hello")
    run_once(discord, **settings, clock=SimulatedClock(time.time() + 7_200))
    assert not {stale, fresh} & {parent for _, parent in discord.sent}


def test_joining_in_live_needs_the_message_content_intent(discord, connected, new_bot):
    with connected(replies={"chance": 1}):
        answer_to(discord, discord.say("ann", "what a fine lamp"))
    discord.grants_content = False
    with pytest.raises(BotError, match="Message Content intent"):
        new_bot(discord, replies={"chance": 1}).check()


@pytest.mark.parametrize(
    ("scope", "answered"), [({"X-RateLimit-Bucket": "b"}, [RANDOM]), ({"X-RateLimit-Global": "true"}, [])]
)
def test_slow_mode_holds_up_one_channel_and_a_global_limit_all(discord, run_once, network, scope, answered):
    run_once(discord)
    for channel in (GENERAL, RANDOM):
        discord.mention("ann", "hello", channel)
    network.spoil("POST", "messages", httpx.Response(429, headers={"Retry-After": "600", **scope}))
    with pytest.raises(Unavailable):
        run_once(discord)
    assert [post["channel_id"] for post in discord.posts[2:]] == answered


def test_a_post_in_doubt_is_found_though_the_clock_is_wrong(discord, run_once, network):
    network.spoil("POST", "messages", httpx.Response(502), delivered=True)
    run_once(discord, posts_per_hour=1, clock=SimulatedClock(time.time() + 86_400))
    assert len(discord.sent) == 1


def test_a_gateway_closed_for_good_ends_it(discord, connected):
    with connected() as errors:
        discord.hang_up(4011)
        eventually(lambda: errors)
    assert "4011" in str(errors[0])


def test_routes_of_one_bucket_share_a_limit_within_a_channel(tmp_path):
    with State.open(tmp_path / "bot.state") as state:
        limits = RateLimits(state, SimulatedClock())
        for route, left in (("read", "1"), ("post", "0")):
            headers = {"X-RateLimit-Bucket": "b", "X-RateLimit-Remaining": left, "X-RateLimit-Reset-After": "30"}
            limits.record(route, GENERAL, httpx.Headers(headers))
        asked = [("read", GENERAL), ("read", RANDOM), ("other", GENERAL)]
        assert [limits.seconds_left(*each) for each in asked] == [30, 0, 0]


def test_a_thread_takes_its_parents_permissions_and_a_forum_takes_no_posts():
    answers = {
        "channels/5": {"type": 11, "guild_id": "1", "parent_id": "6"},
        "channels/6": {
            "type": 15,
            "guild_id": "1",
            "permission_overwrites": [{"id": "1", "allow": "0", "deny": HISTORY}],
        },
        "guilds/1/roles": [{"id": "1", "permissions": VIEW | SEND | HISTORY}],
        "guilds/1/members/9": {"roles": []},
    }
    guilds = Guilds(answers.get, lambda: "9")
    assert guilds.obstacle_in("5", to_post=True).endswith("Read Message History and Send Messages in Threads")
    assert "forum" in guilds.obstacle_in("6", to_post=False)


def test_threads_are_listed_through_every_page_of_guilds():
    def get(path, params=None):
        if params:
            return [{"id": str(number)} for number in range(int(params["after"]) + 1, 251)][:200]
        thread = {"id": path.split("/")[1], "type": 11, "last_message_id": "7"}
        return {"threads": [thread]} if path.endswith("active") else []

    assert list(Guilds(get, lambda: "9").latest_messages()) == [(str(number), 7) for number in range(1, 251)]
