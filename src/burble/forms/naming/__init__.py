"""Invent names, letter by letter, from a list of them."""

from collections.abc import Callable, Iterable
from itertools import islice

from burble.corpus.corpus import Corpus
from burble.errors import BadOption, NoText
from burble.forms.naming.entries import entries_among, entries_of
from burble.forms.naming.letters import Letters
from burble.forms.naming.name_list import known_in
from burble.forms.naming.request import Request
from burble.forms.naming.search import Search
from burble.forms.naming.weights import blended_letters, weighted_letters
from burble.model import Model, snapshot_of
from burble.options import Options, whole_number

MAX_NAMES = 1_000_000
_LIMITS = ("contains", "end", "start", "avoid", "min_chars", "max_chars", "accept")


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
    accept: Callable[[str], object] | None = None,
    weights: Iterable[float] | None = None,
) -> list[str]:
    """`n` distinct names, none of them an entry of the source or a piece of one.

    Fewer come back if there are fewer, and `NoText` is raised if there is none.

    >>> sorted(names(["marina", "karin", "dario"]))
    ['darin', 'darina', 'karina', 'kario', 'mario']

    Args:
        source: A list of strings, each one an entry, or a model of a list or of prose.
        n: How many names. With a seed, a larger `n` adds to the same names.
        seed: The same seed gives the same names.
        start: Letters that each name begins with, in any case.
        end: Letters that each name ends with.
        contains: Letters in a row that each name has, or a list of such pieces.
        avoid: Letters in a row that no name has, or a list of such pieces.
        min_chars: At least this many letters. By default, as in the list.
        max_chars: At most this many letters.
        order: Letters of context, 1 to 12. Higher is closer to the list. Automatic by default.
        temperature: Below 1 favours common letters, and above 1 rare ones.
        accept: A function that is given each name, and refuses it by returning something false.
        weights: A number for each entry of a list. An entry of weight 3 counts as three of weight 1.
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
        accept=accept,
    )
    letters = _letters_of(source, weights)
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


def _letters_of(source: Iterable[str] | Model, weights: Iterable[float] | None) -> Letters:
    if isinstance(source, Model):
        if weights is not None:
            raise BadOption("weights is for a list of entries. To weigh models, use Model.blend.")
        snapshot = snapshot_of(source)
        return snapshot.cache.get("names", lambda: _letters_in(snapshot.corpus))
    if weights is not None:
        return weighted_letters(source, weights)
    return Letters(entries_of(source), known=known_in(source))


def _letters_in(corpus: Corpus) -> Letters:
    if corpus.weights is not None:
        return blended_letters(corpus)
    entries = entries_among(corpus.spell(corpus.passages))
    return Letters(entries, known=entries.known())


def _none_found(asked: list[str], lowest_order: int, is_proved: bool) -> NoText:
    verdict = "Impossible: the list makes no new name" if is_proved else "Out of budget: found no new name"
    cure = "Add entries that have letters in common"
    if lowest_order > 1:
        cure += ", or lower `order`"
    if not asked:
        return NoText(f"{verdict}. {cure}.", is_proved)
    named = " and ".join(f"`{name}`" for name in asked)
    return NoText(f"{verdict} that keeps to {named}. {cure}, or ask for less.", is_proved, asked[0])
