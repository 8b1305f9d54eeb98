"""Say why a request gave no text, which option is to blame, and what to try.

Impossible: every output with max_words=3 is a copy of the source. Try a change to `max_words`, or more text.
"""

from collections import Counter

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.phrases import unknown_word
from burble.options import Options
from burble.text.lexicon import keys_of

_SHAPE = ("start", "avoid", "contains", "about", "end", "min_words", "max_words", "min_chars", "max_chars")
_FILTERS = ("max_copy", "not_copying", "mix", "tidy", "unique", "accept")  # in the order that they are applied


def nothing_learned() -> NoText:
    return NoText("Impossible: the model has not learned any text yet. Give it some first.", True)


def refusal(snapshot: Snapshot, options: Options, refusals: Counter[str], proved: bool, delivered: int) -> NoText:
    """The last filter that refused anything is to blame, because without it there would have been text."""
    shape = [name for name in _SHAPE if getattr(options, name)]
    asked = " with " + " and ".join(_shown(options, name) for name in shape) if shape else ""
    at_order = f" at order {options.order}" if options.order else ""
    fixes = ["order=1" if options.order == 2 else "a lower order"] if options.order and options.order > 1 else []
    if shape:
        fixes.append(f"a change to {_named(shape)}")
    if options.grammar:
        at_order += " under grammar=True"
        fixes.append("leaving `grammar` automatic")
    blamed = next((name for name in reversed(_FILTERS) if refusals[name]), None)
    every = f"every output{asked}{at_order}" if proved else f"every output found{asked}{at_order}"
    if blamed is None and options.max_copy_words and options.max_copy_words <= (options.order or 1):
        blamed = "max_copy"

    if blamed is None:
        if proved and (missing := _missing_word(snapshot, options)):
            return missing
        cause = f"this source {'has' if proved else 'gave'} no output{asked}{at_order}"
        blamed = shape[-1] if shape else "temperature" if options.temperature != 1 else "split"
        if proved and any(" " in (text or "") for text in (options.start, options.end, *options.contains)):
            cause += " (each word must follow the one before it somewhere in the source)"
        if not shape:
            cause += " that comes to an end"
            fixes += ["temperature=1"] if blamed == "temperature" else ["split='auto'", "running text"]
    elif blamed == "max_copy" and (options.max_copy or options.max_copy_words):
        limits = [name for name in ("max_copy", "max_copy_words") if getattr(options, name)]
        if options.max_copy == 1:
            limits.remove("max_copy")
        blamed = limits[-1]
        cause = f"{every} copies more than {' and '.join(_shown(options, name) for name in limits)} allows"
        fixes += [f"a higher {_named(limits)}", "more text"]
        if options.max_copy is None:
            cause += ", or is a copy from end to end"
            fixes.append("max_copy=1 to allow that")
    elif blamed == "max_copy":
        cause = f"{every} is a copy of the source"
        if proved and not shape:
            cause = f"the text is too small to make anything new{at_order}, and allows only copies of itself"
        blamed = shape[-1] if shape else "grammar" if options.grammar else "order" if fixes else "max_copy"
        fixes += ["more text", "max_copy=1 to allow copies"]
    elif blamed == "unique":
        cause = (
            f"there are only {delivered:,} different outputs"
            if proved
            else f"{delivered:,} different outputs were found"
        )
        cause += asked + at_order
        fixes += ["fewer outputs", "more text", "leaving out unique=True"]
    else:
        fault, fix = {
            "not_copying": ("copies the texts in `not_copying`", "more text"),
            "mix": ("is in one voice: the sources never meet in a word that leads on", "sources with more in common"),
            "tidy": ("has a quote or bracket left open", "tidy=False"),
            "accept": ("was refused by `accept`", "a looser test"),
        }[blamed]
        cause = f"{every} {fault}"
        fixes.append(fix)
    verdict = "Impossible" if proved else "The search ran out of budget"
    return NoText(f"{verdict}: {cause}. Try {', or '.join(fixes)}.", proved, blamed)


def _named(names: list[str]) -> str:
    return " or ".join(f"`{name}`" for name in names)


def _shown(options: Options, name: str) -> str:
    value = getattr(options, name)
    if isinstance(value, tuple):
        return f"{name}={', '.join(map(repr, value[:3]))}{', …' if len(value) > 3 else ''}"
    return f"{name}={value!r}"


def _missing_word(snapshot: Snapshot, options: Options) -> NoText | None:
    """A model of characters may spell words that its source lacks, so they are blamed only if it cannot."""
    if snapshot.corpus.tokenizer.unit != "char":
        return None
    source = "\n".join(snapshot.by_word.lexicon.tokens)
    asked = [("start", options.start), ("end", options.end), *(("contains", text) for text in options.contains)]
    for option, text in asked:
        for words in snapshot.by_word.corpus.tokenizer.tokens([text or ""]):
            for word, key in zip(words, keys_of(words), strict=True):
                if key not in source:
                    return unknown_word(snapshot, option, word)
    return None
