"""Analyse any finite Markov chain, from two states to a whole novel."""

from burble.chain.errors import BadChain, NoAnswer, NotConverged
from burble.extras import needing

with needing("chain"):
    from burble.chain.chain import Chain, StateClass

__all__ = ["BadChain", "Chain", "NoAnswer", "NotConverged", "StateClass"]
