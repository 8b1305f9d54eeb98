"""What can go wrong, sorted by what the bot does next."""

from burble.errors import BurbleError

SHAPE_ERRORS = (LookupError, TypeError, AttributeError, ValueError)  # from reading JSON that is not as documented


class BotError(BurbleError):
    """The bot cannot go on until its operator acts."""


class Unavailable(BotError):
    """The service cannot be used for now. A running bot backs off, at least `until` that time, and tries again."""

    def __init__(self, message: str, until: float = 0) -> None:
        super().__init__(message)
        self.until = until


class Refused(BotError):
    """The service turned one request down, and would again. `code` is its own name for the reason."""

    def __init__(self, message: str, status: int, code: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


class UnexpectedRefusal(Unavailable):
    """A call that the bot depends on was refused for no known reason. That may pass, but not if it keeps happening."""
