import _thread
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import time
import tomllib
from pathlib import Path

import pytest
from bots.bot_helpers import eventually

from burble import BadOption
from burble.bots import Bot, Clock
from burble.bots.config import Config, Learning, Replies
from burble.bots.services import SERVICES
from burble.cli import main

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture
def burble(tmp_path, examples, monkeypatch, capsys):
    """Run `burble bot` in a folder that holds book.txt, with these settings as bot.toml."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(examples / "lighthouse.txt", "book.txt")

    def run(command, settings=None):
        if settings is not None:
            Path("bot.toml").write_bytes(settings if isinstance(settings, bytes) else settings.encode())
        with pytest.raises(SystemExit) as stop:
            main(["bot", *command.split()])
        out, err = capsys.readouterr()
        return stop.value.code, out, err

    return run


def smallest(platform="x"):
    return f'platform = "{platform}"\nsources = ["book.txt"]\n'


@pytest.mark.parametrize("platform", SERVICES)
def test_the_smallest_file_is_enough_for_a_preview_and_a_dry_run(burble, platform):
    status, out, err = burble("preview bot.toml -n 20 --json", smallest(platform))
    assert (status, len({json.loads(line)["text"] for line in out.splitlines()}), err) == (0, 20, "")
    status, out, err = burble("run bot.toml --once")
    assert (status, len(out.splitlines())) == (0, 1)
    assert "dry run" in err
    assert "dry run" in burble("check bot.toml")[1]
    assert re.match("Running +no\nLast post +none\n", burble("status bot.toml")[1])
    assert sorted(map(str, Path().iterdir())) == ["book.txt", "bot.toml"]


@pytest.mark.parametrize("platform", SERVICES)
def test_init_writes_a_file_whose_comments_are_valid_settings(burble, platform):
    assert burble(f"init --platform {platform} --source book.txt")[0] == 0
    text = Path("bot.toml").read_text(encoding="utf-8")
    assert tomllib.loads(text)["sources"] == ["book.txt"]
    assert all(name in text for name in SERVICES[platform].secret_names)
    assert burble("check")[0] == 0
    status, _, err = burble("init")
    assert (status, Path("bot.toml").read_text(encoding="utf-8")) == (2, text)
    assert "File exists" in err
    assert burble("preview -n 1", re.sub(r"(?m)^# (\w+ = )", r"\1", text))[0] == 0


@pytest.mark.parametrize("typed", ["my book.txt", "'my book.txt' ", '"my book.txt"', r"my\ book.txt "])
def test_init_asks_until_it_has_a_service_and_a_file(burble, monkeypatch, typed):
    Path("book.txt").rename("my book.txt")
    terminal = io.StringIO(f"twitter\nX\nnowhere.txt\n{typed}\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)
    assert burble("init")[0] == 0
    settings = tomllib.loads(Path("bot.toml").read_text(encoding="utf-8"))
    assert (settings["platform"], settings["sources"]) == ("x", ["my book.txt"])


def test_init_and_check_give_the_rules_and_the_prices(burble):
    for command in ("init --platform x", "check"):
        said = " ".join(burble(command)[1].split())
        assert "forbid training models" in said
        assert "$0.015 for a post" in said
    assert "$10.80 in 30 days" in said  # 720 posts


def test_paths_start_from_the_files_folder(burble, monkeypatch, tmp_path):
    Path("bots").mkdir()
    shutil.copy("book.txt", 'bots/é "book".txt')
    Bot.init("bots/a.toml", "x", ["book.txt", 'bots/é "book".txt'])
    monkeypatch.chdir("/")
    assert len(Bot.from_file(tmp_path / "bots/a.toml").preview(1)) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(burble, encoding):
    settings = '# Le robot du café, écrit à la hâte\r\nplatform =\xa0"X"\r\nsources = "book.txt"\r\n'
    assert burble("preview -n 1", settings.encode(encoding))[0] == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "platform: Field required."),
        ('platform = "x"', 'sources = ["book.txt"]'),
        ('platform = "twitter"', "'x', 'mastodon', 'bluesky' or 'discord'"),
        ("platform = “x”", "straight quotes"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a bot's settings"),
        ('platform = "x"\nsources = ["nowhere.txt"]', "nowhere.txt"),
        ('platform = "x"\nsources = ["."]', "its own settings, log and secrets"),
        (smallest() + "post_per_hour = 2", "Did you mean 'posts_per_hour'"),
        (smallest() + "posts_per_hour = -1", "posts_per_hour: Input should be greater"),
        (smallest() + "posts_per_hour = nan", "posts_per_hour"),
        (smallest() + "posts_per_hour = true", "posts_per_hour"),
        (smallest() + "max_words = 9", "under the heading [generate]"),
        (smallest() + "[generate]\nposts_per_hour = 2", "above the first [heading]"),
        (smallest() + "[generate]\nmax_word = 2", "Did you mean 'max_words'"),
        (smallest() + "[generate]\nmax_words = 0", "max_words must be"),
        (smallest() + "[generate]\nno_reuse = true", "running text"),
        (smallest() + "[read]\nunit = 3", "unit must be"),
        (smallest() + "[learning]\nothers = true", "enabled = true"),
        (smallest() + 'api_key = "hunter2"', "Secrets go in the environment"),
        (smallest() + 'server = "http://example.org"', "https://"),
        (smallest() + 'server = "https://me:hunter2@example.org"', "no user name or password"),
        (smallest("mastodon") + 'server = "example.social/@bot"', "no user name"),
        ('platform = "x"\nsources = ["~nobody-at-all/book.txt"]', "book.txt"),
        (smallest() + 'state = "a\\u0000b"', "state"),
        (smallest() + 'channels = ["1"]', "only for Discord"),
        (smallest() + 'content_warning = "bot"', "only for Mastodon"),
        (smallest("mastodon") + 'content_warning = "by @kit"', "a ping or address"),
        (smallest("mastodon") + "paid_calls_per_day = 9", "only for X"),
        (smallest() + "[replies]\nchance = 0.1", "only for Discord"),
        (smallest("discord") + "[replies]\nchance = 0.1", "needs channels"),
        (smallest("discord") + "[replies]\nchance = 10", "less than or equal to 1"),
        (smallest("discord") + 'channels = ["general"]', "Copy Channel ID"),
        (smallest("discord") + "[learning]\nenabled = true", "Set channels"),
        (smallest("discord") + "[learning]\nhashtags = true", "no hashtags"),
    ],
)
def test_bad_settings_are_named(burble, settings, message):
    status, out, err = burble("check", settings)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert "hunter2" not in err


def test_a_missing_file_and_a_bad_count(burble):
    assert "burble bot init" in burble("run nowhere.toml")[2]
    assert burble("preview -n -1", smallest())[0] == 2


def test_options_that_cannot_be_met_end_with_status_1(burble):
    status, _, err = burble("run --once", smallest() + "[generate]\nmin_chars = 400")
    assert status == 1
    assert "too long for X" in err


def test_missing_credentials_are_named(burble, monkeypatch):
    monkeypatch.setenv("BURBLE_X_API_KEY", "hunter2")
    monkeypatch.setenv("BURBLE_X_ACCESS_TOKEN", " ")
    missing = "BURBLE_X_API_SECRET, BURBLE_X_ACCESS_TOKEN, BURBLE_X_ACCESS_SECRET"
    for command in ("run", "check"):
        done = burble(command, smallest() + 'server = "http://127.0.0.1:9"')
        assert done == (2, "", f"burble: Some credentials are missing. Set {missing} too.\n")


def test_mastodon_needs_a_server_and_a_token_that_can_be_sent(burble, monkeypatch):
    monkeypatch.setenv("BURBLE_MASTODON_TOKEN", "hunter2")
    assert "which Mastodon server" in burble("run", smallest("mastodon"))[2]
    monkeypatch.setenv("BURBLE_MASTODON_TOKEN", "hunter2\nmore")
    assert "Copy it again" in burble("run")[2]


def test_the_same_from_python(lighthouse):
    posted = []
    bot = Bot(lighthouse, platform="bluesky", generate={"accept": lambda text: "the" in text, "max_words": 9})
    bot.run(once=True, on_post=posted.append)
    assert bot.is_dry_run
    assert ["the" in text and len(text.split()) <= 9 for text in posted + bot.preview(3)] == [True] * 4
    with pytest.raises(BadOption, match="sources"):
        Bot(platform="x")
    with pytest.raises(BadOption, match="read is for a bot that reads files"):
        Bot(lighthouse, platform="x", read={"fold": True})


def test_ctrl_c_ends_a_wait_that_no_signal_interrupts():
    """`interrupt_main` only sets a flag, as Ctrl-C does on Windows."""
    timer, began = threading.Timer(0.1, _thread.interrupt_main), time.monotonic()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            Clock().doze(20)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert time.monotonic() - began < 5


def test_every_setting_and_secret_is_in_the_manual():
    manual = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("bots.md", "bot-services.md"))
    names = [*Config.model_fields, *Replies.model_fields, *Learning.model_fields]
    names += [name for service in SERVICES.values() for name in service.secret_names]
    assert [name for name in names if not re.search(rf"[`.\[]{name}[`\]]", manual)] == []


@pytest.mark.skipif(os.name != "posix", reason="cron is POSIX's")
def test_the_manuals_cron_line(burble, x, tmp_path):
    (line,) = re.findall(r"(?m)^\*/5 \* \* \* \* (.*)", (DOCS / "bots.md").read_text(encoding="utf-8"))
    Path("mybot").symlink_to(".")
    Path(".local").mkdir()
    Path(".local/bin").symlink_to(sysconfig.get_path("scripts"))
    Path("bot.toml").write_text(smallest() + f'server = "{x.url}"')
    Path("bot.env").write_text("".join(f"{name}={value}\n" for name, value in x.environ.items()))
    for _ in range(2):
        subprocess.run(line, shell=True, env={"HOME": str(tmp_path)}, check=True)
    ((text, _),) = x.sent
    assert text in Path("bot.log").read_text(encoding="utf-8")


@pytest.mark.skipif(os.name != "posix", reason="signals are POSIX's")
def test_a_real_process_that_is_killed_doubled_and_terminated(burble, x):
    Path("bot.toml").write_text(smallest() + f'server = "{x.url}"\n[replies]\npoll_seconds = 1')
    arrived, handle = threading.Event(), x.handle

    def start():
        command = [sys.executable, "-m", "burble", "bot", "run"]
        return subprocess.Popen(
            command, env=os.environ | x.environ, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def kill_in_mid_post(request):
        response = handle(request)
        if request.method == "POST" and not arrived.is_set():
            first.kill()
            first.wait()
            arrived.set()
        return response

    x.handle, x.refuses_duplicates = kill_in_mid_post, False
    with start() as first:
        assert arrived.wait(60)
    asked = x.mention("ann", "hello")
    with start() as second:
        try:
            eventually(lambda: len(x.sent) == 2, 60)
            with start() as rival:
                assert "another copy" in rival.communicate(timeout=60)[1]
            assert burble("preview -n 1")[0] == 0
            assert Bot.from_file("bot.toml", environ=x.environ).check()
            status = json.loads(burble("status --json")[1])
            assert (status["is_running"], status["last_post_id"]) == (True, x.posts[-1]["id"])
        finally:
            second.send_signal(signal.SIGTERM)
        out, err = second.communicate(timeout=10)
    assert (second.returncode, rival.returncode, err) == (0, 2, "burble: Signed in to X as bot.\n")
    assert x.sent == list(zip(out.splitlines(), [None, asked], strict=True))
