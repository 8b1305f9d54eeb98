"""Invent names, letter by letter, from a list of them."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from burble.corpus.corpus import Corpus
from burble.errors import NoText
from burble.forms.naming.entries import entries_among, entries_of
from burble.forms.naming.letters import Letters
from burble.forms.naming.request import Request
from burble.forms.naming.search import Search
from burble.model import Model, snapshot_of
from burble.options import Options, whole_number

MAX_NAMES = 1_000_000
_LIMITS = ("contains", "end", "start", "avoid", "min_chars", "max_chars")


def names(
    source: Iterable[str] | Model,
    n: int = 10,
    *,
    seed: int | None = None,
    start: str | None = None,
    end: str | None = None,
    contains: Iterable[str] = (),
    avoid: Iterable[str] = (),
    min_chars: int | None = None,
    max_chars: int | None = None,
    order: int | None = None,
    temperature: float = 1,
) -> list[str]:
    """`n` distinct names, none of them an entry of the source or a piece of one.

    Fewer come back if there are fewer, and `NoText` is raised if there is none.

    >>> sorted(names(["marina", "karin", "dario"]))
    ['darin', 'darina', 'karina', 'kario', 'mario']
    """
    count = whole_number("n", n, 0, MAX_NAMES)
    contains, avoid = _several(contains), _several(avoid)
    options = Options(
        seed=seed,
        start=start,
        end=end,
        contains=contains,
        avoid=avoid,
        min_chars=min_chars,
        max_chars=max_chars,
        order=order,
        temperature=temperature,
    )
    letters = _letters_of(source)
    search = Search(letters, Request(letters, options, contains, avoid), options)
    found = list(islice(search.names(), count))
    if count and not found:
        limits = vars(options) | {"contains": contains, "avoid": avoid}
        raise _none_found([name for name in _LIMITS if limits[name]], order or 1, search.is_exhausted)
    return found


def _several(pieces: Iterable[str]) -> list[str]:
    """`Options` checks these, but drops a lone space, which in a name is a letter like any other."""
    listed = pieces if isinstance(pieces, Iterable) and not isinstance(pieces, str) else [pieces]
    return sorted((piece for piece in listed if piece not in ("", None)), key=str)


def _letters_of(source: Iterable[str] | Model) -> Letters:
    if not isinstance(source, Model):
        return Letters(entries_of(source))
    snapshot = snapshot_of(source)
    return snapshot.cache.get("names", lambda: _letters_in(snapshot.corpus))


def _letters_in(corpus: Corpus) -> Letters:
    """Each part of a blend is read alone, and its entries divide its share among them."""
    if corpus.weights is None:
        return Letters(entries_among(corpus.spell(corpus.passages)))
    entries: list[str] = []
    weights: list[float] = []
    for weight in np.unique(corpus.weights):
        part = corpus.passages[corpus.weights == weight]
        if found := entries_among(corpus.spell(part)):
            entries += found
            weights += [weight * len(part) / len(found)] * len(found)
    return Letters(entries, np.array(weights))


def _none_found(asked: list[str], lowest_order: int, is_proved: bool) -> NoText:
    verdict = "Impossible: the list makes no new name" if is_proved else "Out of budget: found no new name"
    cure = "Add entries that have letters in common" + ", or lower `order`" * (lowest_order > 1)
    if not asked:
        return NoText(f"{verdict}. {cure}.", is_proved)
    named = " and ".join(f"`{name}`" for name in asked)
    return NoText(f"{verdict} that keeps to {named}. {cure}, or ask for less.", is_proved, asked[0])
