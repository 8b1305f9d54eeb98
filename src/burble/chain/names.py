"""States as text. They may be numbers or tuples, but what is typed or drawn is a string."""

from collections.abc import Sequence
from typing import Any


def written(state: object) -> str:
    return " ".join(map(str, state)) if isinstance(state, tuple) else str(state)


def state_meant(states: Sequence[object], given: object) -> Any:
    """The state that is written like this, in any letter case if only one is; or else what was given."""
    if not isinstance(given, str) or given in states:
        return given
    alike = [state for state in states if written(state).casefold() == given.casefold()]
    return alike[0] if len(alike) == 1 else next((state for state in alike if written(state) == given), given)
