"""Analyse any finite Markov chain, from two states to a whole novel."""

from typing import TYPE_CHECKING, Any

from burble.chain.errors import BadChain, NoAnswer, NotConverged
from burble.extras import needing

if TYPE_CHECKING:
    from burble.chain.chain import Chain
else:

    def __getattr__(name: str) -> Any:
        """Chain brings in SciPy, which telling a matrix file from a text does not need."""
        if name != "Chain":
            raise AttributeError(f"module 'burble.chain' has no attribute {name!r}")
        with needing("chain"):
            from burble.chain.chain import Chain

        return Chain


__all__ = ["BadChain", "Chain", "NoAnswer", "NotConverged"]
