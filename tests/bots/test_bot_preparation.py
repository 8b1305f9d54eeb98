"""A running bot labels its source while it is idle."""

import pytest
from bots.bot_helpers import posts_on

from burble import Model
from burble.grammar.english import EnglishLabeller

PASSAGES = 1_500


@pytest.fixture
def model():
    return Model.from_text([f"{post[:-1]}, and it is not the first." for post in posts_on("kettle", PASSAGES)])


@pytest.fixture
def labelled(monkeypatch):
    """How many passages each call has labelled. Its `meanwhile` is run at every one."""

    class Counts(list):
        def meanwhile(self):
            pass

    counts, labels = Counts(), EnglishLabeller.labels

    def counting(self, passages):
        counts.append(len(passages))
        counts.meanwhile()
        return labels(self, passages)

    monkeypatch.setattr(EnglishLabeller, "labels", counting)
    return counts


def run_until_it_dozes(bot, clock):
    clock.on_doze = bot.stop
    bot.run(on_post=lambda text: None)


def test_an_idle_bot_leaves_no_labelling_for_its_answers(x, new_bot, run_once, clock, model, labelled):
    run_until_it_dozes(new_bot(x, model), clock)
    assert sum(labelled) == PASSAGES
    x.mention("ann", "what about the piano?")
    assert "piano" in run_once(x, model=model)[0]
    assert sum(labelled) == PASSAGES


def test_the_work_gives_way_to_a_live_mention_or_a_stop(x, new_bot, clock, model, labelled):
    labelled.meanwhile = clock.wake
    run_until_it_dozes(new_bot(x, model), clock)
    assert 0 < sum(labelled) < PASSAGES / 4


def test_the_work_gives_way_to_the_next_poll(x, new_bot, clock, model, labelled):
    labelled.meanwhile = lambda: clock.sleep(61)
    run_until_it_dozes(new_bot(x, model), clock)
    assert 0 < sum(labelled) < PASSAGES / 4


@pytest.mark.parametrize("settings", [{"generate": {"grammar": False}}, {"replies": {"enabled": False}}])
def test_nothing_is_labelled_that_no_answer_needs(x, new_bot, clock, model, labelled, settings):
    run_until_it_dozes(new_bot(x, model, **{"posts_per_hour": 0} | settings), clock)
    assert labelled == []
