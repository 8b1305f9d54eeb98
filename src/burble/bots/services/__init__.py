"""One adapter for each service."""

from burble.bots.services.bluesky import Bluesky
from burble.bots.services.discord import Discord
from burble.bots.services.mastodon import Mastodon
from burble.bots.services.service import Service
from burble.bots.services.x import X

SERVICES: dict[str, type[Service]] = {"x": X, "mastodon": Mastodon, "bluesky": Bluesky, "discord": Discord}
