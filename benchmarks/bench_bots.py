"""The time from a mention to its answer, apart from the network.

Both bots talk to one Mastodon stand-in inside the process, through httpx, with their model already learned. The clock
runs from the request that fetches a mention to the arrival of the answer. For burble that covers the guards and
saving the mention and the answer, with one sync to the disk. Each mention is a question about another word drawn from
the text's vocabulary. A figure is the mean of 100 mentions (20 for the slow peer), after one that is not counted.

A running bot labels its source while it waits for mentions, so the first figure is for one that has had that time.
The figure "just started" is for one that has had none.

markovify has no `reply`, so there are two peers, neither with guards or state. The first does the same job, and
answers with the mention's rarest word through `make_sentence_with_start(strict=False)`. The second ignores what was
said, and posts any short sentence.

The commands are timed as whole processes, against a script that learns the same file and prints as many posts.
"""

import json
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from statistics import mean

import httpx
import markovify
from harness import Figure, whole_process

from burble import Model
from burble.bots import Bot, Clock
from burble.bots.intents import consent_said

SERVER, LIMIT = "http://127.0.0.1:9", 500
PEER_SCRIPT = """
import sys, markovify
model = markovify.NewlineText(open(sys.argv[1]).read())
for _ in range(int(sys.argv[2])):
    print(model.make_short_sentence(500, tries=100))
"""


class Server(Clock):
    """Has one new mention at each poll. It is the bot's clock too, so that no time passes in waiting."""

    def __init__(self, questions):
        super().__init__()
        self.questions, self.delays, self.transport = questions, [], httpx.MockTransport(self.handle)
        self._time, self._fetched, self._given, self.on_done = time.time(), 0, 0, lambda: None

    def now(self):
        return self._time

    def doze(self, seconds):
        self._time += 3_600
        assert self._given <= len(self.delays), "a mention went unanswered"
        if len(self.delays) == len(self.questions):
            self.on_done()

    def handle(self, request):
        number, cursor = len(self.delays) + 1, request.url.params.get("min_id")
        if request.method == "POST":
            self.delays.append(time.perf_counter() - self._fetched)
            assert json.loads(request.content)["in_reply_to_id"] == str(number)
        if not request.url.path.endswith("notifications"):
            return httpx.Response(200, json={"id": "0", "acct": "bot"})
        if cursor is None or int(cursor) >= number:
            return httpx.Response(200, json=[])
        self._fetched, self._given = time.perf_counter(), number
        status = {"id": str(number), "content": f"<p>@bot {self.questions[number - 1]}</p>", "visibility": "public"}
        status |= {"account": {"id": f"fan{number}", "acct": "fan"}, "mentions": []}
        return httpx.Response(200, json=[{"id": str(number), "type": "mention", "status": status}])


class BusyServer(Server):
    """Leaves the bot no idle time."""

    is_woken = True


def burble_delay(path, server):
    path.with_suffix(".state").unlink(missing_ok=True)
    consent_said.cache_clear()  # an earlier run had the same questions
    bot = Bot(
        Model.from_files(path),
        **{"platform": "mastodon", "server": SERVER, "posts_per_hour": 0, "state": path.with_suffix(".state")},
        **{"environ": {"BURBLE_MASTODON_TOKEN": "token"}, "clock": server, "transport": server.transport},
    )
    server.on_done = bot.stop
    bot.run(on_post=lambda text: None)
    return mean(server.delays[1:])


def peer_delay(answer, questions):
    server = Server(questions)
    with httpx.Client(base_url=f"{SERVER}/api/v1", transport=server.transport) as client:
        for cursor in range(len(questions)):
            (note,) = client.get("notifications", params={"min_id": cursor}).json()
            text = answer(note["status"]["content"].removesuffix("</p>").split())
            client.post("statuses", json={"status": f"@fan {text}", "in_reply_to_id": note["status"]["id"]})
    return mean(server.delays[1:])


def answer_figures(size, path):
    text = path.read_text(encoding="utf-8")
    counts, model = Counter(text.split()), markovify.NewlineText(text).compile()
    questions = [f"tell me of {word}" for word in random.Random(0).sample(list(filter(str.isalpha, counts)), 101)]

    def anything(words):
        return model.make_short_sentence(LIMIT, tries=100)

    def on_the_subject(words):
        with suppress(markovify.text.ParamError):
            return model.make_sentence_with_start(min(filter(counts.get, words), key=counts.get), strict=False)
        return anything(words)

    ours, job = burble_delay(path, Server(questions)), "from a mention to its answer"
    peer = peer_delay(on_the_subject, questions[:21])
    yield Figure(job, "bot", size, ours, "markovify, on the subject", peer, 10 if size == "0.8M" else None)
    unprepared = burble_delay(path, BusyServer(questions))
    yield Figure(f"{job}, just started", "bot", size, unprepared, "markovify, on the subject", peer)
    yield Figure(job, "bot", size, ours, "markovify, any sentence", peer_delay(anything, questions))


def command_figures(size, path):
    config = path.with_suffix(".toml")
    config.write_text(f'platform = "mastodon"\nsources = ["{path.name}"]\n')
    ours = whole_process([sys.executable, "-m", "burble", "bot", "preview", config, "-n", "20"], runs=3)
    theirs = whole_process([sys.executable, "-c", PEER_SCRIPT, path, "20"], runs=3)
    yield Figure("`bot preview -n 20`", "command", size, ours, "a markovify script", theirs)


def figures(texts):
    for size in ("0.8M", "10k"):
        yield from answer_figures(size, texts[size])
        yield from command_figures(size, texts[size])
