"""X (Twitter): the scripts of an archive of any generation, and pages saved from version 2 of the API."""

import re
from collections import defaultdict
from operator import itemgetter
from typing import Any

from burble.readers.files import File
from burble.readers.parsing import first_of, has_keys, parse_json
from burble.readers.posts import post, unescape, without_addresses
from burble.readers.reasons import LeftOut, Records

_ASSIGNMENT = re.compile(r"\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+)\s*=")
_OPENING = 40  # letters that a long post is looked up by

_LongPosts = dict[str, list[tuple[str, str]]]  # opening letters -> (all the letters, text)


def recognises(file: File) -> bool:
    if not file.head.startswith(("window.", "Grailbird.")):
        page = _pages(file)[:1]
        return has_keys(first_of(page), "data") and has_keys(first_of(page[0]["data"]), "text", "author_id")
    return _ASSIGNMENT.match(file.head) is not None


def read(file: File) -> Records:
    script = _ASSIGNMENT.match(file.text)
    if script is None:
        yield from _api_posts(file)
        return
    kind = script[1] or script[2]
    account = file.beside("account.js", _account) or {}
    owner = account.get("username")
    if kind in ("tweet", "tweets", "community_tweet"):
        yield from _tweets(file, owner)
    elif kind == "note_tweet":
        yield from _whole_posts(file, owner)
    elif re.fullmatch("direct_messages?(_group)?", kind):
        yield from _direct_messages(file, {account.get("accountId"): owner})
    else:
        yield LeftOut.EXPORT_EXTRA


def _assigned(file: File) -> Any:
    return parse_json(file, file.text.find("=") + 1)


def _account(file: File) -> Any:
    return (first_of(_assigned(file)) or {}).get("account") if _ASSIGNMENT.match(file.head) else None


def _tweets(file: File, owner: str | None) -> Records:
    long_posts = file.beside("note-tweet.js", _long_posts)
    is_protected, circle = _restrictions(file)
    for record in _assigned(file):
        tweet = record.get("tweet", record)
        text = _text(tweet)
        user = tweet.get("user", {})
        author = user.get("screen_name", owner)
        # The "retweeted" flag is often false on a retweet.
        if text.startswith("RT @") or "retweeted_status" in tweet:
            yield LeftOut.REPOST
        elif is_protected or tweet.get("id_str") in circle or _is_withheld(user, file):
            yield LeftOut.PRIVATE
        elif long_posts and (whole := _whole_text(text, long_posts)):
            yield LeftOut.SHORTENED if file.shelf.all_read else post(whole, author, file)
        else:
            yield post(text, author, file)


def _text(tweet: dict[str, Any]) -> str:
    return unescape(tweet["full_text"] if "full_text" in tweet else tweet["text"])


def _restrictions(file: File) -> tuple[bool, dict[str, str]]:
    """Whether only followers see the account, and by id the posts that only a Circle saw.

    Both kinds lie among the public posts with no mark of their own.
    """
    if file.options.include_private:
        return False, {}
    is_protected = bool(file.beside("protected-history.js", _is_protected))
    return is_protected, file.beside("twitter-circle-tweet.js", _texts_by_id) or {}


def _is_protected(history: File) -> bool:
    """The last change decides, since it applies to earlier posts too."""
    changes = [record.get("protectedHistory", record) for record in _assigned(history)]
    return bool(changes) and max(changes, key=itemgetter("protectedAt"))["action"] == "Protect"


def _texts_by_id(file: File) -> dict[str, str]:
    return {record["tweet"]["id_str"]: _text(record["tweet"]) for record in _assigned(file)}


def _is_withheld(user: dict[str, Any], file: File) -> bool:
    return bool(user.get("protected")) and not file.options.include_private


def _whole_posts(file: File, owner: str | None) -> Records:
    is_protected, circle = _restrictions(file)
    for_circle = {_whole_text(text, file.view(_long_posts)) for text in circle.values()}
    for text in _notes(file):
        yield LeftOut.PRIVATE if is_protected or text in for_circle else post(text, owner, file)


def _notes(file: File) -> list[str]:
    return [unescape(record["noteTweet"]["core"]["text"]) for record in _assigned(file)]


def _long_posts(file: File) -> _LongPosts:
    found = defaultdict(list)
    for text in _notes(file):
        letters = _letters(text)
        found[letters[:_OPENING]].append((letters, text))
    return found


def _whole_text(text: str, long_posts: _LongPosts) -> str | None:
    """The long post that this text is the start of. The two have different ids."""
    if "…" not in text:
        return None
    start = _letters(text.rpartition("…")[0])
    return next((whole for it, whole in long_posts.get(start[:_OPENING], ()) if it.startswith(start)), None)


def _letters(text: str) -> str:
    return re.sub(r"@\w+|\W", "", without_addresses(text))


def _direct_messages(file: File, names: dict[Any, str | None]) -> Records:
    for record in _assigned(file):
        for event in record["dmConversation"]["messages"]:
            if not file.options.include_private:
                yield LeftOut.PRIVATE
            elif message := event.get("messageCreate"):
                sender = message["senderId"]
                yield post(unescape(message["text"]), names.get(sender) or sender, file)
            else:
                yield LeftOut.NOTICE


def _pages(file: File) -> list[Any]:
    value = file.view(parse_json)
    return value if isinstance(value, list) else [value]


def _api_posts(file: File) -> Records:
    for page in _pages(file):
        users = {user["id"]: user for user in page.get("includes", {}).get("users", ())}
        for tweet in page.get("data", ()):
            text = unescape(tweet.get("note_tweet", tweet)["text"])
            user = users.get(tweet["author_id"], {})
            if text.startswith("RT @"):
                yield LeftOut.REPOST
            elif _is_withheld(user, file):
                yield LeftOut.PRIVATE
            else:
                yield post(text, user.get("username", tweet["author_id"]), file)
