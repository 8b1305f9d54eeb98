"""burble learns from text and makes new text in its voice, with Markov chains."""
