"""10,000 cycles on a simulated clock, with time-outs, 429s, 5xx, kills and jumps of the clock. No socket is used."""

import gc
import logging
import random
import sqlite3
import sys
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import pairwise

import httpx
import pytest
from bots.bot_helpers import Killed, SimulatedClock
from bots.stand_in_discord import GENERAL, StandInDiscord
from bots.stand_in_x import StandInX

CYCLES = 10_000
LAST_KILL, FIRST_MEASURE = 6_000, 7_000  # memory is measured within one life, since a kill would hide a leak
QUESTIONS = ["hello", "is the lamp lit?", "what of the sea?", "imitate me"]
JUMPS = [45, 1_800, 20 * 3_600, 365 * 86_400]  # seconds, either way


class WrongClock(SimulatedClock):
    """The bot's clock, which is off by `error`. The service and the ledger have the true one."""

    def __init__(self, true):
        super().__init__()
        self.error, self._true = 0, true
        self.sleep, self.doze = true.sleep, true.doze

    def now(self):
        return self._true.time + self.error


class World:
    """The service, the people who mention the bot, and bad luck. Its records go to a file, to keep memory flat."""

    def __init__(self, service, clock, ledger):
        self.service, self.clock, self.ledger = service, clock, ledger
        self.rng, self.cycle, self.faults, self.blocks = random.Random(0), 0, Counter(), []
        self.bot, self.bots_clock = None, WrongClock(clock)

    def tick(self):
        self.cycle += 1
        if self.cycle < CYCLES and self.rng.random() < 0.1:
            asked = self.service.mention(f"fan{self.rng.randrange(50)}", self.rng.choice(QUESTIONS))
            print("asked", asked, file=self.ledger)
        if self.cycle in (FIRST_MEASURE, CYCLES):
            gc.collect()
            self.blocks.append(sys.getallocatedblocks())
        if self.cycle > CYCLES + 20:
            self.bot.stop()

    def maybe_kill(self, chance):
        if self.cycle < LAST_KILL and self.rng.random() < chance:
            self.faults["kill"] += 1
            raise Killed

    def carry(self, request):
        self.mishap()
        response = self.service.handle(request)
        if request.method == "POST" and response.is_success:
            text, parent = self.service.sent[-1]
            print("sent", parent, self.clock.time, text, file=self.ledger)
            del self.service.posts[:-60]
        self.mishap()
        return response

    def mishap(self):
        self.maybe_kill(0.01)
        if self.cycle < CYCLES and self.rng.random() < 0.005:
            self.jump()
        if self.cycle < CYCLES and self.rng.random() < 0.05:
            fault = self.rng.choice(["time-out", 429, 500, 503])
            self.faults[fault] += 1
            if fault == "time-out":
                raise httpx.ReadTimeout("timed out")
            raise Answered(httpx.Response(fault, headers={"Retry-After": "90"} if fault == 429 else {}))

    def jump(self):
        """The clock goes wrong, or is corrected."""
        before = self.bots_clock.error
        self.bots_clock.error = 0 if before else self.rng.choice([1, -1]) * self.rng.choice(JUMPS)
        self.faults["forward" if self.bots_clock.error > before else "back"] += 1
        print("jump", self.clock.time, file=self.ledger)

    def transport(self, request):
        try:
            return self.carry(request)
        except Answered as answered:
            return answered.args[0]


class Answered(Exception):
    """Something on the way answered in the service's place."""


@pytest.mark.parametrize("platform", ["x", "discord"])
def test_soak(platform, new_bot, clock, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.ERROR, "burble.bots")
    service = StandInX() if platform == "x" else StandInDiscord(clock)
    service.refuses_duplicates, service.page_size = False, 2  # the service is no help
    service.logins_left = 0  # so that Discord is polled
    own = {"paid_calls_per_day": 10**6} if platform == "x" else {"channels": [GENERAL]}

    class Doomed(sqlite3.Connection):
        def execute(self, query, *values):
            world.maybe_kill(0.002)
            return super().execute(query.replace("FULL", "OFF"), *values)  # only a power cut would tell them apart

    new_bot(service, **own, transport=httpx.MockTransport(service.handle)).run(once=True)
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Doomed))
    with (tmp_path / "ledger").open("w", encoding="utf-8", buffering=1) as ledger:
        world = World(service, clock, ledger)
        settings = {
            "posts_per_hour": 1,
            "generate": {"seed": 0},  # each text that is tried asks the database, and so moves the kills
            "clock": world.bots_clock,
            "transport": httpx.MockTransport(world.transport),
            **own,
        }
        clock.on_doze = world.tick
        while world.cycle <= CYCLES + 20:
            world.bot = new_bot(service, **settings)
            with suppress(Killed):
                world.bot.run(on_post=lambda text: None)

    records = [line.split(" ", 3) for line in (tmp_path / "ledger").read_text("utf-8").splitlines()]
    asked = [record[1] for record in records if record[0] == "asked"]
    sent = [record[1:] for record in records if record[0] == "sent"]
    scheduled = [float(time) for parent, time, _ in sent if parent == "None"]
    assert min(world.faults[kind] for kind in ("kill", "time-out", 429, 500, 503)) > 200
    assert min(world.faults["forward"], world.faults["back"]) > 20
    assert len(asked) > 900
    assert sorted(parent for parent, _, _ in sent if parent != "None") == asked
    assert len({text for _, _, text in sent}) == len(sent)
    assert len(scheduled) > 0.85 * (scheduled[-1] - scheduled[0]) / 3_600
    jumps = [float(record[1]) for record in records if record[0] == "jump"]
    hasty = [(early, late) for early, late in pairwise(scheduled) if late - early < 3_600]
    assert all(any(early <= jump <= late for jump in jumps) for early, late in hasty)  # only a jump can hurry a post
    # 3,000 cycles and 300 answers lie between the two counts, so one object kept for each cycle would show.
    assert world.blocks[1] - world.blocks[0] < 1_000
