"""burble's own server with markovify behind /api/generate: `web_markovify.py TEXT` prints its address."""

import sys
from pathlib import Path

import markovify

from burble import Model
from burble.web.app import create_app
from burble.web.server import address_of, listen, server_for


class Markovify(Model):
    def __init__(self, text):
        super().__init__()
        # With well_formed off it keeps the passages that burble keeps.
        self.peer = markovify.NewlineText(text, state_size=2, well_formed=False).compile(inplace=True)

    def sentences(self, n, *, order, max_copy, max_copy_words):
        assert order == self.peer.state_size
        texts = []
        while len(texts) < n:
            if text := self.peer.make_sentence(max_overlap_ratio=max_copy, max_overlap_total=max_copy_words):
                texts.append(text)
        return texts


if __name__ == "__main__":
    app = create_app(Markovify(Path(sys.argv[1]).read_text(encoding="utf-8")))
    listener = listen("127.0.0.1", 0)
    print(address_of(listener), flush=True)
    server_for(app).run([listener])
