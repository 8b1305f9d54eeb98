"""Invent names, letter by letter, from a list of them."""

from collections.abc import Iterable
from itertools import islice

from burble.errors import NoText
from burble.forms.naming.entries import entries_among, entries_of
from burble.forms.naming.letters import Letters
from burble.forms.naming.search import Search
from burble.forms.naming.shape import Shape
from burble.model import Model, snapshot_of
from burble.options import Options, whole_number

MAX_NAMES = 1_000_000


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
    search = Search(letters, Shape(letters, options), options)
    found = list(islice(search.names(), count))
    if count and not found:
        raise _none_found(options, search.is_exhausted)
    return found


def _letters_of(source: Iterable[str] | Model) -> Letters:
    if not isinstance(source, Model):
        return Letters(entries_of(source))
    snapshot = snapshot_of(source)
    corpus = snapshot.corpus
    return snapshot.cache.get("names", lambda: Letters(entries_among(corpus.spell(corpus.passages))))


def _none_found(options: Options, is_proved: bool) -> NoText:
    limits = ("contains", "end", "start", "avoid", "min_chars", "max_chars", "order")
    asked = [name for name in limits if getattr(options, name)]
    verdict = "Impossible: the list makes no new name" if is_proved else "Out of budget: found no new name"
    if not asked:
        return NoText(f"{verdict}. It needs more entries, which have letters in common.", is_proved)
    named = " and ".join(f"`{name}`" for name in asked)
    return NoText(f"{verdict} that keeps to {named}. Ask for less, or use a longer list.", is_proved, asked[0])
