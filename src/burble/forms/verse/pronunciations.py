"""How words sound, from the CMU Pronouncing Dictionary.

    COMPARE  K AH0 M P EH1 R    ->    stresses "01", rhyme "EH1 R", onset "P"

Where the dictionary's variants disagree, the text cannot tell us which is meant, so the doubtful part is left empty.
"""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from burble.extras import needing

TITLES = ("mr", "mrs", "ms")
_DIGITS_ONLY = str.maketrans("", "", "ABCDEFGHIJKLMNOPQRSTUVWXYZ ")
_RHYME = re.compile(r"(?:([A-Z]+)\d? )?([A-Z]+1[^12]*)$")
# Initials and abbreviations have entries, but the wrong ones: DR is "drive". A last apostrophe may be a quote.
_SPOKEN_AS_WRITTEN = re.compile(rf"(?=.*[aeiouy])[a-z'-]+[a-z]|[aio]|{'|'.join(TITLES)}")


class Sound(NamedTuple):
    syllables: int = 0
    stresses: str = ""  # a digit to a syllable: 0 for none, 1 for the main stress, 2 for a lesser one
    rhyme: str = ""  # from the main stress on, if no lesser one follows it
    onset: str = ""  # the sound before the rhyme, in which the words of a true rhyme differ
    is_elastic: bool = False  # whether it can also be said with more or fewer syllables


@cache
def dictionary() -> dict[str, str]:
    """The phones of each entry, in capitals. Further variants of WORD are WORD(1), WORD(2) and so on."""
    with needing("verse"):
        # The package's code needs pkg_resources, which Python no longer comes with. Only its data is read.
        package = find_spec("pronouncing")
        path = Path(package.origin).with_name("cmudict-0.7b") if package and package.origin else None
        if path is None or not path.is_file():
            raise ModuleNotFoundError(name="pronouncing 0.1.5")
    lines = path.read_text("latin-1").splitlines()
    return dict(line.split("  ") for line in lines if not line.startswith(";;;"))


def sound_of(word: str) -> Sound:
    """The sound of a word in lower case. One that the dictionary lacks has no syllables."""
    entries, name = dictionary(), word.upper()
    if name not in entries or not _SPOKEN_AS_WRITTEN.fullmatch(word):
        return Sound()
    variants = [entries[name]]
    while phones := entries.get(f"{name}({len(variants)})"):
        variants.append(phones)
    sounds = list(map(_sound, variants))
    if len(sounds) == 1:
        return sounds[0]
    counts = {sound.syllables for sound in sounds}
    # Verse drops the "er" of "every" and "our". Other short variants are slurs: "trying" in one syllable.
    syllables = min(counts) if "ER0" in variants[0] else sounds[0].syllables
    sounds = [sound for sound in sounds if sound.syllables == syllables]
    sounds = [sound for sound in sounds if "1" in sound.stresses] or sounds
    first = sounds[0]
    return first._replace(
        stresses=first.stresses * all(sound.stresses.find("1") == first.stresses.find("1") for sound in sounds),
        rhyme=first.rhyme * all(sound.rhyme == first.rhyme for sound in sounds),
        is_elastic=len(counts) > 1,
    )


def _sound(phones: str) -> Sound:
    stresses = phones.translate(_DIGITS_ONLY)
    onset, rhyme = match.groups("") if (match := _RHYME.search(phones)) else ("", "")
    return Sound(len(stresses), stresses, rhyme, onset)
