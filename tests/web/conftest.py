import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx
import pytest
from needs import need
from playwright.sync_api import expect, sync_playwright
from web.browsing import settled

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
def running(app, port=0):
    with listen("127.0.0.1", port) as listener:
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
    """Starts a server of the test's own. Names of limits may stand among the arguments. Its client can `stop` it."""
    with ExitStack() as stack:

        def start(model=None, port=0, **named):
            limits = replace(PATIENT, **{name: named.pop(name) for name in list(named) if name.startswith("max_")})
            server = stack.enter_context(ExitStack())
            client = server.enter_context(running(create_app(model, limits=limits, **named), port))
            client.stop = server.close
            return client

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

    def open_page(client=api, beside=None, address="", **settings):
        """With `beside`, it opens in another tab of that page's browser."""
        home = str(client.base_url)
        if not beside:
            contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **settings))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.questions = []
        page.add_init_script("{ let turn = 0; Math.random = () => (++turn * 0.618034) % 1; }")  # the page's seeds
        page.on("pageerror", faults.append)
        page.on("dialog", lambda it: faults.append(it) if it.type == "alert" else page.questions.append(it.type))
        page.on("dialog", lambda it: it.accept())
        page.on("console", lambda it: it.type == "error" and "Failed to load" not in it.text and faults.append(it.text))
        page.on("request", lambda it: it.url.removeprefix("blob:").startswith(home) or faults.append(it.url))
        page.goto(home + address)
        settled(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit):
    return visit()


@pytest.fixture
def run_command(tmp_path, examples):
    """Runs the command line that the open tab shows, and gives its lines."""
    (tmp_path / "examples").symlink_to(examples)

    def run(page):
        settled(page)
        command = page.get_by_role("tabpanel").locator("code").text_content()
        return subprocess.check_output(command, shell=True, cwd=tmp_path, encoding="utf-8").splitlines()

    return run
