"""The commented settings file that a new bot starts from."""

import json
from textwrap import fill

from burble.bots.config import Config
from burble.bots.services import SERVICES

_OWN_SETTINGS = {
    "x": """\
# The most that X may bill for in a day (UTC). Each post made counts, and so does each post or account read.
# Until you set it, mentions are read even beyond the cap, so that no opt-out waits.
# paid_calls_per_day = {config.paid_calls_per_day}""",
    "mastodon": """\
# The server that the bot's account is on. Needed before the bot can go live.
# server = "https://mastodon.example"

# Who sees the scheduled posts: "public", "unlisted" or "private".
# visibility = "{config.visibility}"

# A content warning for every post and answer.
# content_warning = "generated text\"""",
    "bluesky": """\
# Only if the account is not hosted by Bluesky itself.
# server = "https://pds.example\"""",
    "discord": """\
# Channel ids: turn on Developer Mode, right-click a channel and choose Copy Channel ID. Scheduled posts go to
# the first. Only in these does the bot learn or join in unasked, if you turn that on.
# channels = ["123456789012345678"]""",
}
_CHANCE = """\
# chance = 0  # of answering a message in `channels` unasked, from 0 to 1. Needs the Message Content intent
"""
_TOPICS = """\
# hashtags = false  # imitate the discussion under a hashtag in a mention
# trends_per_day = 0  # scheduled posts that imitate what is trending
"""
_FILE = """\
# A burble bot for {title}. To change a setting, remove the # before it.
#
{guide}

platform = "{config.platform}"

# Files, folders or saved models. Paths start from this file's folder.
sources = {sources}

# 0.25 is one post every four hours. With 0 the bot only answers.
# posts_per_hour = {config.posts_per_hour:g}

# Words and phrases that no post may hold, besides a built-in list of slurs.
# block = ["password", "free money"]

{own}

# Any option of `burble generate`, spelled with _ for -.
[generate]
# min_words = 6
# temperature = 1.0

[replies]
# enabled = true
# per_hour = {config.replies.per_hour}
# per_person_per_hour = {config.replies.per_person_per_hour}
# per_person_per_day = {config.replies.per_person_per_day}
# poll_seconds = {config.replies.poll_seconds:g}
{chance}
# Learning from the service's own posts, as when someone says "imitate me". Mind the rules above.
[learning]
# enabled = {learns}
# others = false  # let people have other accounts imitated
{topics}# min_authors = {config.learning.min_authors}  # the fewest people that a discussion is learned from
"""


def template(config: Config) -> str:
    service = SERVICES[config.platform]
    secrets = f"Secrets go in the environment, never in this file: {', '.join(service.secret_names)}. {service.setup}"
    paragraphs = (fill(text, 116, initial_indent="# ", subsequent_indent="# ") for text in (secrets, *service.rules))
    return _FILE.format(
        config=config,
        title=service.title,
        guide="\n#\n".join(paragraphs),
        sources=json.dumps([source.as_posix() for source in config.sources], ensure_ascii=False),
        own=_OWN_SETTINGS[config.platform].format(config=config),
        learns=json.dumps(config.learns),
        chance=_CHANCE if config.platform == "discord" else "",
        topics="" if config.platform == "discord" else _TOPICS,
    )
