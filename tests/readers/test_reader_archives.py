import json

import libipld
import pytest
from readers.reader_helpers import car, read, read_file, said, tarred, texts, write, zipped

from burble.errors import BadSource
from burble.readers.reasons import LeftOut

LONG = "The orchard was planted long before any of us came here, and it will outlast us all."


def script(kind, *records):
    return f"window.YTD.{kind}.part0 = {json.dumps(records, indent=1)}"


def tweets(*bodies):
    return script("tweets", *({"tweet": {"full_text": body, "retweeted": False}} for body in bodies))


X = {
    "Your archive.html": "<p>Open me</p>",
    "data/README.txt": "About this archive",
    "data/account.js": script("account", {"account": {"username": "ann", "accountId": "1"}}),
    "data/tweets.js": tweets("@ben tea &amp; jam https://t.co/a", "RT @ben: his", LONG[:60] + "… https://t.co/b"),
    "data/tweets-part1.js": tweets("later"),
    "data/note-tweet.js": script("note_tweet", {"noteTweet": {"core": {"text": LONG}}}),
    "data/deleted-tweets.js": script("deleted_tweets", {"tweet": {"full_text": "regretted"}}),
    "data/direct-messages.js": script(
        "direct_messages", {"dmConversation": {"messages": [{"messageCreate": {"senderId": "1", "text": "psst"}}]}}
    ),
    "data/tweets_media/a.jpg": b"\xff\xd8",
}


def test_an_x_archive_gives_its_owners_public_posts(tmp_path):
    reading = read_file(tmp_path, "a.zip", zipped(X))
    assert sorted(said(reading)) == [("ann", LONG), ("ann", "later"), ("ann", "tea & jam")]
    assert reading.left_out[LeftOut.PRIVATE] == reading.left_out[LeftOut.REPOST] == 1
    assert ("ann", "psst") in said(read(tmp_path / "a.zip", include_private=True))


def test_one_script_of_an_archive_still_finds_its_long_posts(tmp_path):
    assert said(read(write(tmp_path, X) / "data/tweets.js")) == [("ann", "tea & jam"), ("ann", LONG)]
    with pytest.raises(BadSource, match="--include-private"):
        read(tmp_path / "data/direct-messages.js")


def test_files_beside_an_export_are_read_too(tmp_path):
    beside = {"novel.txt": "mine", "site/manifest.js": "a", "site/data/b.txt": "also mine"}
    assert {"mine", "also mine", "later"} <= set(texts(read(write(tmp_path, X | beside))))


def test_older_archives_and_api_pages_name_their_authors(tmp_path):
    monthly = 'Grailbird.data.tweets_2015_08 = \n[{"text": "one", "user": {"screen_name": "ann"}}]'
    page = {
        "data": [{"text": "one", "author_id": "1"}],
        "includes": {"users": [{"id": "1", "username": "ann"}], "tweets": [{"text": "quoted"}]},
    }
    assert said(read_file(tmp_path, "a.js", monthly)) == said(read_file(tmp_path, "a.jsonl", page))
    assert said(read(tmp_path / "a.js")) == [("ann", "one")]


def test_a_truncated_script_names_the_place(tmp_path):
    with pytest.raises(BadSource, match=r"tweets\.js is cut short.*line 4"):
        read_file(tmp_path, "tweets.js", tweets("a long post").partition("long")[0])


def toot(content, to, cc=()):
    return {
        "type": "Create",
        "actor": "https://example.org/users/7",
        "to": to,
        "cc": cc,
        "object": {"content": content},
    }


def test_mastodon_keeps_what_everyone_could_see(tmp_path):
    public, followers = "https://www.w3.org/ns/activitystreams#Public", "https://example.org/followers"
    link = '<a href="x"><span class="invisible">https://</span><span>example.org/a</span></a>'
    items = [
        toot(f'<p>It&#39;s<br>here {link} :blob:</p><p><a href="x">#<span>tea</span></a></p>', [public]),
        toot("<p>unlisted</p>", followers, "as:Public"),
        toot("<p>secret</p>", [followers]),
        toot("<p>hidden</p>", ["https://example.org/users/ben"]),
        {"type": "Announce", "to": [public], "object": "https://example.org/1"},
    ]
    archive = {
        "./outbox.json": {"orderedItems": items},
        "./actor.json": {"preferredUsername": "ann", "summary": "about me"},
        "./likes.json": {"orderedItems": ["https://example.org/2"]},
    }
    reading = read_file(tmp_path, "a.tar.gz", tarred(archive, "w:gz"))
    assert said(reading) == [("ann", "It's\nhere\n\n#tea"), ("ann", "unlisted")]
    assert reading.left_out == {LeftOut.PRIVATE: 2, LeftOut.REPOST: 1, LeftOut.EXPORT_EXTRA: 2, LeftOut.ADDRESS: 1}
    assert texts(read(tmp_path / "a.tar.gz", include_private=True))[2:] == ["secret", "hidden"]


def test_bluesky_gives_posts_by_date_and_finds_links_by_their_bytes(tmp_path):
    link = {"index": {"byteStart": 6, "byteEnd": 22}, "features": [{"uri": "https://example.xyz/abc"}]}
    repository = car(
        {"$type": "app.bsky.feed.post", "createdAt": "2024-02", "text": "café example.xyz/a... ok", "facets": [link]},
        {"$type": "app.bsky.feed.post", "createdAt": "2024-01", "text": "first"},
        {"$type": "app.bsky.actor.profile", "description": "about me"},
    )
    assert said(read_file(tmp_path, "repo", repository)) == [("did:example:ann", it) for it in ("first", "café ok")]
    assert texts(read(tmp_path / "repo", keep_links=True))[1] == "café https://example.xyz/abc ok"
    with pytest.raises(BadSource, match="repo is cut short"):
        read_file(tmp_path, "repo", repository[:-9])


def test_bluesky_believes_its_tree(tmp_path):
    one, two, gone = ({"$type": "app.bsky.feed.post", "text": text} for text in ("one", "two", "gone"))
    repository = car(one, two, deleted=[gone])
    assert texts(read_file(tmp_path, "a.car", repository)) == ["one", "two"]
    last_block = 1 + 36 + len(libipld.encode_dag_cbor(two))  # its length, its id and itself
    with pytest.raises(BadSource, match=f"cut short at byte {len(repository) - last_block}"):
        read_file(tmp_path, "a.car", repository[:-last_block])


def test_posts_to_a_circle_are_private(tmp_path):
    circle = [
        {"tweet": {"id_str": "1", "full_text": "psst"}},
        {"tweet": {"id_str": "2", "full_text": LONG[:60] + "… https://t.co/b"}},
    ]
    archive = X | {
        "data/tweets.js": script("tweets", *circle),
        "data/twitter-circle-tweet.js": script("twitter_circle_tweet", *circle),
    }
    assert texts(read_file(tmp_path, "a.zip", zipped(archive))) == ["later"]
    assert {"psst", LONG} < set(texts(read(tmp_path / "a.zip", include_private=True)))


def test_an_account_is_private_if_it_was_last_protected(tmp_path):
    def archive(**years):
        changes = [{"protectedHistory": {"action": it, "protectedAt": at}} for it, at in years.items()]
        return zipped(X | {"data/protected-history.js": script("protected_history", *changes)})

    for public in (archive(), archive(Unprotect="2024", Protect="2023")):
        assert len(texts(read_file(tmp_path, "a.zip", public))) == 3
    with pytest.raises(BadSource, match="--include-private"):
        read_file(tmp_path, "a.zip", archive(Protect="2024", Unprotect="2023"))
    assert LONG in texts(read(tmp_path / "a.zip", include_private=True))


SHY = {"id": "1", "username": "ann", "protected": True}


@pytest.mark.parametrize(
    "content",
    [
        "Grailbird.data.tweets_2015_08 = " + json.dumps([{"text": "psst", "user": SHY}]),
        {"data": [{"text": "psst", "author_id": "1"}], "includes": {"users": [SHY]}},
        [{"text": "psst", "user": SHY}],
    ],
)
def test_the_posts_of_a_protected_user_are_private(tmp_path, content):
    assert texts(read_file(tmp_path, "a", content, include_private=True)) == ["psst"]
    with pytest.raises(BadSource, match="--include-private"):
        read(tmp_path / "a")
