"""Verse: sonnets, haiku, limericks, couplets and forms of your own."""

from collections.abc import Sequence
from math import inf

import numpy as np

from burble.errors import BadOption, NoText
from burble.forms.verse.plans import plan_of
from burble.forms.verse.stanzas import Composer
from burble.generation.refusals import nothing_learned
from burble.model import Model, snapshot_of
from burble.options import whole_number

__all__ = ["poem"]


def poem(
    model: Model,
    form: str = "sonnet",
    *,
    rhyme: str | None = None,
    syllables: int | str | Sequence[int] | None = None,
    metre: str | Sequence[str] | None = None,
    acrostic: str | None = None,
    grammar: bool | None = None,
    seed: int | None = None,
) -> str:
    """A new poem in the model's words: a sonnet, haiku, limerick or couplets. Blank lines part its stanzas.

    `rhyme` replaces the form's scheme, as in "ABAB CC". `syllables` or `metre` replaces its lines, with one value or
    one for each line in turn. The lines' first letters spell `acrostic`. Raises `NoText` if the source falls short.
    `grammar` keeps the sentences sound. Left automatic, it gives way before a poem fails; `True` never does.
    """
    if grammar not in (None, True, False):
        raise BadOption(f"grammar must be True or False, not {grammar!r:.60}.")
    plan = plan_of(form, rhyme, syllables, metre, acrostic)
    rng = np.random.default_rng(None if seed is None else whole_number("seed", seed, 0, inf))
    snapshot = snapshot_of(model)
    if not len(snapshot.corpus):
        raise nothing_learned()
    try:
        return Composer(snapshot.by_word, plan, grammar, rng).poem()
    except NoText:
        if grammar is not None:
            raise
    return Composer(snapshot.by_word, plan, False, rng).poem()
