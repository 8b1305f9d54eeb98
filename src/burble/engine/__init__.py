"""Markov chains over numbered tokens. Nothing here knows what the numbers spell."""
