"""What one server allows, and its refusals."""

from dataclasses import dataclass

from burble.errors import BurbleError
from burble.options import whole_number

MEGABYTE = 2**20
MAX_JSON_BYTES = 5 * MEGABYTE  # of any request but an upload; room for a long novel as `text`
BYTES_PER_CHAR = 30  # of a text in use: a little under the truth, so as to refuse only what cannot fit
WORDS_PER_PASSAGE, CHARS_PER_WORD = 100, 6  # turn the limit on `n` into limits on running text


@dataclass(frozen=True)
class Limits:
    max_n: int = 1_000
    max_seconds: float = 10
    max_learning_seconds: float = 120
    max_upload: int = 500  # megabytes
    max_memory: int = 2_000  # megabytes, for all uploaded models together

    def count(self, n: int | None, default: int, least: int = 0) -> int:
        """How many outputs a request is to have."""
        return min(default, self.max_n) if n is None else whole_number("n", n, least, self.max_n)


class Refusal(BurbleError):
    """A request that the server turns down for reasons of its own."""

    status: int


class Forbidden(Refusal):
    status = 403


class NoModel(Refusal):
    status = 404


class TooLarge(Refusal):
    status = 413


class Busy(Refusal):
    status = 429


def too_much_text(limits: Limits) -> TooLarge:
    return TooLarge(
        f"That is too much text for the {limits.max_memory:,} MB of memory that this server gives to uploads. "
        "Send a part of it, or start the server with a higher --max-memory."
    )
