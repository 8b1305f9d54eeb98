import os
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from bots.bot_helpers import START

from burble.bots import BotError
from burble.bots.messages import Draft, Mention
from burble.bots.state import State
from burble.bots.state_file import FORMAT_VERSION


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def write_fixture(path, version):
    execute(path, Path(__file__).with_name(f"format-{version}.sql").read_text(encoding="utf-8"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_state_of_any_format_opens_whole(tmp_path, x, run_once, new_bot, clock, version):
    """Each fixture is a dump of what a release saved, and must never change."""
    path = tmp_path / "bot.state"
    write_fixture(path, version)
    before, status = path.read_bytes(), new_bot(x).status()
    assert path.read_bytes() == before
    assert (status.last_post_id, status.waiting_mentions, status.unsent_posts, status.opted_out) == ("9", 1, 1, 1)
    assert (status.paid_calls_today, status.paused_until.timestamp()) == (12, START + 2)
    with State.open(path) as state:
        assert state.has_written("the LAMP was lit")
        assert state.count_replies(START, 60, "2") == 1
        assert [state.has_opted_out("4", scope) for scope in ("replies", "learning")] == [True, True]
        assert state.get("bluesky_session")["refreshJwt"] == "refresh"
        asked = Mention(id=str(10**18 + 1), author="2", text="@bot hello", named={"bot": "1"})
        draft = Draft(text="The sea was calm.", key="b" * 24, written=START, to=asked, tries=1, tried=START)
        assert state.drafts() == [draft]

    x.mention("ann", "before the cursor")
    in_doubt, waiting = x.mention("ann", "hello"), x.mention("ben", "hello")
    x.mention("cat", "I have opted out")
    fresh = x.mention("dan", "hello")
    clock.time += 60
    assert run_once(x, posts_per_hour=1)[0] == "The sea was calm."
    assert [parent for _, parent in x.sent] == [in_doubt, waiting, fresh]
    back = x.mention("cat", "start")
    run_once(x)
    assert x.sent[-1][1] == back


@pytest.mark.parametrize("kept", [0, 1, 100, 4096, -4096, -1])
def test_a_file_cut_short_is_not_taken_for_a_new_one(tmp_path, x, run_once, new_bot, kept):
    path = tmp_path / "bot.state"
    run_once(x)
    path.write_bytes(rest := path.read_bytes()[:kept])
    for use in (lambda: run_once(x), new_bot(x).check, new_bot(x).status):
        with pytest.raises(BotError, match=r"damaged.*backup"):
            use()
    assert path.read_bytes() == rest


@pytest.mark.parametrize("spoil", [lambda byte: 0xFF, lambda byte: byte ^ 1])
def test_a_bad_byte_is_reported_or_does_no_harm(tmp_path, spoil):
    def contents():
        with State.copy_of(path) as state:
            facts = [state.get(name) for name in ("account", "cursor", "pauses", "spending", "last_post")]
            opted_out = [state.has_opted_out("4", scope) for scope in ("replies", "learning")]
            return facts, opted_out, list(state.waiting()), state.drafts(), state.has_written("The lamp was lit.")

    path = tmp_path / "bot.state"
    write_fixture(path, FORMAT_VERSION)
    sound, expected, outcomes = path.read_bytes(), contents(), []
    for place in [place for place, byte in enumerate(sound) if byte][::3]:
        path.write_bytes(sound[:place] + bytes([spoil(sound[place])]) + sound[place + 1 :])
        try:
            outcomes.append("whole" if contents() == expected else place)
        except BotError:
            outcomes.append("reported")
    assert set(outcomes) == {"whole", "reported"}


@pytest.mark.parametrize(
    ("sound", "spoiled"),
    [
        (b'"until"', b'"unt\xffl"'),
        (b'"until"', b'"untim"'),
        (b'{"since', b'!"since'),
        (b'"tries"', b'"trie""'),
        (b'"author"', b'"authoq"'),
    ],
)
def test_a_bad_byte_in_format_1_is_reported(tmp_path, x, run_once, sound, spoiled):
    path = tmp_path / "bot.state"
    write_fixture(path, 1)
    path.write_bytes(path.read_bytes().replace(sound, spoiled))
    with pytest.raises(BotError, match="damaged"):
        run_once(x)


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_only_its_owner_can_read_it(tmp_path):
    path = tmp_path / "bot.state"
    for _ in range(2):
        with State.open(path) as state:
            state.set("secret", os.urandom(4).hex())
            assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {0o600}
        path.chmod(0o644)  # as a careless copy would leave it


def test_a_second_copy_is_refused_under_any_name(tmp_path, x, run_once):
    (tmp_path / "link").symlink_to("bot.state")
    with State.open(tmp_path / "link"), pytest.raises(BotError, match="another copy of this bot is running"):
        run_once(x)
    run_once(x)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("Call me Ishmael. " * 99), "not a bot's state"),
        (lambda path: execute(path, "CREATE TABLE notes (text)"), "not a bot's state"),
        (lambda path: execute(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "Upgrade burble"),
    ],
)
def test_another_file_is_refused_and_left_as_it_is(tmp_path, x, run_once, spoil, message):
    path = tmp_path / "bot.state"
    spoil(path)
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(BotError, match=message):
        run_once(x)
    assert (path.read_bytes(), path.stat().st_mode) == before


def test_a_path_that_cannot_be_used_is_named(tmp_path, x, run_once):
    for path in (tmp_path / "missing" / "bot.state", tmp_path):
        with pytest.raises(BotError, match="state"):
            run_once(x, state=path)


def test_only_the_latest_mentions_are_remembered(tmp_path):
    def receive(number, now):
        mention = Mention(id=str(number), author="ann", text="hello")
        state.receive(mention, now)
        return mention

    with State.copy_of(tmp_path / "none") as state:
        waiting = receive(0, START)
        for number in range(1, 10_003):
            state.dismiss(receive(number, START))
        receive(1, START)  # within a day, however many have come since
        assert state.count_waiting() == 1
        state.dismiss(receive("later", START + 2 * 86_400))
        receive(4, START)
        assert list(state.waiting()) == [waiting]
        receive(1, START)
        assert state.count_waiting() == 2


def test_a_state_serves_one_account(x, discord, run_once):
    run_once(x)
    with pytest.raises(BotError, match="belongs to another account"):
        run_once(discord)
