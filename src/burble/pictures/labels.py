"""Names and chances, as a picture writes them."""

import regex

_MAX_LETTERS = 48  # of a name, past which it is cut short
_BLANKS = {" ": "␣", "\n": "⏎"}
_BLANK = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]*")
# No font has a standard glyph for these, and XML forbids some of them.
_UNPRINTABLE = regex.compile(r"[\p{Control}\p{Surrogate}\p{Private_Use}\p{Unassigned}\p{Zl}\p{Zp}]")


def label(name: str) -> str:
    """A name as it is drawn: never blank, and never so long that it dwarfs the picture."""
    if len(name) > _MAX_LETTERS:
        name = "".join(regex.findall(r"\X", name[:_MAX_LETTERS])[:-1]) + "…"
    if _BLANK.fullmatch(name):
        return "".join(map(_spelt_out, name)) or "“”"
    return _UNPRINTABLE.sub(lambda found: _spelt_out(found[0]), name)


def _spelt_out(char: str) -> str:
    return _BLANKS.get(char) or f"<U+{ord(char):04X}>"


def percent(chance: float, precise: bool = False) -> str:
    """Rounded, but never so that the unlikely looks impossible or the likely certain."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1 - 1e-12:
        return ">99.9%"
    is_as_typed = abs(1000 * chance - round(1000 * chance)) < 1e-9  # as 12.5% is
    if precise or is_as_typed or min(chance, 1 - chance) < 0.01:
        return f"{chance:.1%}".replace(".0%", "%")
    return f"{chance:.0%}"
