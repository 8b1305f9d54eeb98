"""A simulated clock, a faulty network, and text for people to post."""

import random
import threading
import time
from contextlib import contextmanager

import httpx

from burble.bots import Clock

START = 1_800_000_000.0


class Killed(BaseException):
    """Ends a run at an arbitrary point, as SIGKILL would."""


class SimulatedClock(Clock):
    def __init__(self, now=START):
        super().__init__()
        self.time = now
        self.on_doze = lambda: None

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds

    def doze(self, seconds):
        self.time += seconds
        self.on_doze()


class Network(httpx.BaseTransport):
    """Carries requests to a real socket, but for the mishaps that a test has queued."""

    def __init__(self):
        self.requests, self._mishaps = [], []

    def spoil(self, method, path, outcome, delivered=False):
        """The next such request ends in this response or exception, after reaching the server or not."""
        self._mishaps.append((method, path, outcome, delivered))

    def count(self, method, path):
        return sum(request.method == method and path in request.url.path for request in self.requests)

    def handle_request(self, request):
        assert request.url.host == "127.0.0.1"
        self.requests.append(request)
        mishap = next(
            (each for each in self._mishaps if each[0] == request.method and each[1] in request.url.path), None
        )
        if not mishap or mishap[3]:
            with httpx.HTTPTransport(verify=False) as transport:  # plain HTTP, so certificates need not be loaded
                response = transport.handle_request(request)
                response.read()
        if not mishap:
            return response
        self._mishaps.remove(mishap)
        if isinstance(mishap[2], BaseException):
            raise mishap[2]
        return mishap[2]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def in_background(bot):
    """Run the bot in a thread. Gives a list that gets the error that ends it, if one does."""
    errors = []

    def run():
        try:
            bot.run(on_post=lambda text: None)
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield errors
    finally:
        bot.stop()
        thread.join(30)
    assert not thread.is_alive()


def posts_on(noun, count, seed=0):
    """Different posts that all hold a word which the sample text lacks."""
    rng = random.Random(f"{noun}{seed}")
    slots = (
        ["Today", "Sometimes", "Honestly", "Lately", "Somehow", "Again"],
        ["my", "our", "that"],
        ["purple", "tiny", "noisy", "ancient", "wobbly", "spare"],
        [noun],
        ["hums", "wanders", "sulks", "dances", "naps", "glitters"],
        ["near the", "under the", "behind the"],
        ["fridge", "garage", "piano", "sofa", "bathtub", "shed"],
        ["all day.", "at night.", "for hours.", "with glee."],
    )
    posts = {}
    while len(posts) < count:
        posts[" ".join(map(rng.choice, slots))] = None
    return list(posts)
