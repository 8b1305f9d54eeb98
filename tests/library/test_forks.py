import os
import signal
from threading import Event, Thread

import pytest
from reference import BARN

from burble import Model
from burble.corpus.snapshot import Snapshot
from burble.engine import index

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


@pytest.mark.parametrize(("owner", "name"), [(Snapshot, "extended"), (index, "_derived")])
def test_a_child_works_though_another_thread_was_learning(owner, name, monkeypatch):
    """The first is called under the model's lock, and the second within a cached property."""
    model, parent, inside, forked = Model.from_text(BARN), os.getpid(), Event(), Event()
    work = getattr(owner, name)

    def paused(*arguments):
        if os.getpid() == parent:
            inside.set()
            forked.wait()
        return work(*arguments)

    monkeypatch.setattr(owner, name, paused)
    before = model.info().passages
    model.learn("new hens sat on eggs")
    thread = Thread(target=model.sentence)
    thread.start()
    assert inside.wait(30)
    if (child := os.fork()) == 0:
        try:
            signal.alarm(20)
            model.learn("wet frogs sat on logs")
            os._exit(0 if model.sentence(start="new") and model.info().passages == before + 2 else 1)
        finally:
            os._exit(2)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
