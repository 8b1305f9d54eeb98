import os

import pytest
from needs import need

pytest.register_assert_rewrite("bots.bot_helpers", "bots.stand_in", "bots.stand_in_x", "bots.stand_in_discord")

from bots.bot_helpers import Network, SimulatedClock  # noqa: E402
from bots.stand_in import Description, serving  # noqa: E402
from bots.stand_in_discord import StandInDiscord  # noqa: E402
from bots.stand_in_x import StandInX  # noqa: E402

from burble.bots import Bot  # noqa: E402


@pytest.fixture(autouse=True)
def _no_real_credentials(monkeypatch):
    for name in os.environ:
        if name.startswith(("BURBLE_X_", "BURBLE_MASTODON_", "BURBLE_BLUESKY_", "BURBLE_DISCORD_")):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def specs(shared_data):
    need((shared_data.parent / "specs").is_dir(), "the API descriptions in ../shared/specs")
    return shared_data.parent / "specs"


@pytest.fixture
def clock():
    return SimulatedClock()


@pytest.fixture
def network():
    return Network()


@pytest.fixture
def x(specs):
    with serving(StandInX(Description(specs / "x/openapi-subset.json"))) as stand_in:
        yield stand_in


@pytest.fixture
def discord(specs, clock):
    with serving(StandInDiscord(clock, Description(specs / "discord/openapi-subset.json"))) as stand_in:
        yield stand_in


@pytest.fixture
def new_bot(lighthouse, clock, network, tmp_path):
    """A bot on the given service, as if in a new process: only the state file carries over. It only answers."""

    def make(service, model=lighthouse, **settings):
        base = {"environ": service.environ, "clock": clock, "transport": network, "state": tmp_path / "bot.state"}
        return Bot(model, **base | {"posts_per_hour": 0} | service.settings | settings)

    return make


@pytest.fixture
def run_once(new_bot):
    """Start a bot, do what is due, and return what it says that it posted."""

    def run(service, **settings):
        posted = []
        new_bot(service, **settings).run(once=True, on_post=posted.append)
        return posted

    return run
