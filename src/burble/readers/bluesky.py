"""Bluesky: an account's repository, as the .car file that its settings export."""

from typing import Any

from burble.readers.files import File, reporting_damage
from burble.readers.parsing import has_keys
from burble.readers.posts import cut, labelled_link, post
from burble.readers.reasons import LeftOut, Records


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    from libipld import decode_car

    with reporting_damage(file.label):
        header, blocks = decode_car(file.data)
    commit = blocks.get(header["roots"][0])
    if commit is None or not has_keys(commit, "did", "data"):
        raise file.error("is cut short or is not a Bluesky repository: its root block is missing.")
    try:
        records = _records(commit["data"], blocks)
    except KeyError:
        raise file.error(f"is cut short at byte {len(file.data):,}: blocks are missing.") from None
    posts = []
    for record in records:
        kind = record.get("$type")
        if kind == "app.bsky.feed.post":
            posts.append(record)
        elif kind == "app.bsky.feed.repost":
            yield LeftOut.REPOST
    for record in sorted(posts, key=lambda record: (record.get("createdAt", ""), record["text"])):
        yield post(_text(record, file) if "facets" in record else record["text"], commit["did"], file)


def _records(root: bytes, blocks: dict[bytes, Any]) -> list[Any]:
    """What the repository's tree lists. Other blocks are history, such as posts that were deleted."""
    records = []
    waiting = [root]
    while waiting:
        node = blocks.pop(waiting.pop())  # taken out, so that a damaged tree cannot loop
        if node["l"]:
            waiting.append(node["l"])
        for entry in node["e"]:
            records.append(blocks[entry["v"]])
            if entry["t"]:
                waiting.append(entry["t"])
    return records


def _text(record: dict[str, Any], file: File) -> str:
    """The text shows links shortened, and facets say where they are, in UTF-8 bytes."""
    links = sorted(
        (facet["index"]["byteStart"], facet["index"]["byteEnd"], feature["uri"])
        for facet in record["facets"] or ()
        for feature in facet.get("features", ())
        if "uri" in feature and "byteStart" in facet["index"]
    )
    data: bytes = record["text"].encode()
    pieces, done = [], 0
    for start, end, url in links:
        shown = data[start:end].decode(errors="ignore")
        is_address = "." in shown and shown.rstrip(".…") in url
        if is_address:
            link = url if file.options.keep_links else cut(LeftOut.ADDRESS, file)
        else:
            link = labelled_link(shown, url, file)
        pieces += [data[done:start].decode(errors="ignore"), link]
        done = max(done, end)
    return "".join(pieces) + data[done:].decode(errors="ignore")
