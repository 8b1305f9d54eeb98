import shutil
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx
import pytest
from needs import need
from playwright.sync_api import expect, sync_playwright

from burble.web.app import create_app
from burble.web.limits import Limits
from burble.web.server import address_of, listen, server_for

PATIENT = Limits(max_seconds=50)  # on a busy machine, the first poem or picture is slow to import
CHAT = "".join(
    f"04/03/2024, 10:{minute:02} - {author}: {text}\n"
    for minute, (author, text) in enumerate(
        (author, f"{who} sat on {where}")
        for author, whos, wheres in [
            ("Ann", ["red cats", "old owls", "shy mice"], ["warm mats", "top of the barn", "my knee"]),
            ("Bo O'Neil", ["big dogs", "wet frogs", "tall goats"], ["cold logs", "grey rocks", "thin ice"]),
        ]
        for who, where in zip(whos, wheres, strict=True)
    )
)


@contextmanager
def running(app):
    with listen("127.0.0.1", 0) as listener:
        server = server_for(app)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address_of(listener), trust_env=False, timeout=60) as client:
                client.app = app
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def api():
    """A client of a real server with the sample text."""
    with running(create_app(limits=PATIENT)) as client:
        yield client


@pytest.fixture
def serve():
    """Starts a server of the test's own. Names of limits may stand among the arguments."""
    with ExitStack() as stack:

        def start(model=None, **named):
            limits = replace(PATIENT, **{name: named.pop(name) for name in list(named) if name.startswith("max_")})
            return stack.enter_context(running(create_app(model, limits=limits, **named)))

        yield start


@pytest.fixture
def chat(tmp_path):
    """A WhatsApp export with two authors, who share only the words "sat on"."""
    (tmp_path / "our chat.txt").write_text(CHAT, encoding="utf-8")
    return tmp_path / "our chat.txt"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, api):
    """Opens the page. A script error, a breach of the policy or a request to another host fails the test."""
    faults, contexts = [], []

    def open_page(client=api, **settings):
        home = str(client.base_url)
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **settings))
        page = contexts[-1].new_page()
        page.add_init_script("{ let turn = 0; Math.random = () => (++turn * 0.618034) % 1; }")  # the page's seeds
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda it: it.type == "error" and "Failed to load" not in it.text and faults.append(it.text))
        page.on("request", lambda it: it.url.removeprefix("blob:").startswith(home) or faults.append(it.url))
        page.goto(home)
        page.locator("#sentences :is(li, .problem)").first.wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit):
    return visit()
