"""Drive an installed Firefox through Marionette, its built-in WebDriver server. Playwright needs a build of its own.

A message is its length in bytes, a colon, and JSON: [0, id, command, parameters], answered by [1, id, error, result].
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

ENTER, CONTROL = "\ue007", "\ue009"
_PATIENCE_SECONDS = 90


def eventually(get):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (value := get()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.send("NewSession")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result.get("value") if isinstance(result, dict) else result

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments, sandbox=None)

    def texts(self, selector):
        """Those of the elements that match, once the page has its answers."""
        self.settle()
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(it => it.value ?? it.textContent)", selector
        )

    def settle(self):
        eventually(
            lambda: self.run("return document.querySelector('[aria-selected]') && !document.querySelector('.busy')")
        )

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def type(self, selector, keys):
        """For a file input, the keys are a path."""
        self.send("ElementSendKeys", id=self._find(selector), text=keys)

    def _find(self, selector):
        self.settle()
        [reference] = self.send("FindElement", using="css selector", value=selector).values()
        return reference

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def launched(program, folder):
    """With a new profile in this folder, where its downloads go too."""
    (profile := folder / "profile").mkdir()
    settings = {"marionette.port": 0, "browser.download.folderList": 2, "browser.download.dir": str(folder)}
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(eventually(lambda: announced.exists() and announced.read_text()))
            with (
                socket.create_connection(("127.0.0.1", port), _PATIENCE_SECONDS) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
